"""TP, FP and FN, the kinds of error, and precision, recall and F1."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TOLERANCE = 0.02  # a ratio that what is unknown could move further than this is given as a range


class PartCounts(NamedTuple):
    """The counts of one type or form. For ratios see `Score.figures`, which allows for unknown types and forms."""

    tp: int
    fp: int
    fn: int
    unjudged: int  # the part of `fp` that overlaps no gold phrase, or waits for a question of identity


class Counts(PartCounts):
    """TP, FP, FN and unjudged links, with their ratios. A ratio of 0/0 is None."""

    __slots__ = ()

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def ratios(self) -> "Ratios":
        return Ratios(self.precision, self.recall, self.f1)

    @property
    def upper_bound(self) -> "Counts":
        """The counts if the annotators were to find every unjudged link right."""
        return Counts(self.tp + self.unjudged, self.fp - self.unjudged, self.fn, 0)


class Ratios(NamedTuple):
    precision: float | None
    recall: float | None
    f1: float | None


class Range(NamedTuple):
    """The least and the most that a ratio can be, given what is not known of some phrases or links."""

    low: float
    high: float


Figure = float | Range | None  # a ratio as it is shown


class Figures(NamedTuple):
    precision: Figure
    recall: Figure
    f1: Figure

    @classmethod
    def between(cls, counted: Ratios, *extremes: Ratios) -> "Figures":
        return cls(*map(_figure, counted, *extremes))


def _figure(counted: float | None, *extremes: float | None) -> Figure:
    defined = [ratio for ratio in extremes if ratio is not None]
    low, high = min(defined, default=0), max(defined, default=0)
    if low == high:
        return counted
    if counted is not None and round(max(counted - low, high - counted), 9) <= TOLERANCE:
        return counted
    return Range(low, high)


def worst_and_best(certain: NDArray[Any], doubtful: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A part's counts with only the doubtful errors, and with only the doubtful TP. `Counts` are on the last axis."""
    is_right = np.array([field == "tp" for field in Counts._fields])
    return certain + doubtful * ~is_right, certain + doubtful * is_right


class Error(StrEnum):
    MISSED = "missed"
    SPURIOUS = "spurious"
    WRONG_ENTITY = "wrong_entity"
    LINKED_NIL = "linked_nil"
    WRONG_SPAN = "wrong_span"


def ratios_of(counts: NDArray[Any]) -> NDArray[np.float64]:
    """`Ratios` in place of the TP, FP and FN on an array's last axis. NaN is undefined."""
    tp, fp, fn = counts[..., 0], counts[..., 1], counts[..., 2]
    with np.errstate(invalid="ignore"):
        return np.stack([tp / (tp + fp), tp / (tp + fn), f1_of(counts)], axis=-1)


def f1_of(counts: NDArray[Any]) -> NDArray[np.float64]:
    twice_tp = 2.0 * counts[..., 0]
    with np.errstate(invalid="ignore"):
        return np.asarray(twice_tp / (twice_tp + counts[..., 1] + counts[..., 2]))


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
