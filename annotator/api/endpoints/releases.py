"""Making, downloading and importing releases."""

import datetime
from typing import Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR, ANYONE, OWNER, OWNER_UNLESS_BLIND, TEAM_UNLESS_BLIND
from annotator.api.schemas import FILE, Paging, StorableText
from annotator.results import downloads, imports, publishing, releases
from annotator.results.exports import export_release
from annotator.results.models import Release
from annotator.rounds.access import project_for, user_of
from annotator.rounds.seats import mark_seats
from benchmark.formats.writing import FORMATS
from benchmark.releases.publication import Publication

router = Router(tags=["Releases"], auth=TEAM_UNLESS_BLIND)

RELEASE = "/projects/{int:project_id}/releases/{int:number}"


class ReleaseOut(Schema):
    project_id: int
    number: int
    created: datetime.datetime
    checksum: str
    scenes: int
    linked_phrases: int
    model_labelled: bool
    systems: dict[str, dict[str, Any]] = Field(description="By name: its version, its sources, and if it was pooled.")
    left_out: list[str]
    failed_systems: list[str]
    changes: list[str] = Field(description="Since the release before it.")


class PublicationBody(Publication):
    seats: dict[int, Literal["person", "model"]] = Field({}, description="Who gave each seat's answers, by its number.")


class ImportOut(Schema):
    release: ReleaseOut
    warnings: list[str]


class FormatOut(Schema):
    name: str
    title: str
    purpose: str


def release_for(request: HttpRequest, project_id: int, number: int) -> Release:
    return get_object_or_404(project_for(request, project_id).releases, number=number)


@router.get("/projects/{int:project_id}/releases", response=list[ReleaseOut])
@paginate(Paging)
def list_releases(request: HttpRequest, project_id: int) -> QuerySet[Release]:
    """The latest first."""
    return project_for(request, project_id).releases.all()


@router.post("/projects/{int:project_id}/releases", response=ReleaseOut, auth=OWNER_UNLESS_BLIND)
def make_release(request: HttpRequest, project_id: int) -> Release:
    """Freeze the settled scenes. If nothing has changed, this is the latest release again."""
    return releases.make_release(project_for(request, project_id), user_of(request))


@router.get("/projects/{int:project_id}/publication", response=PublicationBody, auth=OWNER)
def get_publication(request: HttpRequest, project_id: int) -> dict[str, object]:
    """What the next release will say of itself."""
    project = project_for(request, project_id)
    seats = project.seats.exclude(kind="").values_list("number", "kind")
    return dict(publishing.publication_of(project)) | {"seats": dict(seats)}


@router.patch("/projects/{int:project_id}/publication", response=PublicationBody, auth=OWNER)
def set_publication(request: HttpRequest, project_id: int, body: PublicationBody) -> dict[str, object]:
    """Changes only the fields and the seats that are given. Existing releases do not change."""
    project = project_for(request, project_id)
    with transaction.atomic():
        publishing.set_publication(project, body.model_dump(exclude_unset=True, exclude={"seats"}))
        mark_seats(project, body.seats)
    return get_publication(request, project_id)


@router.get(RELEASE, response=ReleaseOut)
def get_release(request: HttpRequest, project_id: int, number: int) -> Release:
    return release_for(request, project_id, number)


@router.get(f"{RELEASE}/all.zip", openapi_extra=FILE)
def download_release(request: HttpRequest, project_id: int, number: int) -> HttpResponseBase:
    """Everything, as another Tellers imports it."""
    return downloads.zip_file(export_release(release_for(request, project_id, number)))


@router.get(f"{RELEASE}/gold.jsonl", openapi_extra=FILE)
def download_gold(request: HttpRequest, project_id: int, number: int) -> HttpResponseBase:
    return downloads.links_file(release_for(request, project_id, number))


@router.get(RELEASE + "/runs/{path:system}.jsonl", openapi_extra=FILE)
def download_run(request: HttpRequest, project_id: int, number: int, system: StorableText) -> HttpResponseBase:
    return downloads.links_file(release_for(request, project_id, number), system)


@router.get("/formats", response=list[FormatOut], auth=ANYONE)
@paginate(Paging)
def list_formats(request: HttpRequest) -> list[FormatOut]:
    return [FormatOut(name=name, title=format.title, purpose=format.purpose) for name, format in FORMATS.items()]


@router.get(RELEASE + "/formats/{slug:format}.zip", openapi_extra=FILE)
def download_in_format(request: HttpRequest, project_id: int, number: int, format: str) -> HttpResponseBase:
    """The gold and the runs in one of `/formats`. The README inside says what that format could not hold."""
    return downloads.zip_file(export_release(release_for(request, project_id, number), format))


@router.post("/imports", response={201: ImportOut}, auth=ADMINISTRATOR)
def import_benchmark(
    request: HttpRequest,
    gold: File[UploadedFile],
    runs: File[list[UploadedFile] | None] = None,
    name: Form[str] = "",
    kb: Form[str] = "",
    skip_misplaced: Form[bool] = False,
) -> dict[str, object]:
    """A gold standard in any format, or a release's zip, becomes a project. Each run is named after its file.

    `skip_misplaced` goes on without the gold's phrases that are not at their offsets, which the scores then state.
    """
    [gold_file], run_files, warnings = imports.read_uploads([gold]), imports.read_uploads(runs or []), list[str]()
    kbs = imports.installed_kb(kb)
    release = imports.import_benchmark(
        gold_file, run_files, name, user_of(request), warnings.append, kbs, skip_misplaced=skip_misplaced
    )
    return {"release": release, "warnings": warnings}


@router.post("/projects/{int:project_id}/releases/runs", response=ImportOut, auth=OWNER_UNLESS_BLIND)
def import_runs(
    request: HttpRequest, project_id: int, runs: File[list[UploadedFile]], kb: Form[str] = ""
) -> dict[str, object]:
    """The next release of an imported benchmark: its latest with these runs, which replace any of the same name."""
    project, files, warnings = project_for(request, project_id), imports.read_uploads(runs), list[str]()
    release = imports.add_runs(project, files, user_of(request), warnings.append, imports.installed_kb(kb))
    return {"release": release, "warnings": warnings}
