"""A figure as plain shapes, and its SVG for the screen. matplotlib is too slow to load for a page."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

from django.utils.safestring import SafeString

Position = tuple[float, float]  # y grows downwards
TextAnchor = Literal["start", "middle", "end"]


class Stroke(NamedTuple):
    points: Sequence[Position]
    style: str = ""  # a CSS class
    width: float = 0  # without a width it is a polygon


class TextLabel(NamedTuple):
    at: Position  # halfway up the text
    text: str
    style: str = "muted"
    anchor: TextAnchor = "start"


class ShapeGroup(NamedTuple):
    strokes: Sequence[Stroke] = ()
    labels: Sequence[TextLabel] = ()
    title: str = ""  # what its link is called
    address: str = ""  # what a click opens
    attributes: Mapping[str, object] = {}  # any others of its SVG element


@dataclass(frozen=True)
class Drawing:
    title: str  # without one, screen readers skip it
    width: int
    height: int
    groups: Sequence[ShapeGroup]  # from back to front
    has_tooltips: bool = True  # false where a script shows its own

    @property
    def svg(self) -> SafeString:
        role = f'role="group" aria-label="{escape(self.title)}"' if self.title else 'aria-hidden="true"'
        groups = "\n".join(map(self._group_svg, self.groups))
        return SafeString(f'<svg class="drawing" viewBox="0 0 {self.width} {self.height}" {role}>{groups}</svg>')

    def _group_svg(self, group: ShapeGroup) -> str:
        tag, link = ("a", {"href": group.address, "aria-label": group.title}) if group.address else ("g", {})
        attributes = "".join(f' {key}="{escape(str(value))}"' for key, value in {**link, **group.attributes}.items())
        inside = [f"<title>{escape(group.title)}</title>"] if group.address and self.has_tooltips else []
        for points, style, width in group.strokes:
            shape = f'polyline stroke-width="{width:.1f}"' if width else "polygon"
            inside.append(f'<{shape} class="{style}" points="{" ".join(map(coordinates, points))}"/>')
        for (x, y), text, style, anchor in group.labels:
            inside.append(f'<text class="{style}" x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>')
        return f"<{tag}{attributes}>{''.join(inside)}</{tag}>"


def coordinates(position: Position) -> str:
    return f"{position[0]:.1f},{position[1]:.1f}"


def box(left: float, top: float, right: float, bottom: float, style: str = "") -> Stroke:
    return Stroke([(left, top), (right, top), (right, bottom), (left, bottom)], style)


def circle(centre: Position, radius: float, style: str = "") -> Stroke:
    corners = (complex(*centre) + cmath.rect(radius, math.tau * step / 32) for step in range(32))
    return Stroke([(corner.real, corner.imag) for corner in corners], style)
