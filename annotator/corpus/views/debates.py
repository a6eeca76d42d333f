"""The corpus pages: loading files, what became of them, and the debates."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Max, Min, Prefetch, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus.corpus_runs import corpus_debates
from annotator.corpus.debates import read_debate
from annotator.corpus.forms import GivenForm, LoadForm
from annotator.corpus.models import Debate, Load, LoadedFile, RegisterFile
from annotator.corpus.questions import answer_questions, drop_questions, loads_with_questions, open_questions
from annotator.corpus.search import search_debates
from annotator.corpus.tasks import load_files, start_load
from annotator.site.access import for_administrators
from linkers.debate import Speech

ROWS_PER_PAGE = 50
RECENT_LOADS = 3
FILES_SHOWN = 6


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def corpus(request: HttpRequest) -> HttpResponse:
    form = LoadForm(request.POST, request.FILES) if request.method == "POST" else LoadForm()
    if form.is_valid():
        try:
            start_load(**form.cleaned_data)
        except OSError as error:
            messages.error(request, f"The upload could not be kept: {error.strerror}.")
        return redirect("corpus")

    files = Prefetch("files", LoadedFile.objects.all()[:FILES_SHOWN], to_attr="first_files")
    loads = list(
        Load.objects.prefetch_related(files).annotate(file_count=Count("files")).order_by("-pk")[:RECENT_LOADS]
    )
    current = corpus_debates()
    query = request.GET.get("q", "").replace("\0", "").strip()
    found = search_debates(current, query).order_by("-date", "pk")
    context = {
        "form": form,
        "loads": loads,
        "asking": loads_with_questions(),
        # Following a load ends in a fresh page, which would wipe a refused form's message.
        "is_live": not form.is_bound and any(load.is_active for load in loads),
        "totals": current.aggregate(debates=Count("pk"), words=Sum("words"), first=Min("date"), last=Max("date")),
        "query": query,
        "page": Paginator(found, ROWS_PER_PAGE).get_page(request.GET.get("page")),
        "is_demo": current.filter(load__is_demo=True).exists(),
        "has_register": RegisterFile.objects.filter(load__is_demo=False, is_from_debates=False).exists(),
    }
    return render(request, "corpus/corpus.html", context)


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def load(request: HttpRequest, id: int) -> HttpResponse:
    row = get_object_or_404(Load, pk=id)
    posted = request.POST if request.method == "POST" else None
    waiting = row.files.none() if row.is_active else open_questions(row)
    questions = [(file, GivenForm(posted, prefix=str(file.position))) for file in waiting[:ROWS_PER_PAGE]]
    otherwise = GivenForm(posted)
    if posted is not None and (not questions or "drop" in posted):
        if questions:
            drop_questions(row)
        return redirect("load", row.pk)
    if otherwise.is_valid() and all(form.is_valid() for _, form in questions):
        with transaction.atomic():
            if answer_questions(row, {file.position: form.given() for file, form in questions}, otherwise.given()):
                load_files.enqueue(row.pk)
                return redirect("load", row.pk)
        otherwise.add_error(None, "Fill in what is missing for at least one file.")
    context = {
        "load": row,
        "questions": questions,
        "question_count": waiting.count(),
        "otherwise": otherwise,
        "page": Paginator(row.files.all(), ROWS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "corpus/load.html", context)


@for_administrators
@require_safe
def debate(request: HttpRequest, id: int) -> HttpResponse:
    row = get_object_or_404(Debate, pk=id)
    read = read_debate(row)
    context = {
        "debate": row,
        "scenes": read.scenes,
        "place": _place(read.speeches, request.GET),
        "newer": Debate.objects.filter(key=row.key, is_current=True).exclude(pk=row.pk).first(),
    }
    return render(request, "corpus/debate.html", context)


def _place(speeches: Sequence[Speech], asked: QueryDict) -> dict[str, object] | None:
    """The speech that the address points to, and its text cut round the marked span."""
    try:
        position, start, end = (int(asked.get(name, "")) for name in ("speech", "start", "end"))
        speech = speeches[position]
    except (ValueError, IndexError):
        return None
    if not 0 <= start <= end:
        return None
    return {
        "speech": speech,
        "before": speech.text[:start],
        "marked": speech.text[start:end],
        "after": speech.text[end:],
    }
