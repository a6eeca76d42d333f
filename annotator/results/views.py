"""The pages of releases and scores."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.results.exports import download_name, export_zip
from annotator.results.models import ReleaseFile
from annotator.results.releases import make_release
from annotator.rounds.access import is_blind, is_owner, project_for, user_of
from annotator.rounds.models import Project
from linkers.errors import UserError

View = Callable[..., HttpResponseBase]


def _unless_blind(tab: str, *, owner: bool = False, status: int = 403) -> Callable[[View], View]:
    """Every view here shows gold, runs or scores, so each gets its project only through this."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            project = project_for(request, project_id, owner=owner)
            if is_blind(user_of(request), project):
                return render(request, "results/blind.html", _context(request, project, tab), status=status)
            return view(request, project, **arguments)

        return guarded

    return guard


@require_safe
@_unless_blind("releases", status=200)
def releases(request: HttpRequest, project: Project) -> HttpResponse:
    files = Prefetch("files", ReleaseFile.objects.defer("content"))
    listed = project.releases.select_related("author").prefetch_related(files)
    return render(request, "results/releases.html", _context(request, project, "releases", releases=listed))


@require_POST
@_unless_blind("releases", owner=True)
def new_release(request: HttpRequest, project: Project) -> HttpResponse:
    previous = project.releases.first()
    try:
        release = make_release(project, user_of(request))
    except UserError as error:
        messages.error(request, str(error))
    else:
        unchanged = f"Nothing has changed since release {release.number}, so there is no new one."
        messages.success(request, unchanged if release == previous else f"Release {release.number} is frozen.")
    return redirect("releases", project.pk)


@require_safe
@_unless_blind("releases")
def download_release(request: HttpRequest, project: Project, number: int) -> FileResponse:
    release = get_object_or_404(project.releases, number=number)
    return _attachment(export_zip(release), f"{download_name(release)}.zip", "application/zip")


@require_safe
@_unless_blind("releases")
def download_file(request: HttpRequest, project: Project, number: int, system: str = "") -> FileResponse:
    release = get_object_or_404(project.releases, number=number)
    file = get_object_or_404(release.files, system=system)
    # `tellers score` names a run after its file, so a run's file is named after its system alone.
    name = system or f"{download_name(release)}-gold"
    return _attachment(bytes(file.content), f"{name}.jsonl", "application/jsonl")


def _context(request: HttpRequest, project: Project, tab: str, **more: object) -> dict[str, object]:
    return {"project": project, "tab": tab, "is_owner": is_owner(user_of(request), project), **more}


def _attachment(content: bytes, name: str, content_type: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=content_type)
