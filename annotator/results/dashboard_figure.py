"""Figure 1 laid out for a template to draw. matplotlib takes longer to load than the whole page may."""

from typing import NamedTuple

from annotator.results.dashboard import DashboardQuery
from benchmark.chart import LEGEND, RANGE_LEGEND, Mark, MarkKind, Point, chart_of, outline
from benchmark.tables import Behind, figure

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 582, 18, 458  # of the plotted area, in figure.html's view box
_COLOURS = 6  # in dashboard.css


class Spot(NamedTuple):
    kind: MarkKind
    at: str
    line_from: str
    number: int
    colour: int
    name: str
    figures: str
    address: str


def figure_of(study: DashboardQuery) -> dict[str, object]:
    chart = chart_of(study.searched.report)
    if study.comparison is not study.searched:  # trying an order moves its cross, and must not move the axes
        chart = chart._replace(marks=chart_of(study.report).marks)

    def x(recall: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * (recall - chart.recalls[0]) / (1 - chart.recalls[0]):.1f}"

    def y(precision: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (precision - chart.precisions[0]) / (1 - chart.precisions[0]):.1f}"

    def at(point: Point) -> str:
        return f"{x(point[0])} {y(point[1])}"

    def spot(mark: Mark) -> Spot:
        score, *equals = mark.scores
        precision, recall, f1 = map(figure, score.figures(mark.part))
        detail = f": {mark.part.heading.lower()}" if mark.part.key else f" and {len(equals)} more" if equals else ""
        return Spot(
            mark.kind,
            at(mark.point),
            line_from=at(mark.anchor) if mark.anchor else "",
            number=mark.number,
            colour=mark.number and colour_of(mark.number),
            name=score.label + detail,
            figures=f"P {precision}, R {recall}, F1 {f1}",
            address=study.address_of(Behind("f1", score.name, mark.part.key)),
        )

    tried = study.score("order", study.comparison.best)
    drawn = {mark.kind for mark in chart.marks}
    return {
        "recalls": [(x(tick), f"{tick:.1f}") for tick in chart.recalls],
        "precisions": [(y(tick), f"{tick:.1f}") for tick in chart.precisions],
        "contours": [
            (" ".join(map(at, points)), f"{f1:.1f}", y(points[-1][1]) if points[-1][0] == 1 else "")
            for f1, points in chart.contours.items()
        ],
        "ranges": [
            (" ".join(map(at, outline(mark.point, mark.up_to))), mark.number, colour_of(mark.number))
            for mark in chart.marks
            if mark.up_to
        ],
        "range_legend": RANGE_LEGEND,
        "spots": list(map(spot, chart.marks)),
        "tried_at": next((at(mark.point) for mark in chart.marks if tried in mark.scores and not mark.part.key), ""),
        "legend": [(kind, label) for kind, label in LEGEND.items() if kind in drawn],
    }


def colour_of(number: int) -> int:
    return (number - 1) % _COLOURS + 1
