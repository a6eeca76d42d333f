"""Confidence intervals, significance tests between systems, and cross-validation of the best combination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from benchmark.parts import WHOLE, Part
from benchmark.scoring.counts import Counts, Range, Ratios, f1_of, ratios_of
from benchmark.scoring.report import Report, Score
from benchmark.scoring.significance import (
    ALPHA,
    MIN_DEBATES,
    PERMUTATIONS,
    SEED,
    bootstrap_interval,
    holm,
    permutation_test,
)
from linkers.wording import counted

Bounds = tuple[float, float]
_TRIALS_PER_COMPARISON = 100  # so that a corrected p can go as low as 0.01
_MOST_TRIALS = 1_000_000
_MOST_COMPARISONS = 2**53  # the largest whole number that any reader of JSON holds


@dataclass(frozen=True)
class Difference:
    """`one`'s F1 minus `other`'s (`gain`), with its significance test. With too few debates it has no p."""

    one: Score
    other: Score
    debates: int
    comparisons: int  # that `corrected_p` allows for
    p: float | None
    corrected_p: float | None

    @property
    def gain(self) -> float:
        return (self.one.overall.f1 or 0) - (self.other.overall.f1 or 0)

    @property
    def is_known(self) -> bool:
        return self.one.is_judged and self.other.is_judged

    @property
    def is_significant(self) -> bool | None:
        """None if the debates are so few, or the comparisons so many, that no difference at all could be."""
        lowest_p = max(2 * 0.5**self.debates, 1 / _MOST_TRIALS)
        if not (self.one.is_fair and self.other.is_fair):
            return None
        if self.corrected_p is None or lowest_p * self.comparisons >= ALPHA:
            return None
        return self.corrected_p < ALPHA

    @property
    def verdict(self) -> str:
        """The result of the test, or why there is none, as a sentence."""
        debates = counted(self.debates, "debate")
        if not self.is_known:
            return "The two cannot be compared until the open questions of identity are answered."
        if not (self.one.is_fair and self.other.is_fair):
            return "No significance is claimed: one of the two learned from this text, or may have."
        if self.corrected_p is None:
            return f"Too few debates to claim significance: the test rests on {debates}, and needs {MIN_DEBATES}."
        if _are_too_many(self.comparisons):
            return "No significance is claimed: these systems have too many preference orders for a test to allow for."
        if self.is_significant is None:
            return (
                f"Too few debates to claim significance: {debates} cannot tell {self.comparisons:,} comparisons apart."
            )
        corrected = f", corrected for {self.comparisons:,} comparisons" if self.comparisons > 1 else ""
        p = "p < 0.001" if self.corrected_p < 0.001 else f"p = {self.corrected_p:.3f}"
        return f"The difference is {'' if self.is_significant else 'not '}significant ({p}{corrected})."


def _are_too_many(comparisons: int) -> bool:
    return comparisons / _MOST_TRIALS >= ALPHA


class Comparison:
    """Takes a `Report` and gives its intervals and tests, each computed on first use. A notebook shows it as tables."""

    def __init__(self, report: Report, seed: int = SEED) -> None:
        self.report, self.seed = report, seed
        self._rows = sorted(report.scores + report.references, key=lambda score: score.row)
        self._intervals: dict[Part, list[dict[str, Bounds]]] = {}

    def _repr_html_(self) -> str:
        from benchmark.score_tables import summary_html  # which imports this module

        return summary_html(self.report, self)

    @cached_property
    def best(self) -> Score:
        """The run or preference order with the highest F1."""
        return self.report.ranked()[0]

    @cached_property
    def lead(self) -> Difference | None:
        """The best over the best single system or, if it is that system, over the next one."""
        rivals = [score for score in self.report.ranked() if len(score.runs) == 1 and score is not self.best]
        rivals = [score for score in rivals if score.is_fair]
        return self.difference(self.best, rivals[0]) if rivals else None

    @property
    def unranked_rivals(self) -> list[Score]:
        """The single systems that wait for questions of identity, and could turn out better than the `lead`'s rival."""
        least = (self.lead.other.overall.f1 or 0) if self.lead else 0
        ranges = ((score, score.figures().f1) for score in self.report.singles)
        return [score for score, f1 in ranges if isinstance(f1, Range) and f1.high > least]

    @cached_property
    def pairs(self) -> list[Difference]:
        """Every two fair single systems or named orders, as one family of tests."""
        pairs = list(combinations([score for score in self.report.named if score.is_fair], 2))
        return self._test(pairs, len(pairs)) if pairs else []

    @cached_property
    def held_out_choices(self) -> list[Score]:
        """For each debate, the system or order that does best on all the others. Empty if there is no such choice."""
        counts = self._by_debate[:, : len(self.report.scores)]
        if len(counts) < 2 or not self.best.is_fair or not (search := self.report.search):
            return []
        f1s = np.nan_to_num(f1_of(counts.sum(axis=0) - counts))
        f1s[:, [score.row for score in self.report.scores if not score.is_fair]] = -1
        if search.winners:  # only this fold's winner was found without seeing the held-out debate
            row_of = {order: row for row, order in enumerate(self.report.tally.orders)}
            for debate, winner in enumerate(search.winners[:-1]):
                f1s[debate, [order.row for order in self.report.orders if order.row != row_of[winner]]] = -1
        return [self._rows[row] for row in f1s.argmax(axis=1)]

    @cached_property
    def cross_validated(self) -> Counts | None:
        rows = [score.row for score in self.held_out_choices]
        return Counts(*self._by_debate[range(len(rows)), rows].sum(axis=0).tolist()) if rows else None

    def difference(self, one: Score, other: Score) -> Difference:
        """Tests `one` against `other`, and returns their `Difference`.

        A search picks from among all the orders that differ, so each of those counts as a comparison.
        The learned combination was not picked on the debates that score it, so against a system only the systems count.
        """
        if self.report.learned in (one, other) and len(one.runs + other.runs) == 1:
            return self._test([(one, other)], len(self.report.runs))[0]
        for pair in self.pairs if {one, other} <= set(self.report.named) else ():
            if {pair.one, pair.other} == {one, other}:
                return replace(pair, one=one, other=other)
        return self._test([(one, other)], max(self._distinct_orders, 1))[0]

    @cached_property
    def _distinct_orders(self) -> int:
        """A local search could have ended at any order, so there they all count."""
        search = self.report.search
        if search and search.winners:
            return search.distinct if search.is_exhaustive else min(search.possible, _MOST_COMPARISONS)
        return len({self._by_debate[:, order.row].tobytes() for order in self.report.orders})

    def gain_interval(self, difference: Difference) -> Bounds | None:
        if not difference.is_known:
            return None
        counts = self._by_debate[:, [difference.one.row, difference.other.row]]
        interval = bootstrap_interval(counts, lambda sums: f1_of(sums[:, 0]) - f1_of(sums[:, 1]), self.seed)
        return None if not interval or np.isnan(interval.low) else (float(interval.low), float(interval.high))

    def intervals(self, score: Score, part: Part = WHOLE) -> dict[str, Bounds]:
        """A score's 95% intervals as (low, high), under "precision", "recall" and "f1".

        A ratio has none if there are too few debates, or if it is only known as a range.
        """
        if part not in self._intervals:
            counts = self._by_debate if part == WHOLE else self.report.by_debate(self._rows, part)
            interval = bootstrap_interval(counts[..., :3], ratios_of, self.seed)
            bounds = np.stack(interval, axis=-1) if interval else np.full((len(self._rows), 3, 2), np.nan)
            self._intervals[part] = [
                {ratio: (low, high) for ratio, (low, high) in zip(Ratios._fields, row, strict=True) if low <= high}
                for row in bounds.tolist()
            ]
        intervals, figures = self._intervals[part][score.row], score.figures(part)
        return {ratio: bounds for ratio, bounds in intervals.items() if not isinstance(getattr(figures, ratio), Range)}

    @cached_property
    def _by_debate(self) -> NDArray[np.int32]:
        return self.report.by_debate(self._rows)

    def _test(self, pairs: Sequence[tuple[Score, Score]], comparisons: int) -> list[Difference]:
        ones, others = (self._by_debate[:, [score.row for score in side]] for side in zip(*pairs, strict=True))
        wanted = 0 if _are_too_many(comparisons) else _TRIALS_PER_COMPARISON * comparisons
        trials = min(max(PERMUTATIONS, wanted), _MOST_TRIALS)
        debates = int((ones + others).any(axis=(1, 2)).sum())
        tested = permutation_test(ones, others, f1_of, trials, self.seed)
        if tested is None:
            return [Difference(*pair, debates, comparisons, None, None) for pair in pairs]
        ps = tested.tolist()
        return [
            Difference(*pair, debates, comparisons, p, corrected)
            for pair, p, corrected in zip(pairs, ps, holm(ps, comparisons), strict=True)
        ]
