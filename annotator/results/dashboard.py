"""What the dashboard shows of a release."""

from dataclasses import dataclass
from typing import cast

from django.core.cache import cache

from annotator.results.models import Release
from annotator.results.releases import score_release
from benchmark.measures import Counts
from benchmark.scoring import Score
from benchmark.tables import PAPER_TYPES, TYPE_HEADINGS, figure


@dataclass(frozen=True)
class Row:
    name: str
    runs: tuple[str, ...]
    counts: Counts
    figures: list[list[str]]  # precision, recall and F1: overall, then for each of the paper's types


@dataclass(frozen=True)
class Dashboard:
    best: Row
    equals: int  # how many others have the best's F1
    gain: str  # in F1, of the best over the best single system
    singles: list[Row]  # the highest F1 first
    orders: list[Row]
    phrases_by_type: dict[str, int]
    svg: str


def dashboard_of(release: Release) -> Dashboard | None:
    """None if the release has no run. A release never changes, so neither does this."""
    return cast(Dashboard | None, cache.get_or_set(f"dashboard:{release.checksum}", lambda: _build(release), None))


def _build(release: Release) -> Dashboard | None:
    from benchmark.plots import precision_recall_svg  # matplotlib would slow down every start of the server

    report = score_release(release)
    if not (ranked := report.ranked()):
        return None
    best = ranked[0]
    rows = list(map(_row, ranked))
    singles = [row for row in rows if len(row.runs) == 1]
    by_type = {heading: best.of_type(type) for type, heading in TYPE_HEADINGS.items()}
    return Dashboard(
        best=rows[0],
        equals=sum(score.overall.f1 == best.overall.f1 for score in ranked[1:]),
        gain=figure((best.overall.f1 or 0) - (singles[0].counts.f1 or 0)),
        singles=singles,
        orders=[row for row in rows if len(row.runs) > 1],
        phrases_by_type={heading: counts.tp + counts.fn for heading, counts in by_type.items()},
        svg=precision_recall_svg(report),
    )


def _row(score: Score) -> Row:
    groups = [score.overall, *map(score.of_type, PAPER_TYPES)]
    figures = [[figure(counts.precision), figure(counts.recall), figure(counts.f1)] for counts in groups]
    return Row(score.name, score.runs, score.overall, figures)
