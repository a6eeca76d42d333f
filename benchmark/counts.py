"""What scoring counts, and the ratios that are derived last."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Counts(NamedTuple):
    """Counts add up over debates and types. Ratios come last, and 0/0 is None."""

    tp: int
    fp: int
    fn: int
    unjudged: int  # the part of `fp` that overlaps no gold phrase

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
        """If the annotators were to find every unjudged link right."""
        return Counts(self.tp + self.unjudged, self.fp - self.unjudged, self.fn, 0)


class Ratios(NamedTuple):
    precision: float | None
    recall: float | None
    f1: float | None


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
