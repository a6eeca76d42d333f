"""The explorer's start page: the runs over the corpus, and starting, cancelling and resuming them."""

from pathlib import Path

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.corpus.debates import corpus_debates
from annotator.corpus.jobs import cancel
from annotator.corpus.systems import available_systems
from annotator.explore import linking
from annotator.explore.explorer import indexes
from annotator.explore.models import Index, IndexedDebate
from annotator.results.applying import keep_learned
from annotator.results.dashboard import DashboardQuery
from annotator.rounds.access import project_for, user_of
from annotator.rounds.blindness import check_scores
from annotator.site.http import for_administrators, reporting_errors


@for_administrators
@require_safe
def explore(request: HttpRequest) -> HttpResponse:
    debates = corpus_debates()
    totals = debates.aggregate(debates=Count("pk"), words=Sum("words"))
    indexed = dict(IndexedDebate.objects.filter(step__debate__in=debates).values_list("index").annotate(Count("pk")))
    runs = [
        {
            "run": index.run,
            "index": index,
            "kb": Path(index.run.kb).name,
            "indexed": indexed.get(index.pk, 0),
            "missing": totals["debates"] - indexed.get(index.pk, 0),
        }
        for index in indexes()
    ]
    context = {
        "totals": totals,
        "is_demo": debates.filter(load__is_demo=True).exists(),
        "runs": runs,
        "is_live": any(each["index"].is_active or each["run"].is_active for each in runs),
        "systems": available_systems(),
        "default_system": linking.DEFAULT_SYSTEM,
        "registers": linking.default_registers(),
        "kbs": [(kb, Path(kb).name) for kb in linking.kb_choices()],
        "default_kb": linking.default_kb(),
    }
    return render(request, "explore/start.html", context)


@for_administrators
@require_POST
def link(request: HttpRequest) -> HttpResponse:
    """`system` is a preference order, with commas or repeated."""
    posted = request.POST
    with reporting_errors(request):
        system = ",".join(posted.getlist("system"))
        linking.start_linking(linking.LinkingRequest(system, posted.getlist("register"), posted.get("kb")))
    return redirect("explore")


@for_administrators
@require_POST
def link_learned(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    """The query string is that of the dashboard's page for the learned combination."""
    release = get_object_or_404(project_for(request, project_id).releases, number=number)
    with reporting_errors(request):
        check_scores(user_of(request), release.project)
        name, settings = keep_learned(DashboardQuery(release, request.GET))
        linking.start_linking(linking.LinkingRequest(name, settings.registers, settings.kb))
    return redirect("explore")


@for_administrators
@require_POST
def job(request: HttpRequest, run: int) -> HttpResponse:
    index = get_object_or_404(Index, run_id=run)
    with reporting_errors(request):
        if "cancel" in request.POST:
            cancel(index.run)
        else:
            linking.link_again(index.run)
    return redirect("explore")
