"""The pages of releases: making, reading, downloading and importing them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotator.corpus.code_page_question import asks_code_page
from annotator.results.downloads import links_file, zip_file
from annotator.results.exports import citations_of, export_release
from annotator.results.forms import ImportForm, PublicationForm, RunsForm, SeatsForm
from annotator.results.imports import add_runs, import_benchmark, installed_kb, read_uploads
from annotator.results.models import Release, ReleaseDocument, ReleaseFile
from annotator.results.publishing import SeatsUnclear, publication_of, set_publication
from annotator.results.releases import files_of, make_release, unchanged_notice
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.guidelines import as_html
from annotator.rounds.models import Project
from annotator.rounds.seats import mark_seats
from annotator.rounds.views.blind import refuse_if_blind
from annotator.site.http import errors_in, for_administrators, reporting_errors
from benchmark.formats.writing import FORMATS
from benchmark.releases.changes import PhraseChange, phrase_changes
from benchmark.releases.file_names import BIBTEX, CARD, PROVENANCE
from benchmark.releases.files import corrected_card
from benchmark.releases.publication import LICENCES, Publication
from linkers.errors import UserError
from linkers.readers.misplaced import MisplacedPhrases
from linkers.wording import words_around

ReleaseView = Callable[..., HttpResponseBase]

CHANGES_PER_PAGE = 100
_AROUND = 60  # characters of context


def _unless_blind(*, owner: bool = False, status: int = 403) -> Callable[[ReleaseView], ReleaseView]:
    """Gives a view its project, or refuses an annotator who must not see gold, runs or scores yet."""

    def guard(view: ReleaseView) -> ReleaseView:
        @wraps(view)
        def guarded(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            project = project_for(request, project_id, owner=owner)
            if refusal := refuse_if_blind(request, _context(request, project), status):
                return refusal
            return view(request, project, **arguments)

        return guarded

    return guard


@require_safe
@_unless_blind(status=200)
def releases(request: HttpRequest, project: Project) -> HttpResponse:
    files = Prefetch("files", ReleaseFile.objects.defer("content"))
    provenance = Prefetch("documents", ReleaseDocument.objects.filter(path=PROVENANCE))
    listed = project.releases.select_related("author").prefetch_related(files, provenance)
    context = _context(request, project, releases=listed, formats=FORMATS, runs_form=RunsForm())
    return render(request, "results/releases.html", context)


@require_POST
@_unless_blind(owner=True)
def new_release(request: HttpRequest, project: Project) -> HttpResponse:
    previous = project.releases.first()
    with reporting_errors(request):
        if (answers := SeatsForm(project.seats.all(), request.POST)).is_valid():
            mark_seats(project, answers.kinds)
        try:
            _announce(request, make_release(project, user_of(request)), previous)
        except SeatsUnclear as unclear:
            form = SeatsForm(unclear.seats, is_required=True)
            return render(request, "results/seats_question.html", _context(request, project, form=form))
    return redirect("releases", project.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@_unless_blind(owner=True)
def publication(request: HttpRequest, project: Project) -> HttpResponse:
    now = publication_of(project)
    initial = dict(now) | {"authors": "\n".join(now.authors), "split": "/".join(map(str, now.split))}
    form = PublicationForm(project.seats.all(), request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with errors_in(form), transaction.atomic():
            set_publication(project, {field: form.cleaned_data[field] for field in Publication.model_fields})
            mark_seats(project, form.kinds)
            messages.success(request, "Saved. It goes into the next release.")
            return redirect("releases", project.pk)
    return render(request, "results/publication.html", _context(request, project, form=form, licences=LICENCES))


@require_safe
@_unless_blind()
def card(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    release = get_object_or_404(project.releases, number=number)
    files = files_of(release)
    corrected = corrected_card(files)
    markdown = (corrected or files[CARD]).decode(errors="replace")
    context = _context(request, project, release=release, is_corrected=bool(corrected))
    context["card"] = as_html(f"#{markdown}")  # its title stands below the project's
    context["bibtex"] = citations_of(release).get(BIBTEX, b"").decode()
    return render(request, "results/card.html", context)


@require_safe
@_unless_blind()
def changes(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    release = get_object_or_404(project.releases, number=number)
    previous = get_object_or_404(project.releases, number=number - 1)
    before, after = (one.files.get(system="").speeches() for one in (previous, release))
    page = Paginator(phrase_changes(before, after), CHANGES_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(change, *_in_context(change)) for change in page]
    context = _context(request, project, release=release, previous=previous, page=page, rows=rows)
    return render(request, "results/changes.html", context)


@require_safe
@_unless_blind()
def export(request: HttpRequest, project: Project, number: int) -> HttpResponseBase:
    """Says what the chosen format cannot hold, before the download."""
    release = get_object_or_404(project.releases, number=number)
    if (name := request.GET.get("format", "")) not in FORMATS:
        raise Http404
    losses = None
    with reporting_errors(request):
        exported = export_release(release, name)
        if "download" in request.GET:
            return zip_file(exported)
        losses = exported.losses
    shown = {"release": release, "formats": FORMATS, "chosen": name, "format": FORMATS[name], "losses": losses}
    return render(request, "results/export.html", _context(request, project, **shown))


@require_safe
@_unless_blind()
def download_release(request: HttpRequest, project: Project, number: int) -> HttpResponseBase:
    return zip_file(export_release(get_object_or_404(project.releases, number=number)))


@require_safe
@_unless_blind()
def download_file(request: HttpRequest, project: Project, number: int, system: str = "") -> HttpResponseBase:
    return links_file(get_object_or_404(project.releases, number=number), system)


@require_http_methods(["GET", "HEAD", "POST"])
@for_administrators
@asks_code_page
def import_page(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        given, notes = form.cleaned_data, list[str]()
        with errors_in(form):
            [gold], runs = read_uploads([given["gold"]]), read_uploads(given["runs"])
            kbs = installed_kb(request.POST.get("kb", ""))
            name, skip = given["name"], given["skip_misplaced"]
            try:
                release = import_benchmark(gold, runs, name, user_of(request), notes.append, kbs, skip_misplaced=skip)
            except MisplacedPhrases as error:
                form.list_misplaced(error)
                return render(request, "results/import.html", {"form": form})
            messages.success(request, f"{release.project.name} is imported.")
            _warn(request, notes)
            return redirect("releases", release.project_id)
    return render(request, "results/import.html", {"form": form})


@require_POST
@asks_code_page
@_unless_blind(owner=True)
def new_runs(request: HttpRequest, project: Project) -> HttpResponse:
    form, previous, notes = RunsForm(request.POST, request.FILES), project.releases.first(), list[str]()
    with reporting_errors(request):
        if not form.is_valid():
            raise UserError(next(iter(form.errors.values()))[0])
        runs = read_uploads(form.cleaned_data["runs"])
        release = add_runs(project, runs, user_of(request), notes.append, installed_kb(request.POST.get("kb", "")))
        _announce(request, release, previous)
        _warn(request, notes)
    return redirect("releases", project.pk)


def _announce(request: HttpRequest, release: Release, previous: Release | None) -> None:
    messages.success(request, unchanged_notice(release, previous) or f"Release {release.number} is frozen.")


def _warn(request: HttpRequest, notes: list[str]) -> None:
    for note in notes:
        messages.warning(request, note)


def _in_context(change: PhraseChange) -> tuple[str, str, str]:
    text, start, end = change.speech.text, change.start, change.end
    before, after = words_around(text, start, end, _AROUND)
    return before, text[start:end], after


def _context(request: HttpRequest, project: Project, **more: object) -> dict[str, object]:
    return {"project": project, "tab": "releases", "is_owner": is_owner(user_of(request), project), **more}
