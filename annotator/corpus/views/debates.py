"""The corpus pages: loading files, what became of them, and the debates."""

from collections.abc import Sequence

from django.core.paginator import Paginator
from django.db.models import Count, Max, Min, Prefetch, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotator.corpus.debates import corpus_debates, read_debate, search_debates
from annotator.corpus.forms import AnswerForm, LoadForm
from annotator.corpus.loading import NewLoad
from annotator.corpus.models import Debate, Load, LoadedFile, RegisterFile
from annotator.corpus.questions import drop_questions, loads_with_questions, open_questions
from annotator.corpus.tasks import answer_questions, start_load
from annotator.site.http import errors_in, for_administrators
from linkers.debate import Speech
from linkers.errors import UserError
from linkers.sources import DebateDefaults

ROWS_PER_PAGE = 50
RECENT_LOADS = 3
FILES_SHOWN = 6


@for_administrators
@require_http_methods(["GET", "HEAD", "POST"])
def corpus(request: HttpRequest) -> HttpResponse:
    form = LoadForm(request.POST, request.FILES) if request.method == "POST" else LoadForm()
    if form.is_valid():
        with errors_in(form):
            start_load(NewLoad([form.cleaned_data["path"]], form.cleaned_data["uploads"], form.defaults()))
            return redirect("corpus")

    files = Prefetch("files", LoadedFile.objects.all()[:FILES_SHOWN], to_attr="first_files")
    loads = list(
        Load.objects.prefetch_related(files).annotate(file_count=Count("files")).order_by("-pk")[:RECENT_LOADS]
    )
    earlier = Load.objects.defer("paths").order_by("-pk")[RECENT_LOADS:]
    current = corpus_debates()
    query = request.GET.get("q", "").replace("\0", "").strip()
    context = {
        "form": form,
        "loads": loads,
        "earlier": Paginator(earlier, ROWS_PER_PAGE).get_page(request.GET.get("loads")),
        "asking": loads_with_questions(),
        # Following a load ends in a fresh page, which would wipe a refused form's message.
        "is_live": not form.is_bound and any(load.is_active for load in loads),
        "totals": current.aggregate(debates=Count("pk"), words=Sum("words"), first=Min("date"), last=Max("date")),
        "query": query,
        "page": Paginator(search_debates(query), ROWS_PER_PAGE).get_page(request.GET.get("page")),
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
    questions = [(file, AnswerForm(posted, file)) for file in waiting[:ROWS_PER_PAGE]]
    otherwise = AnswerForm(posted)
    if posted is not None and (not questions or "drop" in posted):
        if questions:
            drop_questions(row)
        return redirect("load", row.pk)
    if otherwise.is_valid() and all(form.is_valid() for _, form in questions):
        try:
            answers: dict[int | None, DebateDefaults] = {file.position: form.defaults() for file, form in questions}
            answer_questions(row, answers | {None: otherwise.defaults()})
            return redirect("load", row.pk)
        except UserError as error:  # it may be about any file, so it shows above them all
            otherwise.add_error(None, str(error))
    context = {
        "load": row,
        "questions": questions,
        "question_count": waiting.count(),
        "otherwise": otherwise,
        "explains_date": any(file.unclear_date or file.outcome == file.Outcome.WITHOUT_A_DATE for file, _ in questions),
        "explains_language": any(file.lacks_language for file, _ in questions),
        "asks_date": waiting.filter(outcome=LoadedFile.Outcome.WITHOUT_A_DATE).count() > 1,
        "asks_language": waiting.filter(lacks_language=True).count() > 1,
        "asks_order": waiting.exclude(unclear_date="").count() > 1,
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
        "place": _marked_span(read.speeches, request.GET),
        "newer": Debate.objects.filter(key=row.key, is_current=True).exclude(pk=row.pk).first(),
    }
    return render(request, "corpus/debate.html", context)


def _marked_span(speeches: Sequence[Speech], asked: QueryDict) -> dict[str, object] | None:
    """The speech that the address points to, and its text before, in and after the span."""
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
