"""The register's pages: searching it, someone's terms with their sources, and the files that it is made of."""

import datetime

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus.models import RegisterFile
from annotator.corpus.registers import files_in_use, open_register, remove_register
from annotator.site.access import for_administrators
from linkers.errors import UserError
from linkers.readers.files.dates import read_day
from linkers.register import Register

ROWS_PER_PAGE = 50


@for_administrators
@require_safe
def register(request: HttpRequest) -> HttpResponse:
    whole = whole_register()
    query, typed_day = request.GET.get("q", "").strip(), request.GET.get("day", "").strip()
    day = read_day(typed_day)
    page = Paginator(whole.find(query, day), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    files = _files().select_related("load").defer("load__paths").order_by("pk")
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
    try:
        remove_register(id)
        messages.success(request, f"Removed {file.name}.")
    except UserError as error:
        messages.error(request, str(error))
    return redirect("register")


def _files() -> QuerySet[RegisterFile]:
    """The demo's invented people make way for real ones."""
    real = RegisterFile.objects.filter(load__is_demo=False)
    return real if real.exists() else RegisterFile.objects.all()


def whole_register() -> Register:
    return open_register(_files().values_list("pk", flat=True))


urlpatterns = [
    path("register/", register, name="register"),
    path("register/entry/", entry, name="register-entry"),
    path("register/files/<int:id>/remove/", remove, name="remove-register-file"),
]
