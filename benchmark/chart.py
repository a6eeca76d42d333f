"""What the paper's Figure 1 shows, on screen and in print: precision against recall, over contours of F1."""

import math
from collections import defaultdict
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from benchmark.parts import PAPER_TYPES, TYPE_PARTS, WHOLE, Part
from benchmark.scoring.counts import Counts, Range
from benchmark.scoring.report import Report, Score

Point = tuple[float, float]  # recall and precision


class MarkKind(StrEnum):
    """In the order in which they are drawn."""

    ORDER = "order"
    BEST = "best"
    PERSON = "person"
    ORGANISATION = "organisation"
    SYSTEM = "system"


LEGEND = {
    MarkKind.PERSON: "Persons only",
    MarkKind.ORGANISATION: "Organisations only",
    MarkKind.ORDER: "Preference order",
    MarkKind.BEST: "The best",
}
RANGE_LEGEND = "Range, from its mark upwards"


class Mark(NamedTuple):
    kind: MarkKind
    point: Point
    scores: list[Score]  # several, where orders fall on one point
    part: Part = WHOLE
    number: int = 0  # of its system, from 1. It tells systems apart without colour.
    anchor: Point | None = None  # its system's overall point
    up_to: Point | None = None  # where a ratio is a range, `point` is the least that it can be and this the most


def outline(point: Point, up_to: Point) -> list[Point]:
    """The corners that draw a range: a box, or a line if only one ratio is a range."""
    return [point, (up_to[0], point[1]), up_to, (point[0], up_to[1]), point]


class Chart(NamedTuple):
    recalls: list[float]  # the ticks of each axis, which ends at 1
    precisions: list[float]
    contours: dict[float, list[Point]]  # each ends at the right or at the bottom
    marks: list[Mark]


def chart_of(report: Report) -> Chart:
    """The `Chart` of a report, for `plots.print_chart`. A score with an undefined ratio has no mark."""
    best = report.ranked()[0]
    orders: defaultdict[Point | None, list[Score]] = defaultdict(list)
    for order in (order for order in report.orders if order.is_judged):
        orders[_point(order.overall)].append(order)
    marks = [Mark(MarkKind.ORDER, point, equals) for point, equals in orders.items() if point]
    if best.is_fair and (point := _point(best.overall)):
        marks.append(Mark(MarkKind.BEST, point, [best]))
    for number, system in enumerate(report.singles, 1):
        anchor = _point(system.overall)
        for kind, part in [(MarkKind.SYSTEM, WHOLE), *((MarkKind(type), TYPE_PARTS[type]) for type in PAPER_TYPES)]:
            precision, recall, _ = system.figures(part)
            if _point(Counts(*system.of(part))) and precision is not None and recall is not None:
                ends = (ratio if isinstance(ratio, Range) else (ratio, ratio) for ratio in (recall, precision))
                least, most = zip(*ends, strict=True)
                up_to = most if most != least else None
                marks.append(Mark(kind, least, [system], part, number, None if part == WHOLE else anchor, up_to))
    marks.sort(key=lambda mark: list(MarkKind).index(mark.kind))
    recalls, precisions = (_ticks([mark.point[axis] for mark in marks]) for axis in (0, 1))
    contours = {tenths / 10: _contour(tenths / 10, recalls[0], precisions[0]) for tenths in range(1, 10)}
    return Chart(recalls, precisions, {f1: points for f1, points in contours.items() if points}, marks)


def _point(counts: Counts) -> Point | None:
    return None if counts.recall is None or counts.precision is None else (counts.recall, counts.precision)


def _ticks(values: list[float]) -> list[float]:
    """An axis starts just under its lowest mark, so that systems near the top stay apart."""
    first = min(max(math.floor((min(values, default=0) - 0.02) * 10), 0), 8)
    return [tenths / 10 for tenths in range(first, 11)]


def _contour(f1: float, lowest_recall: float, lowest_precision: float) -> list[Point]:
    def other_ratio(ratio: float) -> float:
        return f1 * ratio / (2 * ratio - f1) if 2 * ratio > f1 else math.inf

    start, end = max(lowest_recall, other_ratio(1)), min(1, other_ratio(lowest_precision))
    recalls = np.geomspace(start, end, 40).tolist() if end - start > 0.02 else []
    return [(recall, other_ratio(recall)) for recall in recalls]
