"""Figure 1 for print, as SVG or PDF. It reads in black and white too."""

import io
from collections.abc import Callable
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D

from benchmark.chart import LEGEND, RANGE_LEGEND, Chart, MarkKind, outline

_INK, _MUTED, _FAINT = "#1f2422", "#5d6460", "#cfccc2"
_COLOURS = ("#0072b2", "#c45500", "#00805a", "#b0539a", "#8f6900", "#6a5acd")
_STYLES: dict[MarkKind, dict[str, Any]] = {
    MarkKind.ORDER: {"marker": "D", "markersize": 2.6, "markeredgewidth": 0, "alpha": 0.6},
    MarkKind.BEST: {"marker": "o", "markersize": 16, "markerfacecolor": "none", "markeredgecolor": _INK},
    MarkKind.PERSON: {"marker": "^", "markersize": 6, "markerfacecolor": "white"},
    MarkKind.ORGANISATION: {"marker": "s", "markersize": 5.2, "markerfacecolor": "white"},
    MarkKind.SYSTEM: {"marker": "o", "markersize": 10},
}
_SETTINGS: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tellers",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "text.parse_math": False,
    "font.size": 8,
    "lines.markeredgewidth": 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], _INK),
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}  # so that the same scores give the same bytes
_drawing = Lock()  # matplotlib's settings are global, and the server has threads


def print_figure(draw: Callable[[Figure], None], inches: tuple[float, float], format: str) -> bytes:
    """The file that `draw` fills, with the fonts and settings that all printed figures share."""
    out = io.BytesIO()
    with _drawing, matplotlib.rc_context(_SETTINGS):
        figure = Figure(figsize=inches)
        draw(figure)
        figure.savefig(out, format=format, bbox_inches="tight", metadata=_NO_DATE[format])
    return out.getvalue()


def print_chart(chart: Chart, format: str) -> bytes:
    """Draws a chart from `chart.chart_of`, and returns the file's bytes. `format` is "svg" or "pdf"."""

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        _draw_frame(axes, chart)
        _draw_marks(axes, chart)

    return print_figure(draw, (4.2, 3.8), format)


def _draw_frame(axes: Axes, chart: Chart) -> None:
    axes.set(xticks=chart.recalls, yticks=chart.precisions, xlabel="Recall", ylabel="Precision")
    axes.set(xlim=(chart.recalls[0], 1), ylim=(chart.precisions[0], 1))
    axes.spines[["left", "bottom"]].set_position(("outward", 8))
    for f1, points in chart.contours.items():
        axes.plot(*zip(*points, strict=True), color=_FAINT, linewidth=0.6, zorder=0)
        if points[-1][0] == 1:
            axes.annotate(f"F1 {f1}", points[-1], (7, 0), textcoords="offset points", color=_MUTED, size=7, va="center")


def _draw_marks(axes: Axes, chart: Chart) -> None:
    legend: list[tuple[str, tuple[Line2D, ...]]] = []
    for mark in chart.marks:
        colour = _COLOURS[(mark.number - 1) % len(_COLOURS)] if mark.number else _MUTED
        if mark.anchor:
            axes.plot(*zip(mark.anchor, mark.point, strict=True), ":", color=colour, linewidth=0.7, zorder=1)
        if mark.up_to:
            corners = zip(*outline(mark.point, mark.up_to), strict=True)
            axes.plot(*corners, color=colour, linewidth=0.9, clip_on=False, zorder=1)
        lines = axes.plot(*mark.point, linestyle="", clip_on=False, color=colour, **_STYLES[mark.kind])
        if mark.kind is MarkKind.SYSTEM:
            with matplotlib.rc_context({"text.parse_math": True}):
                digits: dict[str, Any] = {"marker": f"${mark.number}$", "markersize": 5, "markeredgewidth": 0.3}
                lines += axes.plot(*mark.point, linestyle="", clip_on=False, color="white", **digits)
            legend.append((mark.scores[0].label, tuple(lines)))
    drawn = {mark.kind for mark in chart.marks}
    legend += [
        (label, (Line2D([], [], linestyle="", color=_MUTED, **_STYLES[kind]),))
        for kind, label in LEGEND.items()
        if kind in drawn
    ]
    if any(mark.up_to for mark in chart.marks):
        legend.append((RANGE_LEGEND, (Line2D([], [], color=_MUTED, linewidth=0.9),)))
    axes.legend(
        [handles for _, handles in legend],
        [label for label, _ in legend],
        handler_map={tuple: HandlerTuple()},
        loc="upper left",
        bbox_to_anchor=(1.16, 1),
        frameon=False,
        labelspacing=1.1,
    )
