"""A figure as plain shapes. A template draws them for the screen, since matplotlib is too slow for a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Point = tuple[float, float]  # y grows downwards
Anchor = Literal["start", "middle", "end"]
Ink = Literal["ink", "muted", "line", "band", "accent", "other", "clear"]  # explore.css has a colour for each

TEXT_SIZE = 13


class Stroke(NamedTuple):
    points: Sequence[Point]
    ink: Ink
    width: float = 0  # without a width it is a filled polygon

    @property
    def path(self) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.points)


class Label(NamedTuple):
    at: Point  # the middle of its height
    text: str
    ink: Ink = "muted"
    anchor: Anchor = "start"


class Group(NamedTuple):
    strokes: Sequence[Stroke] = ()
    labels: Sequence[Label] = ()
    title: str = ""
    address: str = ""  # what a click opens


@dataclass(frozen=True)
class Drawing:
    title: str
    width: int
    height: int
    groups: Sequence[Group]  # from back to front


def box(left: float, top: float, right: float, bottom: float, ink: Ink) -> Stroke:
    return Stroke([(left, top), (right, top), (right, bottom), (left, bottom)], ink)
