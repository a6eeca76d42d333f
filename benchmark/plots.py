"""The paper's Figure 1: precision against recall, over contours of F1."""

import io
import re
from collections import defaultdict
from html import escape
from itertools import cycle
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmark.measures import Counts
from benchmark.scoring import Report, Score
from benchmark.tables import TYPE_HEADINGS, figure
from linkers.links import EntityType

# The drawing is made in colours for paper. Each maps to its counterpart on a dark page.
_INK, _MUTED, _FAINT = "#1f2422", "#5d6460", "#d5d2c8"
_SYSTEM_COLOURS = {
    "#0072b2": "#62b8f0",
    "#d55e00": "#ff9a55",
    "#00875f": "#4fd3a5",
    "#b0539a": "#e79ad4",
    "#997000": "#e6c34a",
    "#6a5acd": "#aaa0f5",
}
_ON_DARK = {_INK: "#e6e6e0", _MUTED: "#a2aaa6", _FAINT: "#3f4747", **_SYSTEM_COLOURS}
_COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}")  # in a style

Style = dict[str, Any]
_OVERALL: Style = {"marker": "o", "markersize": 9}
_BY_TYPE: dict[EntityType, Style] = {
    EntityType.PERSON: {"marker": "^", "markersize": 8, "markerfacecolor": "none"},
    EntityType.ORGANISATION: {"marker": "s", "markersize": 7, "markerfacecolor": "none"},
}
_ORDER: Style = {"marker": "D", "markersize": 4, "color": _MUTED, "markeredgewidth": 0}
_BEST: Style = {"marker": "o", "markersize": 17, "color": _INK, "markerfacecolor": "none"}

_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tellers",
    "text.parse_math": False,
    "font.size": 10,
    "lines.markeredgewidth": 1.3,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **dict.fromkeys(["text.color", "axes.labelcolor"], _INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], _MUTED),
}
_drawing = Lock()  # matplotlib's settings are global, and the server has threads


def precision_recall_svg(report: Report) -> str:
    """An <svg> element that follows its page's colour scheme. Each point names itself on hover."""
    out = io.StringIO()
    with _drawing, matplotlib.rc_context(_SETTINGS):
        drawing = Figure(figsize=(8.2, 5.3))
        axes = drawing.add_axes((0.07, 0.09, 0.575, 0.89))
        _draw_frame(axes)
        titles = _draw_scores(axes, report)
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        drawing.savefig(out, format="svg", transparent=True, metadata=no_metadata)
    svg = "<svg" + out.getvalue().partition("<svg")[2]
    svg = re.sub(r"<[^>]+>", lambda tag: _COLOUR.sub(_for_both_schemes, tag[0]), svg)
    return re.sub(r'<g id="point-(\d+)">', lambda g: f"{g[0]}<title>{escape(titles[int(g[1])])}</title>", svg)


def _for_both_schemes(colour: re.Match[str]) -> str:
    return f"light-dark({colour[0]}, {_ON_DARK.get(colour[0], colour[0])})"


def _draw_frame(axes: Axes) -> None:
    axes.set(xlim=(0, 1.03), ylim=(0, 1.03), xlabel="Recall", ylabel="Precision")
    axes.spines[["left", "bottom"]].set_bounds(0, 1)
    for f1 in np.arange(1, 10) / 10:
        lowest = f1 / (2 - f1)  # either ratio, where the other is 1
        recall = np.geomspace(lowest, 1, 80)
        axes.plot(recall, f1 * recall / (2 * recall - f1), color=_FAINT, linewidth=0.8, zorder=0)
        axes.text(1.025, lowest, f"F1 {f1}", color=_MUTED, fontsize=8, verticalalignment="center")


def _draw_scores(axes: Axes, report: Report) -> list[str]:
    """The points and their legend. Returns each point's title."""
    titles: list[str] = []

    def point(counts: Counts, name: str, style: Style) -> None:
        if place := _place(counts):
            axes.plot(*place, linestyle="", clip_on=False, gid=f"point-{len(titles)}", **style)
            titles.append(f"{name}\nP {figure(counts.precision)}, R {figure(counts.recall)}, F1 {figure(counts.f1)}")

    best = report.ranked()[0]
    point(best.overall, best.name, _BEST)

    orders: defaultdict[Counts, list[Score]] = defaultdict(list)
    for order in report.orders:
        orders[order.overall].append(order)
    for counts, (first, *equals) in orders.items():
        point(counts, first.name + (f" and {len(equals)} more" if equals else ""), _ORDER)

    legend: list[tuple[str, Style]] = []
    for system, colour in zip(report.singles, cycle(_SYSTEM_COLOURS)):
        for type, style in _BY_TYPE.items():
            counts = system.of_type(type)
            if (start := _place(system.overall)) and (end := _place(counts)):
                axes.plot(*zip(start, end, strict=True), color=colour, linewidth=0.8, linestyle=":", zorder=1)
            point(counts, f"{system.name}: {TYPE_HEADINGS[type].lower()}", style | {"color": colour})
        point(system.overall, system.name, _OVERALL | {"color": colour})
        legend.append((system.name, _OVERALL | {"color": colour}))

    legend += [(f"{TYPE_HEADINGS[type]} only", style | {"color": _MUTED}) for type, style in _BY_TYPE.items()]
    if orders:
        legend.append(("Preference order", _ORDER))
    legend.append(("Highest F1", _BEST))
    handles = [Line2D([], [], linestyle="", **style) for _, style in legend]
    labels = [label for label, _ in legend]
    axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.13, 1), frameon=False, labelspacing=1)
    return titles


def _place(counts: Counts) -> tuple[float, float] | None:
    return None if counts.recall is None or counts.precision is None else (counts.recall, counts.precision)
