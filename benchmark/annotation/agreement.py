"""Agreement between annotators' independent answers. docs/projects.md defines each figure."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from benchmark.annotation.answers import AnswerOutcome
from benchmark.scoring.significance import Floats, bootstrap_interval

LINK_F1 = "Pairwise link F1"
NAMES = ("Observed agreement", "Cohen's kappa", "Krippendorff's alpha", LINK_F1)
# The first columns of a debate's row of counts. From PAIRS on come a seats x seats matrix, with each pair's share in
# the phrases, and a seats x outcomes matrix, with how often each seat chose each outcome.
PHRASES, AGREEING, COINCIDING, LINKS, PAIRED_LINKS, SHARED_LINKS, PAIRS = range(7)


@dataclass(frozen=True, slots=True)
class JudgedPhrase:
    """One phrase, with each annotator's answer."""

    debate: Hashable
    outcomes: Mapping[int, AnswerOutcome | None]  # by seat; None if it did not mark a mention that another seat added
    is_pooled: bool = True


@dataclass(frozen=True)
class AgreementFigure:
    name: str
    n: int  # phrases; for link F1, links
    value: float | None = None
    interval: tuple[float, float] | None = None  # 95%
    observed: float | None = None
    expected: float | None = None  # by chance
    why_undefined: str = ""


def measure_agreement(items: Sequence[JudgedPhrase]) -> list[AgreementFigure]:
    """One figure for each of `NAMES`."""
    counts, seats = _count([item for item in items if len(item.outcomes) > 1])
    total = counts.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        observed, expected = _observed_and_chance(total, seats)
        values = _beyond_chance(observed, expected)
    interval = bootstrap_interval(counts, lambda sums: _beyond_chance(*_observed_and_chance(sums, seats)))

    def figure(at: int, name: str) -> AgreementFigure:
        n = int(total[LINKS if name == LINK_F1 else PHRASES])
        if not n:
            why = "there is nothing of this kind that two annotators have both judged"
            return AgreementFigure(name, n, why_undefined=why)
        found = AgreementFigure(name, n)
        if name in NAMES[1:3]:
            found = replace(found, observed=float(observed[at]), expected=float(expected[at]))
        if np.isnan(values[at]):
            return replace(found, why_undefined="every answer is the same, so chance alone explains it")
        bounds = (float(interval.low[at]), float(interval.high[at])) if interval else None
        return replace(found, value=float(values[at]), interval=bounds)

    return [figure(at, name) for at, name in enumerate(NAMES)]


def _count(items: Sequence[JudgedPhrase]) -> tuple[Floats, int]:
    """Addable counts with a row for each debate, and the number of seats."""
    pooled = [item for item in items if item.is_pooled]
    rows = _numbered(item.debate for item in items)
    seats = _numbered(seat for item in pooled for seat in item.outcomes)
    outcomes = _numbered(outcome for item in pooled for outcome in item.outcomes.values())
    size = max(len(seats), 1)
    choices = PAIRS + size**2
    counts = np.zeros((len(rows), choices + size * len(outcomes)))
    for item in pooled:
        row, judges = counts[rows[item.debate]], len(item.outcomes)
        equal_pairs = sum(count * (count - 1) for count in Counter(item.outcomes.values()).values())
        row[PHRASES] += 1
        row[AGREEING] += equal_pairs / (judges * (judges - 1))
        row[COINCIDING] += equal_pairs / (judges - 1)
        for seat, outcome in item.outcomes.items():
            row[choices + seats[seat] * len(outcomes) + outcomes[outcome]] += 1
        for first, second in combinations(item.outcomes, 2):
            row[PAIRS + seats[first] * size + seats[second]] += 2 / (judges * (judges - 1))
    for item in items:
        row = counts[rows[item.debate]]
        linked = [outcome.entities for outcome in item.outcomes.values() if outcome and outcome.entities]
        row[LINKS] += len(linked)
        row[PAIRED_LINKS] += len(linked) * (len(item.outcomes) - 1)
        row[SHARED_LINKS] += sum(not one.isdisjoint(other) for one, other in combinations(linked, 2))
    return counts, size


def _numbered(things: Iterable[Hashable]) -> dict[Hashable, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}


def _observed_and_chance(sums: Floats, seats: int) -> tuple[Floats, Floats]:
    """Observed and chance agreement for each of `NAMES`. Observed agreement and link F1 have a chance term of 0."""
    pairs = sums[..., PAIRS : PAIRS + seats**2].reshape(*sums.shape[:-1], seats, seats)
    choices = sums[..., PAIRS + seats**2 :].reshape(*sums.shape[:-1], seats, -1)

    # Kappa: chance from each seat's own distribution of outcomes, averaged over pairs of seats (Conger 1980). Pairs
    # are weighted as in the observed agreement, so a seat that left early counts only for the phrases it answered.
    rates = np.nan_to_num(choices / choices.sum(axis=-1, keepdims=True))
    kappa_chance = (pairs * np.einsum("...ak,...bk->...ab", rates, rates)).sum(axis=(-2, -1)) / sums[..., PHRASES]

    # Alpha: chance from drawing two of all the answers, without replacement.
    together = choices.sum(axis=-2)
    answers = together.sum(axis=-1)
    alpha_chance = (together**2 - together).sum(axis=-1) / (answers**2 - answers)

    agreeing = sums[..., AGREEING] / sums[..., PHRASES]
    link_f1 = 2 * sums[..., SHARED_LINKS] / sums[..., PAIRED_LINKS]
    zero = np.zeros_like(agreeing)
    observed = np.stack([agreeing, agreeing, sums[..., COINCIDING] / answers, link_f1], axis=-1)
    return observed, np.stack([zero, kappa_chance, alpha_chance, zero], axis=-1)


def _beyond_chance(observed: Floats, expected: Floats) -> Floats:
    return np.where(np.isclose(expected, 1), np.nan, (observed - expected) / (1 - expected))
