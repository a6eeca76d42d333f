"""Previewing a sample, starting a project with it, and running the project's systems."""

import datetime
from typing import Annotated, Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import ConfigDict

from annotator.api.access import ADMINISTRATOR, ANYONE, OWNER, TEAM
from annotator.api.schemas import Job, Paging, RequestBody, Text, checked
from annotator.corpus.models import RegisterFile
from annotator.rounds import models, projects, wikimedia
from annotator.rounds.access import project_for, projects_of, user_of
from annotator.rounds.pools import add_systems, link_project_task
from annotator.rounds.samples import choose_debates, sample_debates
from annotator.rounds.views.new_project import ProjectForm
from benchmark import sampling
from benchmark.sampling import Plan, Strata
from linkers.debate import House
from linkers.errors import UserError

router = Router(tags=["Projects"])


class Me(Schema):
    name: str = Field(validation_alias="username")
    is_administrator: bool = Field(validation_alias="is_superuser")


class SampleChoice(RequestBody):
    """The same choice of the same debates always gives the same sample."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"words": 10_000, "strata": "year"}]})

    debates: list[Annotated[int, Field(gt=0, lt=2**63)]] | None = Field(
        None, max_length=20_000, description="Their ids. By default, all."
    )
    start: datetime.date | None = None
    end: datetime.date | None = None
    house: House = House.UNKNOWN
    parliament: str = ""
    words: int = Plan.words
    strata: Strata = Plan.strata
    seed: int = Plan.seed
    shortest: int = Field(Plan.shortest, description="Of a scene, in words.")
    longest: int | None = Field(None, description="A scene of more words is cut into pieces, between speeches.")
    whole_debates: bool = False
    registers: list[int] | None = Field(None, description="The ids of register files. By default, all.")


class NewProject(SampleChoice):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Budget debates", "words": 10_000}]})

    name: str
    systems: list[str] = list(projects.DEFAULT_SYSTEMS)
    kb: str | None = Field(None, description='By default one in the language of most debates; "" for none.')
    annotators: int = 2
    guidelines: str | None = Field(None, description="In Markdown. By default, the starting guidelines.")


class DrawnScene(Schema):
    id: int
    debate: int
    date: datetime.date
    words: int
    piece: tuple[int, int] | None = Field(description="Of a cut scene, which speeches: from 0, end exclusive.")


class Stratum(Schema):
    name: str
    debates: int
    quota: float
    words: int
    scenes: list[DrawnScene]


class Sample(Schema):
    words: int
    notes: list[str]
    strata: list[Stratum]


class Project(Schema):
    id: int
    name: str
    created: datetime.datetime
    sampling: dict[str, Any]
    is_linking: bool = Field(description="Its runs are under way, or their links are not yet pooled.")
    is_imported: bool
    is_demo: bool


class Run(Job):
    system: str
    version: str
    is_pooled: bool


class MoreSystems(RequestBody):
    systems: list[Text] = Field([], max_length=100, description="Names, or preference orders with commas.")
    only_score: bool = Field(False, description="Do not put their links to the annotators.")


class Contact(RequestBody):
    contact: str = Field(description="An e-mail address, which Wikimedia gets with each request.")


class Destinations(Schema):
    sends_to: list[str]


@router.get("/me", response=Me, auth=ANYONE)
def who_am_i(request: HttpRequest) -> object:
    """The token's owner."""
    return user_of(request)


@router.post("/samples", response=Sample, auth=ADMINISTRATOR)
def preview_sample(request: HttpRequest, choice: SampleChoice) -> sampling.Sample:
    """The sample that a project with this choice would get. Nothing is stored."""
    return _draw(choice, _filled_in(name="Preview", **choice.dict(exclude_none=True)))


@router.post("/projects", response={201: Project}, auth=ADMINISTRATOR)
def create_project(request: HttpRequest, new: NewProject) -> models.Project:
    """You own it, each seat gets an invitation, and its systems start to run."""
    form = _filled_in(**new.dict(exclude_none=True))
    sample = _draw(new, form)
    project = projects.create_project(
        new.name,
        owners=[user_of(request)],
        scenes=sample.scenes,
        plan=sample.plan,
        coverage=sample.coverage,
        register_files=_register_files(form),
        **{name: form.cleaned_data[name] for name in ("kb", "systems", "guidelines", "annotators")},
    )
    link_project_task.enqueue(project.pk)
    return project


@router.get("/projects", response=list[Project], auth=ANYONE)
@paginate(Paging)
def list_projects(request: HttpRequest) -> QuerySet[models.Project]:
    """Those that you own or annotate."""
    return projects_of(user_of(request)).order_by("pk")


@router.get("/projects/{int:project_id}", response=Project, auth=TEAM)
def get_project(request: HttpRequest, project_id: int) -> models.Project:
    return project_for(request, project_id)


@router.get("/projects/{int:project_id}/runs", response=list[Run], auth=OWNER)
@paginate(Paging)
def list_runs(request: HttpRequest, project_id: int) -> object:
    project = project_for(request, project_id)
    return project.runs.annotate(is_pooled=~Exists(project.unpooled_runs.filter(pk=OuterRef("pk")))).order_by("pk")


@router.post("/projects/{int:project_id}/runs", response={202: Project}, auth=OWNER)
def run_systems(request: HttpRequest, project_id: int, more: MoreSystems) -> models.Project:
    """Add these systems, if any, and resume the runs that failed. Follow `is_linking`."""
    project = project_for(request, project_id)
    add_systems(project, more.systems, pooled=not more.only_score)
    link_project_task.enqueue(project.pk)
    return project


@router.put("/projects/{int:project_id}/wikimedia", response={202: Destinations}, auth=OWNER)
def switch_wikimedia_on(request: HttpRequest, project_id: int, given: Contact) -> Destinations:
    """Send the project's phrases and searches to Wikipedia and Wikidata, for more candidates."""
    project = project_for(request, project_id)
    wikimedia.switch_on(project, given.contact)
    link_project_task.enqueue(project.pk)
    return Destinations(sends_to=wikimedia.addresses(project))


@router.delete("/projects/{int:project_id}/wikimedia", response={204: None}, auth=OWNER)
def switch_wikimedia_off(request: HttpRequest, project_id: int) -> None:
    wikimedia.switch_off(project_for(request, project_id))


def _filled_in(**given: object) -> ProjectForm:
    """The page's form, with the page's defaults for what is not given."""
    form = ProjectForm({}, demo=not choose_debates().exists(), parliament=str(given.get("parliament", "")))
    if not choose_debates(demo=form.demo).exists():
        raise UserError("There is nothing to sample. Load debates first.")
    form.data = {name: field.initial for name, field in form.fields.items()} | given
    return checked(form)


def _draw(choice: SampleChoice, form: ProjectForm) -> sampling.Sample:
    debates = form.chosen_debates
    if choice.debates is not None:  # the form leaves them out when there are too many to list
        debates = debates.filter(pk__in=choice.debates)
        if missing := set(choice.debates) - set(debates.values_list("pk", flat=True)):
            raise UserError(f"No loaded debate in this period and house has the id {min(missing)}.")
    return sample_debates(debates, _register_files(form), form.plan)


def _register_files(form: ProjectForm) -> QuerySet[RegisterFile]:
    return RegisterFile.objects.filter(pk__in=form.cleaned_data["registers"])
