"""Making, downloading and importing releases."""

import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja.pagination import paginate

from annotator.api.access import ADMINISTRATOR, ANYONE, OWNER_UNLESS_BLIND, TEAM_UNLESS_BLIND
from annotator.api.schemas import FILE, Paging, Text, checked
from annotator.results import imports, models, releases
from annotator.results.exports import download_name, in_format
from annotator.results.forms import ImportForm, RunsForm
from annotator.results.views import releases as views
from annotator.rounds.access import project_for, user_of
from annotator.site.downloads import attachment
from benchmark.formats.writing import FORMATS
from benchmark.releases.archive import as_zip
from linkers.errors import UserError

router = Router(tags=["Releases"], auth=TEAM_UNLESS_BLIND)

RELEASE = "/projects/{int:project_id}/releases/{int:number}"


class Release(Schema):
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


class Imported(Schema):
    release: Release
    warnings: list[str]


class Format(Schema):
    name: str
    title: str
    purpose: str


def release_for(request: HttpRequest, project_id: int, number: int) -> models.Release:
    return get_object_or_404(project_for(request, project_id).releases, number=number)


@router.get("/projects/{int:project_id}/releases", response=list[Release])
@paginate(Paging)
def list_releases(request: HttpRequest, project_id: int) -> QuerySet[models.Release]:
    """The latest first."""
    return project_for(request, project_id).releases.all()


@router.post("/projects/{int:project_id}/releases", response=Release, auth=OWNER_UNLESS_BLIND)
def make_release(request: HttpRequest, project_id: int) -> models.Release:
    """Freeze the settled scenes. If nothing has changed, this is the latest release again."""
    return releases.make_release(project_for(request, project_id), user_of(request))


@router.get(RELEASE, response=Release)
def get_release(request: HttpRequest, project_id: int, number: int) -> models.Release:
    return release_for(request, project_id, number)


@router.get(f"{RELEASE}/all.zip", openapi_extra=FILE)
def download_release(request: HttpRequest, project_id: int, number: int) -> HttpResponseBase:
    """Everything, as another Tellers imports it."""
    return views.download_release(request, project_id, number=number)


@router.get(f"{RELEASE}/gold.jsonl", openapi_extra=FILE)
def download_gold(request: HttpRequest, project_id: int, number: int) -> HttpResponseBase:
    return views.download_file(request, project_id, number=number)


@router.get(RELEASE + "/runs/{path:system}.jsonl", openapi_extra=FILE)
def download_run(request: HttpRequest, project_id: int, number: int, system: Text) -> HttpResponseBase:
    return views.download_file(request, project_id, number=number, system=system)


@router.get("/formats", response=list[Format], auth=ANYONE)
@paginate(Paging)
def list_formats(request: HttpRequest) -> list[Format]:
    return [Format(name=name, title=format.title, purpose=format.purpose) for name, format in FORMATS.items()]


@router.get(RELEASE + "/formats/{slug:format}.zip", openapi_extra=FILE)
def download_in_format(request: HttpRequest, project_id: int, number: int, format: str) -> HttpResponseBase:
    """The gold and the runs in one of `/formats`. The README inside says what that format could not hold."""
    release = release_for(request, project_id, number)
    if format not in FORMATS:
        raise UserError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
    files, _ = in_format(release, FORMATS[format])
    name = f"{download_name(release)}-{format}"
    return attachment(as_zip(files, name), f"{name}.zip")


@router.post("/imports", response={201: Imported}, auth=ADMINISTRATOR)
def import_benchmark(
    request: HttpRequest,
    gold: File[UploadedFile],
    runs: File[list[UploadedFile] | None] = None,
    name: Form[str] = "",
    kb: Form[str] = "",
) -> dict[str, object]:
    """A gold standard in any format, or a release's zip, becomes a project. Each run is named after its file."""
    form = checked(ImportForm({"name": name, "kb": kb}, request.FILES))
    given, warnings = form.cleaned_data, list[str]()
    release = imports.import_benchmark(
        given["gold"], given["runs"], given["name"], user_of(request), warnings.append, form.chosen_kbs
    )
    return {"release": release, "warnings": warnings}


@router.post("/projects/{int:project_id}/releases/runs", response=Imported, auth=OWNER_UNLESS_BLIND)
def import_runs(
    request: HttpRequest, project_id: int, runs: File[list[UploadedFile]], kb: Form[str] = ""
) -> dict[str, object]:
    """The next release of an imported benchmark: its latest with these runs, which replace any of the same name."""
    form = checked(RunsForm({"kb": kb}, request.FILES))
    given, warnings = form.cleaned_data, list[str]()
    release = imports.add_runs(
        project_for(request, project_id), given["runs"], user_of(request), warnings.append, form.chosen_kbs
    )
    return {"release": release, "warnings": warnings}
