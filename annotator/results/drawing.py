"""A figure as plain shapes, and its SVG for the screen. matplotlib is too slow to load for a page."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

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
    attributes: Mapping[str, str] = {}  # any others of its SVG element


@dataclass(frozen=True)
class Drawing:
    title: str  # without one, screen readers skip it
    width: int
    height: int
    groups: Sequence[ShapeGroup]  # from back to front
    has_tooltips: bool = True  # false where a script shows its own

    @property
    def svg(self) -> SafeString:
        """ElementTree escapes every text and attribute, so a name from a user's file stays text."""
        role = {"role": "group", "aria-label": self.title} if self.title else {"aria-hidden": "true"}
        root = Element("svg", {"class": "drawing", "viewBox": f"0 0 {self.width} {self.height}", **role})
        for group in self.groups:
            tag, link = ("a", {"href": group.address, "aria-label": group.title}) if group.address else ("g", {})
            parent = SubElement(root, tag, {**link, **group.attributes})
            if group.address and self.has_tooltips:
                SubElement(parent, "title").text = group.title
            for points, style, width in group.strokes:
                shape, line = ("polyline", {"stroke-width": f"{width:.1f}"}) if width else ("polygon", {})
                SubElement(parent, shape, {**line, "class": style, "points": " ".join(map(coordinates, points))})
            for (x, y), text, style, anchor in group.labels:
                attributes = {"class": style, "x": f"{x:.1f}", "y": f"{y:.1f}", "text-anchor": anchor}
                SubElement(parent, "text", attributes).text = text
        return SafeString(tostring(root, encoding="unicode"))


def coordinates(position: Position) -> str:
    return f"{position[0]:.1f},{position[1]:.1f}"


def box(left: float, top: float, right: float, bottom: float, style: str = "") -> Stroke:
    return Stroke([(left, top), (right, top), (right, bottom), (left, bottom)], style)


def circle(centre: Position, radius: float, style: str = "") -> Stroke:
    corners = (complex(*centre) + cmath.rect(radius, math.tau * step / 32) for step in range(32))
    return Stroke([(corner.real, corner.imag) for corner in corners], style)
