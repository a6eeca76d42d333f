"""The dashboard's plot of precision against recall, as a drawing."""

from annotator.results.dashboard import DashboardQuery
from annotator.results.drawing import Drawing, Position, ShapeGroup, Stroke, TextLabel, box, circle, coordinates
from benchmark.chart import LEGEND, RANGE_LEGEND, Chart, Mark, MarkKind, Point, chart_of, outline
from benchmark.tables import DrillDown, figure

_WIDTH, _HEIGHT = 640, 514
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 582, 18, 458  # of the plotted area
_COLOURS = 6  # in dashboard.css
_LINKED_ORDERS = 100  # six systems have 1,950 orders, whose names and addresses would fill a megabyte
_SHAPES = {
    MarkKind.ORDER: Stroke([(0, -3.6), (3.6, 0), (0, 3.6), (-3.6, 0)]),
    MarkKind.BEST: circle((0, 0), 15),
    MarkKind.PERSON: Stroke([(0, -6.5), (6, 4.5), (-6, 4.5)]),
    MarkKind.ORGANISATION: box(-4.5, -4.5, 4.5, 4.5),
    MarkKind.SYSTEM: circle((0, 0), 10),
}
_CROSS = [Stroke([(12 * x, 12 * y), (22 * x, 22 * y)], width=2) for x, y in [(0, 1), (0, -1), (1, 0), (-1, 0)]]


def chart_and_cross(dashboard: DashboardQuery) -> tuple[Chart, str]:
    """The chart, and the coordinates of the cross that shows the order being tried, if it has a mark."""
    chart = chart_of(dashboard.searched.report)
    if dashboard.comparison is not dashboard.searched:  # trying an order moves its cross, and must not move the axes
        chart = chart._replace(marks=chart_of(dashboard.report).marks)
    tried = dashboard.score("order", dashboard.comparison.best)
    marks = (mark for mark in chart.marks if tried in mark.scores and not mark.part.key)
    return chart, next((coordinates(_position(chart, mark.point)) for mark in marks), "")


def figure_of(dashboard: DashboardQuery) -> dict[str, object]:
    chart, tried_at = chart_and_cross(dashboard)
    is_shown = tried_at and dashboard.score("order", dashboard.comparison.best) is not dashboard.comparison.best
    place = {"transform": f"translate({tried_at})"} if is_shown else {"hidden": ""}
    orders = [mark for mark in chart.marks if mark.kind is MarkKind.ORDER]
    orders.sort(key=lambda mark: (not mark.scores[0].is_fair, -(mark.scores[0].overall.f1 or 0)))
    others = [mark for mark in chart.marks if mark.kind is not MarkKind.ORDER]
    groups = [
        _frame(chart),
        _unlinked_orders(chart, orders[_LINKED_ORDERS:]),
        *(_ties(chart, mark) for mark in chart.marks if mark.anchor or mark.up_to),
        ShapeGroup(_CROSS, attributes={"id": "pointer", "class": "tried", **place}),
        *(_mark(dashboard, chart, mark) for mark in orders[:_LINKED_ORDERS] + others),
    ]
    drawn = {mark.kind for mark in chart.marks}
    legend = [(_icon(_SHAPES[kind], kind), label) for kind, label in LEGEND.items() if kind in drawn]
    if any(mark.up_to for mark in chart.marks):
        legend.append((_icon(Stroke([(0, -9), (0, 9)], "range", 1.5), ""), RANGE_LEGEND))
    plot = Drawing("Precision against recall", _WIDTH, _HEIGHT, groups, has_tooltips=False)
    return {"plot": plot, "legend": legend, "tried_at": tried_at, "has_unlinked": len(orders) > _LINKED_ORDERS}


def colour_of(number: int) -> int:
    return (number - 1) % _COLOURS + 1


def _position(chart: Chart, point: Point) -> Position:
    x = _LEFT + (_RIGHT - _LEFT) * (point[0] - chart.recalls[0]) / (1 - chart.recalls[0])
    y = _BOTTOM - (_BOTTOM - _TOP) * (point[1] - chart.precisions[0]) / (1 - chart.precisions[0])
    return x, y


def _frame(chart: Chart) -> ShapeGroup:
    """The axes, and the lines of equal F1."""
    axes: list[list[Position]] = [[(48, _TOP), (48, _BOTTOM)], [(_LEFT, 472), (_RIGHT, 472)]]
    labels = [TextLabel((322, 506), "Recall", "", "middle"), TextLabel((7, 238), "Precision", "vertical", "middle")]
    for tick in chart.recalls:
        x, _ = _position(chart, (tick, 1))
        axes.append([(x, 472), (x, 476)])
        labels.append(TextLabel((x, 486), f"{tick:.1f}", anchor="middle"))
    for tick in chart.precisions:
        _, y = _position(chart, (1, tick))
        axes.append([(48, y), (44, y)])
        labels.append(TextLabel((31, y), f"{tick:.1f}", anchor="middle"))
    strokes = [Stroke(line, "axis", 1) for line in axes]
    for f1, points in chart.contours.items():
        strokes.append(Stroke([_position(chart, point) for point in points], "contour", 1))
        if points[-1][0] == 1:
            labels.append(TextLabel((597, _position(chart, points[-1])[1]), f"F1 {f1:.1f}"))
    return ShapeGroup(strokes, labels, attributes={"aria-hidden": "true"})


def _ties(chart: Chart, mark: Mark) -> ShapeGroup:
    """The line from a type's mark to its system's, and the outline of its range if it has one."""
    lines = {"range": outline(mark.point, mark.up_to)} if mark.up_to else {}
    lines["tie"] = [mark.anchor or mark.point, mark.point]
    strokes = [Stroke([_position(chart, point) for point in points], style, 1) for style, points in lines.items()]
    attributes = {"class": f"colour-{colour_of(mark.number)}", "data-system": str(mark.number)}
    return ShapeGroup(strokes, attributes=attributes)


def _unlinked_orders(chart: Chart, marks: list[Mark]) -> ShapeGroup:
    centres = (_position(chart, mark.point) for mark in marks)
    diamonds = [Stroke([(x + dx, y + dy) for dx, dy in _SHAPES[MarkKind.ORDER].points]) for x, y in centres]
    return ShapeGroup(diamonds, attributes={"class": MarkKind.ORDER, "aria-hidden": "true"})


def _mark(dashboard: DashboardQuery, chart: Chart, mark: Mark) -> ShapeGroup:
    score, *equals = mark.scores
    precision, recall, f1 = map(figure, score.figures(mark.part))
    detail = f": {mark.part.heading.lower()}" if mark.part.key else f" and {len(equals)} more" if equals else ""
    attributes = {"class": mark.kind, "transform": f"translate({coordinates(_position(chart, mark.point))})"}
    if mark.number:
        attributes |= {"class": f"{mark.kind} colour-{colour_of(mark.number)}", "data-system": str(mark.number)}
    if mark.kind is MarkKind.ORDER:
        attributes["tabindex"] = "-1"  # there are many, and the table lists them too
    return ShapeGroup(
        [_SHAPES[mark.kind]],
        [TextLabel((0, 0), str(mark.number), "", "middle")] if mark.kind is MarkKind.SYSTEM else [],
        f"{score.label}{detail}\nP {precision}, R {recall}, F1 {f1}",
        dashboard.address_of(DrillDown("f1", score.name, mark.part.key)),
        attributes,
    )


def _icon(shape: Stroke, style: str) -> Drawing:
    half = 17 if style == MarkKind.BEST else 9
    group = ShapeGroup([shape], attributes={"class": style, "transform": f"translate({half},{half})"})
    return Drawing("", 2 * half, 2 * half, [group])
