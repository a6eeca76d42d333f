"""The files of a release and of its dashboard, as the pages and the API both send them."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from annotator.results.dashboard import DashboardQuery
from annotator.results.exports import Export, download_name
from annotator.results.models import Release
from annotator.site.http import attachment
from benchmark.chart import chart_of
from benchmark.measures import Nil
from benchmark.releases.archive import as_zip
from benchmark.tables import as_csv, as_latex


def zip_file(export: Export) -> HttpResponseBase:
    return attachment(as_zip(export.files, export.name), f"{export.name}.zip")


def links_file(release: Release, system: str = "") -> HttpResponseBase:
    """One system's run, or else the gold."""
    file = get_object_or_404(release.files, system=system)
    # `tellers score` names a run after its file, so a run's file is named after its system alone.
    name = file.path.removeprefix("runs/") if system else f"{download_name(release)}-gold.jsonl"
    return attachment(bytes(file.content), name)


def table_file(dashboard: DashboardQuery, key: str, format: str) -> HttpResponseBase:
    table = dashboard.table(key)
    return _named(
        dashboard, f"{key}.{format}", as_csv(table) if format == "csv" else as_latex(table, dashboard.source).encode()
    )


def figure_file(dashboard: DashboardQuery, format: str) -> HttpResponseBase:
    from benchmark.plots import print_chart  # matplotlib would slow down every start of the server

    return _named(dashboard, f"figure.{format}", print_chart(chart_of(dashboard.report), format))


def _named(dashboard: DashboardQuery, ending: str, content: bytes) -> HttpResponseBase:
    """A CSV file or a figure has no caption, so its name must say which scores it holds."""
    measure, nil, _systems, split = dashboard.choice
    shown = (slugify(dashboard.query.get(key, "").replace(":", " "))[:40] for key in ("part", "ratio"))
    words = download_name(dashboard.release), split, measure, "nil-required" * (nil == Nil.REQUIRE), *shown, ending
    return attachment(content, "-".join(filter(None, words)))
