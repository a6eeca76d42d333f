"""The dashboard's addresses. Each shows gold, runs or scores, so each gets its release only through `_studying`."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import include, path, re_path
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from annotator.results import dashboard_pages
from annotator.results.dashboard import DashboardQuery
from annotator.results.dashboard_pages import Context
from annotator.rounds.access import is_owner, project_for, user_of
from annotator.rounds.views.blind import refuse_if_blind
from annotator.site.downloads import attachment
from benchmark.chart import chart_of
from benchmark.tables import as_csv, as_latex
from linkers.errors import UserError

View = Callable[..., HttpResponseBase]


def _studying(view: Callable[..., HttpResponseBase | Context], template: str = "") -> View:
    """A view with a `template` returns its context, and any other a download."""

    @require_safe
    def guarded(request: HttpRequest, project_id: int, number: int | None = None, **arguments: str) -> HttpResponseBase:
        project = project_for(request, project_id)
        context: Context = {"project": project, "tab": "dashboard", "is_owner": is_owner(user_of(request), project)}
        if refusal := refuse_if_blind(request, context, 200 if number is None else 403):
            return refusal
        releases = list(project.releases.all())
        release = next((release for release in releases if number in (None, release.number)), None)
        if number is not None and not release:
            raise Http404
        context |= {"releases": releases, "release": release}
        if not release or not (study := DashboardQuery(release, request.GET)).opened.runs:
            return render(request, "results/dashboard/empty.html", context, status=200 if template else 404)
        try:
            shown = view(study, **arguments)
        except UserError as error:
            return render(request, "results/dashboard/empty.html", context | {"problem": error}, status=400)
        if isinstance(shown, HttpResponseBase):
            return shown
        return render(request, f"results/dashboard/{template}.html", context | dashboard_pages.frame(study) | shown)

    return guarded


def _download_table(study: DashboardQuery, key: str, format: str) -> HttpResponseBase:
    table = study.table(key)
    return _download(study, key, format, as_csv(table) if format == "csv" else as_latex(table, study.source).encode())


def _download_figure(study: DashboardQuery, format: str) -> HttpResponseBase:
    from benchmark.plots import print_chart  # matplotlib would slow down every start of the server

    return _download(study, "figure", format, print_chart(chart_of(study.report), format))


def _download(study: DashboardQuery, what: str, format: str, content: bytes) -> HttpResponseBase:
    release = study.release
    words = [release.project.name, "release", release.number, "model-labelled" * release.model_labelled]
    name = slugify(" ".join(map(str, [*words, study.choice.measure, what])))
    return attachment(content, f"{name}.{format}")


_of_a_release = [
    path("", _studying(dashboard_pages.scores, "scores"), name="release-dashboard"),
    path("order/", _studying(dashboard_pages.tried, "tried"), name="dashboard-order"),
    path("breakdown/", _studying(dashboard_pages.breakdown, "breakdown"), name="dashboard-breakdown"),
    path("compare/", _studying(dashboard_pages.compare, "compare"), name="dashboard-compare"),
    path("pool/", _studying(dashboard_pages.pool, "pool"), name="dashboard-pool"),
    path("phrases/", _studying(dashboard_pages.phrases, "phrases"), name="dashboard-phrases"),
    re_path(r"^tables/(?P<key>[a-z-]+)\.(?P<format>csv|tex)$", _studying(_download_table), name="dashboard-table"),
    re_path(r"^figure\.(?P<format>svg|pdf)$", _studying(_download_figure), name="dashboard-figure"),
]

urlpatterns = [
    path("projects/<int:project_id>/dashboard/", _studying(dashboard_pages.scores, "scores"), name="dashboard"),
    path("projects/<int:project_id>/releases/<int:number>/dashboard/", include(_of_a_release)),
]
