"""The register's pages: searching it, someone's terms with their sources, correcting them, and its files."""

import datetime
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus import register_corrections as corrections
from annotator.corpus.models import RegisterFile
from annotator.corpus.registers import (
    corpus_register_files,
    files_in_use,
    remove_register,
    replace_register,
    term_key,
    whole_register,
)
from annotator.corpus.resource_forms import TermForm
from annotator.site.http import errors_in, for_administrators, reporting_errors
from annotator.site.models import User
from linkers.errors import UserError
from linkers.readers.files.dates import read_day

ROWS_PER_PAGE = 50


@for_administrators
@require_safe
def register(request: HttpRequest) -> HttpResponse:
    whole = whole_register()
    query, typed_day = request.GET.get("q", "").strip(), request.GET.get("day", "").strip()
    day = read_day(typed_day)
    page = Paginator(whole.find(query, day), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    files = corpus_register_files().select_related("load").defer("load__paths")
    context = {
        "query": query,
        "day": day,
        "unread_day": "" if day else typed_day,
        "page": page,
        "entities": [record.on(day) for record in page],
        "people": len(whole.records) - len(whole.parties),
        "parties": len(whole.parties),
        "files": files.annotate(term_count=Count("terms")),
        "replaced": RegisterFile.objects.exclude(replaced_by=None).select_related("replaced_by").order_by("-pk"),
    }
    return render(request, "corpus/register.html", context)


@for_administrators
@require_safe
def entry(request: HttpRequest) -> HttpResponse:
    record = whole_register().record(request.GET.get("uri", ""))
    if record is None:
        raise Http404
    uris, stored = record.entity.uris, corrections.terms_of(record.entity.uri)
    terms = sorted(record.terms, key=lambda term: term.start or datetime.date.min, reverse=True)
    context = {
        "entity": record.on(None),
        "other_names": sorted({term.name for term in record.terms} - {record.entity.label}),
        "uris": [(uri, uri.startswith(("http://", "https://"))) for uri in uris],
        "terms": [(term, (origin := corrections.origin_of(term, stored)) and term_key(origin)) for term in terms],
    }
    return render(request, "corpus/register_entry.html", context)


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: HttpRequest, id: int) -> HttpResponse:
    file = get_object_or_404(RegisterFile, pk=id)
    others = {str(other.pk): other for other in corpus_register_files().filter(withdraws__isnull=True).exclude(pk=id)}
    if request.method != "POST":
        context = {"file": file, "is_used": id in files_in_use(), "others": others.values()}
        return render(request, "corpus/register_remove.html", context)
    with reporting_errors(request):
        if "put_back" in request.POST:
            messages.success(request, replace_register(file, None))
        elif "by" in request.POST:
            messages.success(request, replace_register(file, others.get(request.POST["by"], file)))
        else:
            remove_register(id)
            messages.success(request, f"Removed {file.name}.")
    return redirect("register")


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def term(request: HttpRequest) -> HttpResponse:
    """Correct the term with the key `term`, or else add one, for the person with `uri` if that is given."""
    author = request.user
    assert isinstance(author, User)
    try:
        found = corrections.find_term(key) if (key := request.GET.get("term")) else None
    except UserError as error:
        messages.error(request, str(error))
        return redirect("register")
    initial = corrections.cells_of(found) if found else {}
    if record := whole_register().record(found.uri if found else request.GET.get("uri", "")):
        known = {"uri": record.entity.uri, "name": record.entity.label}
        initial |= {field: value for field, value in known.items() if not initial.get(field)}
    form = TermForm(request.POST or None, initial=initial)
    if key and "remove" in request.POST:
        return _after_change(request, corrections.withdraw_term(key, author).uri)
    if form.is_valid():
        with errors_in(form):
            cells = form.cleaned_data
            saved = corrections.correct_term(key, cells, author) if key else corrections.add_term(cells, author)
            return _after_change(request, saved.uri)
    return render(request, "corpus/register_term.html", {"form": form, "term": found})


def _after_change(request: HttpRequest, uri: str) -> HttpResponse:
    messages.success(request, "The register is changed. Projects take that up when they are refreshed.")
    is_listed = whole_register().record(uri)
    return redirect(f"{reverse('register-entry')}?{urlencode({'uri': uri})}" if is_listed else "register")
