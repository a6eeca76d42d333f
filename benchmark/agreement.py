"""How well annotators agree, before they have talked. docs/agreement.md defines each figure."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from benchmark.answers import Outcome

Array = NDArray[np.float64]

RESAMPLES = 1_000
FEWEST_DEBATES = 5


@dataclass(frozen=True, slots=True)
class Item:
    """One phrase, and what each annotator made of it."""

    debate: Hashable
    outcomes: Mapping[int, Outcome | None]  # by seat; None did not mark a mention that another added
    is_pooled: bool = True


@dataclass(frozen=True)
class Figure:
    name: str
    n: int  # phrases; for link F1, links
    value: float | None = None
    interval: tuple[float, float] | None = None  # 95%
    observed: float | None = None
    expected: float | None = None  # by chance
    why_undefined: str = ""


def measure_agreement(items: Sequence[Item], seed: int = 1) -> list[Figure]:
    """Observed agreement, Cohen's kappa, Krippendorff's alpha and pairwise link F1."""
    items = [item for item in items if len(item.outcomes) > 1]
    counts = _Counts(items)
    weights = _weights(counts.debates, seed)
    phrases, links = int(counts.phrases.sum()), int(counts.links.sum())
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = (weights @ counts.agreeing) / (weights @ counts.phrases)
        return [
            _figure("Observed agreement", phrases, observed),
            _beyond_chance("Cohen's kappa", phrases, observed, _expected_by_seat(counts, weights)),
            _beyond_chance("Krippendorff's alpha", phrases, *_coincidences(counts, weights)),
            _figure("Pairwise link F1", links, 2 * (weights @ counts.shared_links) / (weights @ counts.paired_links)),
        ]


class _Counts:
    """Sums by debate, so that a resample of the debates is a matrix product."""

    def __init__(self, items: Sequence[Item]) -> None:
        rows = {debate: row for row, debate in enumerate(dict.fromkeys(item.debate for item in items))}
        pooled = [item for item in items if item.is_pooled]
        outcomes = dict.fromkeys(outcome for item in pooled for outcome in item.outcomes.values())
        columns = {outcome: column for column, outcome in enumerate(outcomes)}
        self.debates = len(rows)
        self.phrases, self.agreeing, self.coinciding = np.zeros((3, len(rows)))
        self.links, self.paired_links, self.shared_links = np.zeros((3, len(rows)))
        seats = {seat for item in pooled for seat in item.outcomes}
        self.by_seat = {seat: np.zeros((len(rows), len(columns))) for seat in sorted(seats)}

        for item in pooled:
            row, seats_here = rows[item.debate], len(item.outcomes)
            equal_pairs = sum(count * (count - 1) for count in Counter(item.outcomes.values()).values())
            self.phrases[row] += 1
            self.agreeing[row] += equal_pairs / (seats_here * (seats_here - 1))
            self.coinciding[row] += equal_pairs / (seats_here - 1)
            for seat, outcome in item.outcomes.items():
                self.by_seat[seat][row, columns[outcome]] += 1
        for item in items:
            row = rows[item.debate]
            linked = [outcome.entities for outcome in item.outcomes.values() if outcome and outcome.entities]
            self.links[row] += len(linked)
            self.paired_links[row] += len(linked) * (len(item.outcomes) - 1)
            self.shared_links[row] += sum(not one.isdisjoint(other) for one, other in combinations(linked, 2))


def _weights(debates: int, seed: int) -> Array:
    """How often each debate counts: once in the first row, and as drawn in each further row."""
    whole = np.ones((1, debates))
    if debates < FEWEST_DEBATES:
        return whole
    return np.vstack([whole, np.random.default_rng(seed).multinomial(debates, whole[0] / debates, RESAMPLES)])


def _expected_by_seat(counts: _Counts, weights: Array) -> Array:
    """The chance that two annotators agree, each by their own habits; with more, the mean over pairs (Conger 1980)."""
    total: Array | float = 0.0
    with_itself = present = np.zeros(len(weights))
    for by_debate in counts.by_seat.values():
        chosen = weights @ by_debate
        shares = np.nan_to_num(chosen / chosen.sum(axis=1, keepdims=True))
        total = total + shares
        with_itself = with_itself + (shares**2).sum(axis=1)
        present = present + chosen.any(axis=1)
    expected: Array = (np.square(total).sum(axis=-1) - with_itself) / (present * (present - 1))
    return expected


def _coincidences(counts: _Counts, weights: Array) -> tuple[Array, Array]:
    """Krippendorff's observed and expected agreement, for nominal data."""
    chosen = weights @ sum(counts.by_seat.values(), start=np.zeros((counts.debates, 1)))
    values = chosen.sum(axis=1)
    return (weights @ counts.coinciding) / values, (chosen * (chosen - 1)).sum(axis=1) / (values * (values - 1))


def _beyond_chance(name: str, n: int, observed: Array, expected: Array) -> Figure:
    if not n:
        return _figure(name, n, observed)
    one_category = np.isclose(expected, 1)
    values = np.where(one_category, np.nan, (observed - expected) / (1 - expected))
    why = "every answer is the same, so chance alone explains the agreement" if one_category[0] else ""
    value, interval = (None, None) if why else (float(values[0]), _interval(values[1:]))
    return Figure(name, n, value, interval, float(observed[0]), float(expected[0]), why)


def _figure(name: str, n: int, values: Array) -> Figure:
    if not n:
        return Figure(name, n, why_undefined="there is nothing that two annotators have both judged")
    return Figure(name, n, float(values[0]), _interval(values[1:]))


def _interval(resampled: Array) -> tuple[float, float] | None:
    defined = resampled[np.isfinite(resampled)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
