"""The graph on a circle, party by party: arrows for mentions, over grey bands for interruptions.

A whole sitting has hundreds of edges, so only the strongest between the busiest speakers are drawn.
Positions are complex numbers here, since one multiplication then rotates and scales them.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Sequence

from django.urls import reverse

from annotator.explore.graph import Edge, Graph, Node
from annotator.results.drawing import Drawing, Position, ShapeGroup, Stroke, TextAnchor, TextLabel, circle

NODES, ARROWS, BANDS = 16, 30, 20  # at most

_WIDTH, _HEIGHT, _RADIUS = 960, 700, 270
_CENTRE = complex(_WIDTH / 2, 330)
_CLEARANCE = 12  # between a node and the edges' ends
_LONGEST_NAME = 28
_STEPS = 16  # straight pieces in a curve


def draw_graph(graph: Graph) -> Drawing:
    core = graph.core(NODES)
    core_nodes = graph.nodes(core)
    edges = [Edge(core_nodes[source], core_nodes[target], *figures) for source, target, *figures in core.tolist()]
    arrows = sorted((edge for edge in edges if edge.mentions), key=lambda edge: -(edge.mentions + edge.others))[:ARROWS]
    between: Counter[frozenset[Node]] = Counter()
    for edge in edges:
        between[frozenset(edge[:2])] += edge.interruptions
    # A pair with an arrow always gets its band, or it would look as if they never interrupt each other.
    pairs = {*dict(between.most_common(BANDS)), *(frozenset(edge[:2]) for edge in arrows)}
    busier = sorted(edges, key=lambda edge: edge.interruptions)
    bands = {frozenset(edge[:2]): edge for edge in busier if edge.interruptions and frozenset(edge[:2]) in pairs}
    nodes = sorted({node for pair in (*bands, *(edge[:2] for edge in arrows)) for node in pair}, key=_circle_order)
    directions = {
        node: cmath.rect(1, math.tau * (at + 0.5) / len(nodes) - math.pi / 2) for at, node in enumerate(nodes)
    }

    def ends(edge: Edge) -> tuple[complex, complex]:
        return directions[edge.source] * _RADIUS, directions[edge.target] * _RADIUS

    def opens(page: str, edge: Edge) -> str:
        return f"{reverse(page, args=[graph.explorer.run.pk])}?{graph.lines_of(edge).query}"

    groups = []
    for pair, edge in bands.items():
        width = 4 + 14 * between[pair] / max(between.values())
        back = between[pair] - edge.interruptions
        title = f"{_times(edge, 'interrupts', edge.interruptions)}; the other way, {back:,}"
        band = Stroke(_points(_curve(*ends(edge), 0)), "band", width)
        groups.append(ShapeGroup([band], (), title, opens("explore-interruptions", edge)))
    for edge in sorted(arrows, key=_stands_out):
        width = 0.6 + 3.4 * math.sqrt(edge.mentions / max(each.mentions for each in arrows))
        curve = _curve(*ends(edge), 0.035)
        strokes = [Stroke(_points(curve), "clear", 9), *_arrow(curve, "other" if _stands_out(edge) else "muted", width)]
        title = f"{_times(edge, 'mentions', edge.mentions)}, of which {edge.others:,} not in a direct reply"
        groups.append(ShapeGroup(strokes, (), title, opens("explore-mentions", edge)))
    for node in nodes:
        address = "?" + graph.selection.changed("party" if graph.selection.by == "party" else "speaker", node.key).query
        groups.append(_node(node, directions[node], address))
    return Drawing(f"Who mentions whom, by {graph.selection.by}", _WIDTH, _HEIGHT, [*groups, _legend()])


def _circle_order(node: Node) -> tuple[str, str, str]:
    return node.party.casefold(), node.label.casefold(), node.key


def _stands_out(edge: Edge) -> bool:
    return edge.others > edge.replies


def _times(edge: Edge, verb: str, count: int) -> str:
    return f"{edge.source.label} {verb} {edge.target.label} " + ("once" if count == 1 else f"{count:,} times")


def _curve(start: complex, end: complex, swerve: float) -> list[complex]:
    """Bends towards the centre and to the right, so that the edge in the other direction does not overlap it."""
    bend = (start + end) * 0.25 + (end - start) * 1j * swerve * 2
    start, end = (point + (bend - point) / abs(bend - point) * _CLEARANCE for point in (start, end))
    parts = (step / _STEPS for step in range(_STEPS + 1))
    return [(1 - part) ** 2 * start + 2 * part * (1 - part) * bend + part**2 * end for part in parts]


def _arrow(curve: Sequence[complex], style: str, width: float) -> list[Stroke]:
    """The head is halfway along, since edges crowd together near a node."""
    at = len(curve) // 2
    along = (curve[at] - curve[at - 1]) / abs(curve[at] - curve[at - 1]) * (4.5 + width)
    head = [curve[at] + along * corner for corner in (1, -1 + 0.7j, -1 - 0.7j)]
    return [Stroke(_points(curve), style, width), Stroke(_points(head), style)]


def _node(node: Node, direction: complex, address: str) -> ShapeGroup:
    [(x, y)] = _points([direction * (_RADIUS + 16) + 12j * direction.imag**7])
    anchor: TextAnchor = "middle" if abs(direction.real) < 0.1 else "start" if direction.real > 0 else "end"
    name = node.label if len(node.label) <= _LONGEST_NAME else f"{node.label[: _LONGEST_NAME - 1]}…"
    labels = [
        TextLabel((x, y - 8 * bool(node.party)), name, "ink", anchor),
        TextLabel((x, y + 8), node.party, "muted", anchor),
    ]
    return ShapeGroup(
        [circle(_points([direction * _RADIUS])[0], 6, "ink")],
        labels,
        f"{node.label}: show only whom they mention",
        address,
    )


def _legend() -> ShapeGroup:
    y = _HEIGHT - 16
    keys: list[tuple[int, str, int, str]] = [
        (110, "other", 3, "mentions, mostly not in a direct reply"),
        (430, "muted", 2, "mentions, mostly in a direct reply"),
        (720, "band", 12, "interruptions"),
    ]
    return ShapeGroup(
        [Stroke([(x, y), (x + 30, y)], style, width) for x, style, width, _ in keys],
        [TextLabel((x + 38, y), text) for x, _, _, text in keys],
    )


def _points(points: Iterable[complex]) -> list[Position]:
    return [((_CENTRE + point).real, (_CENTRE + point).imag) for point in points]
