"""The dashboard's figures, from the very study that its pages show."""

from typing import Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema

from annotator.api.access import TEAM_UNLESS_BLIND
from annotator.api.endpoints.releases import RELEASE, release_for
from annotator.api.schemas import FILE
from annotator.results.dashboard import DashboardQuery
from annotator.results.exports import download_name
from annotator.site.downloads import attachment
from benchmark.chart import chart_of
from benchmark.measures import MEASURES, OVERLAP
from benchmark.scoring.json_report import difference_record, report_record
from benchmark.tables import as_csv, as_latex
from linkers.errors import UserError

router = Router(tags=["Scores"], auth=TEAM_UNLESS_BLIND)


class Scoring(Schema):
    """`DashboardQuery` reads these from the query itself."""

    measure: str = Field(OVERLAP.name, json_schema_extra={"enum": list(MEASURES)})
    nil: Literal["ignore", "require"] = "ignore"
    system: list[str] = Field([], description="Only these systems; repeat it for each. By default, all.")


class Pair(Scoring):
    run: str = Field("", description="A system, or an order with commas. By default, the best.")
    other: str = Field("", description="By default, the best single system besides.")


class TableChoice(Pair):
    part: str = Field("", description="Only one entity type, form or department, as in the dashboard's address.")
    ratio: str = Field("f1", description="The one that a breakdown shows.")
    sort: str = Field("-f1", description="A column, after a minus if the highest comes first.")


@router.get(f"{RELEASE}/scores", response=dict[str, Any])
def get_scores(request: HttpRequest, project_id: int, number: int, scoring: Query[Scoring]) -> dict[str, object]:
    """Each system and preference order with intervals and tests, as `tellers score --orders --significance --json`."""
    study = _study(request, project_id, number, scoring)
    # What a system scores when left out of the pool depends on all the others, chosen or not.
    pooled = () if study.choice.systems else study.opened.pooled
    record = report_record(study.comparison, with_significance=True, pooled=pooled)
    return {"source": study.source, "model_labelled": study.release.model_labelled, **record}


@router.get(f"{RELEASE}/comparison", response=dict[str, Any])
def compare(request: HttpRequest, project_id: int, number: int, pair: Query[Pair]) -> dict[str, object]:
    """The difference in F1 between two systems or orders, with its interval and its test."""
    study = _study(request, project_id, number, pair)
    one, other = study.pair
    if one is other:
        raise UserError("Name two different systems or orders, as run and other.")
    difference = study.comparison.difference(one, other)
    return {"source": study.source, **difference_record(study.comparison, difference), "verdict": difference.verdict}


@router.get(RELEASE + "/tables/{slug:table}.{slug:format}", openapi_extra=FILE)
def download_table(
    request: HttpRequest,
    project_id: int,
    number: int,
    table: str,
    format: Literal["csv", "tex"],
    choice: Query[TableChoice],
) -> HttpResponseBase:
    """`scores`, `summary`, `pair`, `averages`, `type`, `form`, `department`, `errors`, `tests`, `exclusive`,
    `unjudged`, `left-out` or `unfound`."""
    study = _study(request, project_id, number, choice)
    found = study.table(table)
    return _download(study, as_csv(found) if format == "csv" else as_latex(found, study.source).encode(), table, format)


@router.get(RELEASE + "/figure.{slug:format}", openapi_extra=FILE)
def download_figure(
    request: HttpRequest, project_id: int, number: int, format: Literal["svg", "pdf"], scoring: Query[Scoring]
) -> HttpResponseBase:
    """Precision against recall, for each system and order."""
    from benchmark.plots import print_chart  # matplotlib would slow the first request to any endpoint

    study = _study(request, project_id, number, scoring)
    return _download(study, print_chart(chart_of(study.report), format), "figure", format)


def _study(request: HttpRequest, project_id: int, number: int, scoring: Scoring) -> DashboardQuery:
    study = DashboardQuery(release_for(request, project_id, number), request.GET)
    if not (systems := study.opened.runs):
        raise UserError(f"Release {number} has no runs to score.")
    if scoring.measure not in MEASURES:
        raise UserError(f"There is no measure {scoring.measure!r}. Choose from: {', '.join(MEASURES)}.")
    if unknown := set(scoring.system) - systems.keys():
        raise UserError(f"Release {number} has no system {min(unknown)!r}. Choose from: {', '.join(systems)}.")
    return study


def _download(study: DashboardQuery, content: bytes, what: str, format: str) -> HttpResponseBase:
    return attachment(content, f"{download_name(study.release)}-{study.choice.measure}-{what}.{format}")
