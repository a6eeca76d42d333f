"""A timeline as two rows of bars: the counts, and the same per million words."""

import math
from dataclasses import replace

from annotator.explore.columns import Column
from annotator.explore.counts import timeline
from annotator.explore.explorer import Explorer
from annotator.explore.selection import Selection
from annotator.results.drawing import Drawing, ShapeGroup, Stroke, TextLabel, box
from linkers.wording import counted

_WIDTH, _HEIGHT, _LEFT, _RIGHT = 960, 310, 60, 920
_TALLEST, _WIDEST = 100, 48  # of a bar
_FLOORS = 130, 280
_LABEL_ROOM = 90


def draw_timeline(explorer: Explorer, selection: Selection, rows: Column) -> Drawing:
    tallies = timeline(explorer, selection, rows)
    name = f"members of {selection.about}" if selection.about else "any entity"
    if selection.entity:
        name = explorer.entity(selection.entity).label
    unit = "questions" if selection.only == "questions" else "mentions"
    title = f"Questions addressed to {name}" if selection.only == "questions" else f"Mentions of {name}"
    if not tallies:
        return Drawing(
            title, _WIDTH, 40, [ShapeGroup(labels=[TextLabel((0, 20), "Nothing was said in this selection.")])]
        )
    step = (_RIGHT - _LEFT) / (tallies[-1].value.place + 1)
    half = max(min(step * 0.4, _WIDEST / 2), 1)
    tops = _round_up(max(each.count for each in tallies)), _round_up(max(each.per_million or 0 for each in tallies))
    groups = list(map(_frame, (unit.capitalize(), "Per million words"), _FLOORS, tops))
    labelled = -math.inf
    for tally in tallies:
        period, rate = tally.value, tally.per_million or 0
        middle = _LEFT + step * (period.place + 0.5)
        reach = max(half, min(step / 2, _WIDEST))
        strokes = [box(middle - reach, _FLOORS[0] - _TALLEST, middle + reach, _FLOORS[1], "clear")]
        for value, floor, top in zip((tally.count, rate), _FLOORS, tops, strict=True):
            # The foot tells a period without mentions from one without debates.
            strokes.append(box(middle - half, floor, middle + half, floor + 3, "muted"))
            strokes.append(box(middle - half, floor - _TALLEST * value / top, middle + half, floor, "accent"))
        labels = []
        if middle - labelled >= _LABEL_ROOM:
            labels, labelled = [TextLabel((middle, _FLOORS[1] + 18), period.name, anchor="middle")], middle
        figures = f"{period.name}: {tally.count:,} in {counted(tally.words, 'word')}, or {rate:,.0f} per million"
        address = "?" + replace(selection, start=period.start, end=period.end).query
        groups.append(ShapeGroup(strokes, labels, figures, address))
    return Drawing(title, _WIDTH, _HEIGHT, groups)


def _frame(heading: str, floor: int, top: int) -> ShapeGroup:
    levels = {floor - _TALLEST * half // 2: top * half // 2 for half in range(3)}
    return ShapeGroup(
        [Stroke([(_LEFT, y), (_RIGHT, y)], "line", 1) for y in levels],
        [
            TextLabel((_LEFT, floor - _TALLEST - 16), heading, "ink"),
            *(TextLabel((_LEFT - 8, y), f"{value:,}", anchor="end") for y, value in levels.items()),
        ],
    )


def _round_up(value: float) -> int:
    """To a round number with a round half."""
    step = 2 * 10 ** max(int(math.log10(max(value, 1) / 1.5)), 0)
    return int(max(math.ceil(value / step), 1) * step)
