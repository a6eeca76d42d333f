"""Previewing a sample, starting, renaming and deleting a project, and running its systems."""

import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import ConfigDict

from annotator.api.access import ADMINISTRATOR, ANYONE, OWNER, TEAM
from annotator.api.schemas import JobOut, Paging, RequestBody, StorableText
from annotator.rounds import housekeeping, models, wikimedia
from annotator.rounds.access import project_for, projects_of, user_of
from annotator.rounds.choices import ProjectChoice, SampleChoice
from annotator.rounds.pools import add_systems, link_project_task, preview_pooling
from annotator.rounds.projects import confirm_name, rename_project, start_project
from benchmark import sampling

router = Router(tags=["Projects"])


class MeOut(Schema):
    name: str = Field(validation_alias="username")
    is_administrator: bool = Field(validation_alias="is_superuser")


class SampleIn(SampleChoice, RequestBody):
    """The same choice of the same debates always gives the same sample."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"words": 10_000, "strata": "year"}]})


class ProjectIn(ProjectChoice, RequestBody):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Budget debates", "words": 10_000}]})


class DrawnSceneOut(Schema):
    id: int
    debate: int
    date: datetime.date
    words: int
    piece: tuple[int, int] | None = Field(description="Of a cut scene, which speeches: from 0, end exclusive.")


class StratumOut(Schema):
    name: str
    debates: int
    quota: float
    words: int
    scenes: list[DrawnSceneOut]


class SampleOut(Schema):
    words: int
    notes: list[str]
    strata: list[StratumOut]


class ProjectOut(Schema):
    id: int
    name: str
    created: datetime.datetime
    sampling: dict[str, Any]
    is_linking: bool = Field(description="Its runs are under way, or their links are not yet pooled.")
    is_imported: bool
    is_demo: bool
    is_archived: bool


class ProjectChangeIn(RequestBody):
    name: StorableText | None = None
    is_archived: bool | None = None


class ProjectRunOut(JobOut):
    system: str
    version: str
    is_pooled: bool


class SystemsIn(RequestBody):
    systems: list[StorableText] = Field([], max_length=100, description="Names, or preference orders with commas.")
    only_score: bool = Field(False, description="Do not put their links to the annotators.")


class PoolingOut(Schema):
    phrases: int
    scenes: list[int] = Field(description="Their numbers.")


class ContactIn(RequestBody):
    contact: str = Field(description="An e-mail address, which Wikimedia gets with each request.")


class DestinationsOut(Schema):
    sends_to: list[str]


@router.get("/me", response=MeOut, auth=ANYONE)
def who_am_i(request: HttpRequest) -> object:
    """The token's owner."""
    return user_of(request)


@router.post("/samples", response=SampleOut, auth=ADMINISTRATOR)
def preview_sample(request: HttpRequest, choice: SampleIn) -> sampling.Sample:
    """The sample that a project with this choice would get. Nothing is stored."""
    return choice.draw()


@router.post("/projects", response={201: ProjectOut}, auth=ADMINISTRATOR)
def create_project(request: HttpRequest, new: ProjectIn) -> models.Project:
    """You own it, each seat gets an invitation, and its systems start to run."""
    project = start_project(new, new.draw(), [user_of(request)])
    link_project_task.enqueue(project.pk)
    return project


@router.get("/projects", response=list[ProjectOut], auth=ANYONE)
@paginate(Paging)
def list_projects(request: HttpRequest) -> QuerySet[models.Project]:
    """Those that you own or annotate."""
    return projects_of(user_of(request)).order_by("pk")


@router.get("/projects/{int:project_id}", response=ProjectOut, auth=TEAM)
def get_project(request: HttpRequest, project_id: int) -> models.Project:
    return project_for(request, project_id)


@router.patch("/projects/{int:project_id}", response=ProjectOut, auth=OWNER)
def change_project(request: HttpRequest, project_id: int, change: ProjectChangeIn) -> models.Project:
    """Rename or archive it. No release's contents or checksum change."""
    project = project_for(request, project_id)
    if change.name is not None:
        rename_project(project, change.name)
    if change.is_archived is not None:
        housekeeping.set_archived(project, change.is_archived)
    return project


@router.delete("/projects/{int:project_id}", response={204: None}, auth=OWNER)
def delete_project(request: HttpRequest, project_id: int, name: str) -> None:
    """Delete it for good, with its answers and releases. Give its `name` to confirm."""
    project = project_for(request, project_id)
    confirm_name(project, name)
    housekeeping.delete_project(project)


@router.get("/projects/{int:project_id}/runs", response=list[ProjectRunOut], auth=OWNER)
@paginate(Paging)
def list_runs(request: HttpRequest, project_id: int) -> object:
    project = project_for(request, project_id)
    return project.runs.annotate(is_pooled=~Exists(project.unpooled_runs.filter(pk=OuterRef("pk")))).order_by("pk")


@router.post("/projects/{int:project_id}/runs", response={202: ProjectOut}, auth=OWNER)
def run_systems(request: HttpRequest, project_id: int, more: SystemsIn) -> models.Project:
    """Add these systems, if any, and resume the runs that failed. Follow `is_linking`."""
    project = project_for(request, project_id)
    add_systems(project, more.systems, pooled=not more.only_score)
    link_project_task.enqueue(project.pk)
    return project


@router.get("/projects/{int:project_id}/pooling", response=PoolingOut, auth=OWNER)
def get_pooling(request: HttpRequest, project_id: int, system: str) -> PoolingOut:
    """What pooling a run that is only scored would send back to the annotators. It changes nothing."""
    reopened = preview_pooling(project_for(request, project_id), [system]).reopened
    return PoolingOut(phrases=len(reopened), scenes=sorted({phrase.scene.number for phrase in reopened}))


@router.put("/projects/{int:project_id}/wikimedia", response={202: DestinationsOut}, auth=OWNER)
def switch_wikimedia_on(request: HttpRequest, project_id: int, given: ContactIn) -> DestinationsOut:
    """Send the project's phrases and searches to Wikipedia and Wikidata, for more candidates."""
    project = project_for(request, project_id)
    wikimedia.switch_on(project, given.contact)
    link_project_task.enqueue(project.pk)
    return DestinationsOut(sends_to=wikimedia.addresses(project))


@router.delete("/projects/{int:project_id}/wikimedia", response={204: None}, auth=OWNER)
def switch_wikimedia_off(request: HttpRequest, project_id: int) -> None:
    wikimedia.switch_off(project_for(request, project_id))
