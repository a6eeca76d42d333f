"""The register's pages: searching it, someone's terms with their sources, and the files that it is made of."""

import datetime

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus.models import RegisterFile
from annotator.corpus.registers import corpus_register_files, files_in_use, remove_register, whole_register
from annotator.site.http import for_administrators, reporting_errors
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
        "in_use": files_in_use(),
    }
    return render(request, "corpus/register.html", context)


@for_administrators
@require_safe
def entry(request: HttpRequest) -> HttpResponse:
    record = whole_register().record(request.GET.get("uri", ""))
    if record is None:
        raise Http404
    uris = record.entity.uris
    context = {
        "entity": record.on(None),
        "other_names": sorted({term.name for term in record.terms} - {record.entity.label}),
        "uris": [(uri, uri.startswith(("http://", "https://"))) for uri in uris],
        "terms": sorted(record.terms, key=lambda term: term.start or datetime.date.min, reverse=True),
    }
    return render(request, "corpus/register_entry.html", context)


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: HttpRequest, id: int) -> HttpResponse:
    file = get_object_or_404(RegisterFile, pk=id)
    if request.method != "POST":
        return render(request, "corpus/register_remove.html", {"file": file, "is_used": id in files_in_use()})
    with reporting_errors(request):
        remove_register(id)
        messages.success(request, f"Removed {file.name}.")
    return redirect("register")
