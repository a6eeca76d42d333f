"""A drawing for print, as SVG or PDF."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from annotator.results.drawing import Drawing
from benchmark.plots import print_figure

_INKS = {
    "ink": "#1f2422",
    "muted": "#5d6460",
    "line": "#dedad0",
    "band": "#d9d6cc",
    "accent": "#1f5c4d",
    "other": "#c45500",
    "clear": "none",
}
_TEXT_SIZE = 13  # as in explore.css
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_NO_CONTROLS = dict.fromkeys(range(32), " ")  # matplotlib would copy them into an SVG, where XML forbids them
_POINTS = 0.55  # for each unit of a drawing, which makes it as wide as a page's text


def print_drawing(drawing: Drawing, credit: str, format: str) -> bytes:
    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        for group in drawing.groups:
            for points, style, width in group.strokes:
                is_filled = not width
                axes.add_artist(
                    Polygon(points, closed=is_filled, fill=is_filled, color=_INKS[style], lw=width * _POINTS)
                )
            for at, text, style, anchor in group.labels:
                text = text.translate(_NO_CONTROLS)
                axes.text(*at, text, color=_INKS[style], size=_TEXT_SIZE * _POINTS, ha=_ALIGNMENTS[anchor], va="center")
        caption = "\n".join(textwrap.fill(text.translate(_NO_CONTROLS), 140) for text in (drawing.title, credit))
        axes.text(0, drawing.height + _TEXT_SIZE, caption, color=_INKS["muted"], size=6, va="top")

    return print_figure(draw, (drawing.width * _POINTS / 72, drawing.height * _POINTS / 72), format)
