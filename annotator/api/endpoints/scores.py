"""The dashboard's figures, computed by the same code as its pages."""

from dataclasses import replace
from typing import Any, Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema

from annotator.api.access import OWNER_UNLESS_BLIND, TEAM_UNLESS_BLIND
from annotator.api.endpoints.releases import RELEASE, release_for
from annotator.api.schemas import FILE
from annotator.results import downloads
from annotator.results.applying import keep_learned
from annotator.results.dashboard import DashboardQuery
from annotator.rounds.access import user_of
from benchmark.measures import MEASURES, OVERLAP
from benchmark.scoring.json_report import difference_record, report_record
from linkers.errors import UserError

router = Router(tags=["Scores"], auth=TEAM_UNLESS_BLIND)


class ScoringIn(Schema):
    """Documents the query string, which `DashboardQuery` reads and checks."""

    measure: str = Field(OVERLAP.name, json_schema_extra={"enum": list(MEASURES)})
    nil: Literal["ignore", "require"] = "ignore"
    split: str = Field("", description="Only `train`, `dev` or `test`, if the release is split.")
    system: list[str] = Field([], description="Only these systems; repeat it for each. By default, all.")


class PairIn(ScoringIn):
    run: str = Field("", description="A system, an order with commas, or `learned combination`. By default, the best.")
    other: str = Field("", description="By default, the best single system besides.")


class TableIn(PairIn):
    part: str = Field("", description="Only one entity type, form or department, as in the dashboard's address.")
    ratio: str = Field("f1", description="The one that a breakdown shows.")
    sort: str = Field("-f1", description="A column, after a minus if the highest comes first.")


@router.get(f"{RELEASE}/scores", response=dict[str, Any])
def get_scores(request: HttpRequest, project_id: int, number: int, scoring: Query[ScoringIn]) -> dict[str, object]:
    """Each system and preference order with intervals and tests, as `tellers score --orders --significance --json`."""
    dashboard = replace(_dashboard(request, project_id, number), learns=True)
    # What a system scores when left out of the pool depends on all the others, chosen or not.
    pooled = () if dashboard.choice.systems else dashboard.opened.pooled
    record = report_record(dashboard.comparison, with_significance=True, pooled=pooled)
    return {"source": dashboard.source, "model_labelled": dashboard.release.model_labelled, **record}


class LearnedSystemOut(Schema):
    name: str = Field(description="The `system` with which to link the corpus.")


@router.post(f"{RELEASE}/learned-system", response=LearnedSystemOut, auth=OWNER_UNLESS_BLIND)
def keep_learned_system(
    request: HttpRequest, project_id: int, number: int, scoring: Query[ScoringIn]
) -> LearnedSystemOut:
    """Keep the weights of the learned combination as a system."""
    dashboard = _dashboard(request, project_id, number)
    if not user_of(request).is_superuser:
        raise UserError("Only an administrator can add a system.")
    return LearnedSystemOut(name=keep_learned(dashboard)[0])


@router.get(f"{RELEASE}/comparison", response=dict[str, Any])
def compare(request: HttpRequest, project_id: int, number: int, pair: Query[PairIn]) -> dict[str, object]:
    """The difference in F1 between two systems or orders, with its interval and its test."""
    dashboard = _dashboard(request, project_id, number)
    one, other = dashboard.pair
    if one is other:
        raise UserError("Name two different systems or orders, as run and other.")
    difference = dashboard.comparison.difference(one, other)
    return {
        "source": dashboard.source,
        **difference_record(dashboard.comparison, difference),
        "verdict": difference.verdict,
    }


@router.get(RELEASE + "/tables/{slug:table}.{slug:format}", openapi_extra=FILE)
def download_table(
    request: HttpRequest,
    project_id: int,
    number: int,
    table: str,
    format: Literal["csv", "tex"],
    choice: Query[TableIn],
) -> HttpResponseBase:
    """`scores`, `summary`, `pair`, `averages`, `type`, `form`, `department`, `errors`, `tests`, `exclusive`,
    `unjudged`, `left-out`, `unfound`, `splits`, `learned`, `weights` or `memory`."""
    return downloads.table_file(_dashboard(request, project_id, number), table, format)


@router.get(RELEASE + "/figure.{slug:format}", openapi_extra=FILE)
def download_figure(
    request: HttpRequest, project_id: int, number: int, format: Literal["svg", "pdf"], scoring: Query[ScoringIn]
) -> HttpResponseBase:
    """Precision against recall, for each system and order."""
    return downloads.figure_file(_dashboard(request, project_id, number), format)


def _dashboard(request: HttpRequest, project_id: int, number: int) -> DashboardQuery:
    dashboard = DashboardQuery(release_for(request, project_id, number), request.GET)
    if not dashboard.opened.runs:
        raise UserError(f"Release {number} has no runs to score.")
    return dashboard
