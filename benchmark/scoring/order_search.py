"""Finding the best preference order where the runs have too many orders to list.

A fold is the gold without one debate, and the last fold is the whole gold. Each fold is searched by its own F1 alone,
so that cross-validation never sees the debate that it scores. The folds only share the work of counting.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from benchmark.parts import WHOLE
from benchmark.scoring.counts import f1_of, ratios_of
from benchmark.scoring.shape_results import Order
from benchmark.scoring.tally import ScoreTally

_MOST_WORK = 500_000_000  # orders times clusters: several seconds
_LEAST_CLUSTERS = 4_000  # trying an order takes about as long with fewer


@dataclass(frozen=True)
class Search:
    """How the best order was looked for."""

    possible: int  # orders of two or more runs
    tried: int
    distinct: int = 0  # of those tried, how many differ in their counts; 0 if they are all listed
    winners: tuple[Order, ...] = ()  # for each fold; empty if all orders are listed
    is_of_all_runs: bool = True  # or only of the fair ones

    @property
    def is_exhaustive(self) -> bool:
        return self.tried == self.possible

    @property
    def description(self) -> str:
        which = "" if self.is_of_all_runs else " of the systems that can be compared fairly"
        if self.is_exhaustive:
            return f"All {self.possible:,} preference orders{which} were tried."
        return (
            f"There are too many preference orders{which} to try them all, so a local search tried {self.tried:,}. "
            "No adding, dropping, moving or swapping of a system improves the order that it found, "
            "but a better one may exist."
        )


def search_orders(tally: ScoreTally, runs: Sequence[int], *, has_small_clusters: bool) -> Search:
    """Tries every order if that is quick, or else searches locally. Clusters as large as a speech are never quick."""
    trials, lengths = _Trials(tally), range(2, len(runs) + 1)
    possible = sum(math.perm(len(runs), length) for length in lengths)
    if has_small_clusters and possible * max(trials.clusters, _LEAST_CLUSTERS) <= _MOST_WORK:
        winners = trials.best_of(order for length in lengths for order in permutations(runs, length))
    else:
        winners = _local_search(tally, runs, trials)
    orders = tuple(order for _, order in winners)
    return Search(possible, len(trials.tried), len(trials.outcomes), orders, len(runs) == tally.results.runs)


def _local_search(tally: ScoreTally, runs: Sequence[int], trials: "_Trials") -> list[tuple[float, Order]]:
    """From the best pair, all runs by precision and all by F1, make the best single change until none helps."""

    @cache
    def best_near(order: Order) -> list[tuple[float, Order]]:
        near = {other for other in _neighbours(order, runs) if len(other) > 1}
        return trials.best_of(sorted(near, key=lambda other: (len(other), other)))

    def climb(order: Order, fold: int) -> tuple[float, Order]:
        while (best := best_near(order)[fold])[1] != order:
            order = best[1]
        return best

    pairs = trials.best_of(permutations(runs, 2))
    winners = []
    for fold, ratios in enumerate(np.nan_to_num(ratios_of(_by_fold(tally.by_debate(runs, WHOLE))))):
        precisions, _, f1s = ratios.T
        starts = [pairs[fold][1]]
        starts += [tuple(runs[at] for at in np.argsort(-ratio, kind="stable")) for ratio in (precisions, f1s)]
        winners.append(max((climb(start, fold) for start in starts), key=lambda end: (end[0], -len(end[1]))))
    return winners


def _neighbours(order: Order, runs: Sequence[int]) -> Iterator[Order]:
    """The order itself, and with one run dropped, added, moved, or swapped with another."""
    for run in runs:
        rest = tuple(other for other in order if other != run)
        yield rest
        yield from ((*rest[:place], run, *rest[place:]) for place in range(len(rest) + 1))
    for one, other in combinations(runs, 2):
        swapped = {one: other, other: one}
        yield tuple(swapped.get(run, run) for run in order)


def _by_fold(by_debate: NDArray[np.int32]) -> NDArray[np.int_]:
    total = by_debate.sum(axis=0, keepdims=True)
    return np.concatenate([total - by_debate, total])


class _Trials:
    """Scores orders in every fold, and remembers which were tried."""

    def __init__(self, tally: ScoreTally) -> None:
        self._tally = tally
        self._counts = np.zeros((0, 3), np.int32)  # results × TP, FP and FN
        clusters = sorted(
            (debate, shape)
            for debate, (_, its_clusters) in zip(tally.debate_of, tally.speeches, strict=True)
            for shape in its_clusters.shapes
        )
        debates, self._shapes = np.array(clusters, np.intp).T.copy()
        self._debates, self._first_clusters = np.unique(debates, return_index=True)
        self.clusters = len(clusters)
        self.tried: set[Order] = set()
        self.outcomes: set[int] = set()

    def best_of(self, orders: Iterable[Order]) -> list[tuple[float, Order]]:
        """For each fold, the highest F1 and the first order that has it."""
        listed = list(orders)
        highest, winners = np.full(self._tally.debates + 1, -1.0), np.zeros(self._tally.debates + 1, np.intp)
        for number, order in enumerate(listed):
            f1s = np.fmax(f1_of(_by_fold(self._by_debate(order))), 0)  # undefined counts as 0
            is_better = f1s > highest
            highest[is_better], winners[is_better] = f1s[is_better], number
        return [(f1, listed[number]) for f1, number in zip(highest.tolist(), winners.tolist(), strict=True)]

    def _by_debate(self, order: Order) -> NDArray[np.int32]:
        results = self._tally.results.of_order(order).take(self._shapes)
        if len(self._counts) < len(table := self._tally.results.table):
            self._counts = np.vstack([self._counts, table[len(self._counts) :, :, :3].sum(axis=1, dtype=np.int32)])
        by_cluster = self._counts.take(results, axis=0)
        counts = np.zeros((self._tally.debates, 3), np.int32)
        counts[self._debates] = np.add.reduceat(by_cluster, self._first_clusters, dtype=np.int32)
        self.tried.add(order)
        self.outcomes.add(hash(counts.tobytes()))
        return counts
