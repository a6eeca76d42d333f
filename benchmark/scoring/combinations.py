"""Which of a cluster's claims each combination of runs keeps, as bits: preference orders, votes and the best choice."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.scoring.shapes import Shape

MOST_RUNS_LISTED = 6  # 1,956 orders; one more run would make 13,699, so then only those that a search finds are listed

Order = tuple[int, ...]  # the numbers of runs, the preferred one first
_Place = tuple[int, int, bool, int]  # of a link: its start and end, whether it has an entity, and its run


class Progress(NamedTuple):
    """Part of the way down an order, as bits."""

    admitted: int = 0  # links
    linked: int = 0  # offsets under admitted links that have an entity
    unlinked: int = 0  # offsets under the other admitted links


class Contest:
    """The links of one cluster, as a preference order goes down its runs."""

    def __init__(self, places: Sequence[_Place], runs: int) -> None:
        self._by_run: list[list[tuple[int, int, bool]]] = [[] for _ in range(runs)]
        for index, (start, end, has_entity, run) in enumerate(places):
            self._by_run[run].append((1 << index, (1 << end) - (1 << start), has_entity))
        self._unlinked = [(link, offsets) for run in self._by_run for link, offsets, linked in run if not linked]

    def alone(self, run: int) -> int:
        """A run alone keeps all its links."""
        return sum(link for link, _, _ in self._by_run[run])

    def ask(self, before: Progress, run: int) -> Progress:
        admitted, linked, unlinked = before
        for link, offsets, has_entity in self._by_run[run]:
            if has_entity and not offsets & before.linked:
                admitted, linked = admitted | link, linked | offsets
            elif not offsets & (before.linked | before.unlinked):
                admitted, unlinked = admitted | link, unlinked | offsets
        return Progress(admitted, linked, unlinked)

    def kept(self, progress: Progress) -> int:
        return progress.admitted & ~sum(link for link, offsets in self._unlinked if offsets & progress.linked)


def places_of(shape: Shape) -> tuple[_Place, ...]:
    claims = zip(shape.claims, shape.runs, strict=True)
    return tuple((claim.start, claim.end, claim.has_entity, run) for claim, run in claims)


class Orders:
    """Each run alone, and then the `chosen` orders."""

    def __init__(self, runs: int, chosen: Sequence[Order] = ()) -> None:
        self.runs = runs
        self.all: list[Order] = [*permutations(range(runs), 1), *chosen]
        self._selections: dict[tuple[_Place, ...], tuple[list[int], NDArray[np.intp]]] = {}

    def selections(self, shape: Shape) -> tuple[list[int], NDArray[np.intp]]:
        """What `linkers.links.prefer` can keep, and for each order the index of what it does. Few orders differ."""
        places = places_of(shape)
        if places not in self._selections:
            kept, index_of = self._work_out(Contest(places, self.runs))
            numbers: dict[int, int] = {}
            number_of = np.array([numbers.setdefault(links, len(numbers)) for links in kept], np.intp)
            self._selections[places] = list(numbers), number_of[index_of]
        return self._selections[places]

    def _work_out(self, contest: Contest) -> tuple[list[int], NDArray[np.intp]]:
        kept = [contest.alone(run) for run in range(self.runs)]
        kept += [contest.kept(reduce(contest.ask, order, Progress())) for order in self.all[self.runs :]]
        return kept, np.arange(len(kept))


class EveryOrder(Orders):
    """Each run alone, then every order of two, of three, and so on. All are worked out at once."""

    def __init__(self, runs: int) -> None:
        by_length = [list(permutations(range(runs), length)) for length in range(2, runs + 1)]
        super().__init__(runs, [order for orders in by_length for order in orders])
        self._last_runs = [np.array([order[-1] for order in orders]) for orders in by_length]

    def _work_out(self, contest: Contest) -> tuple[list[int], NDArray[np.intp]]:
        states, steps = _explore(contest, self.runs)
        kept = [*map(contest.alone, range(self.runs)), *map(contest.kept, states)]
        outcome, reached = [np.arange(self.runs)], steps[0]
        for length, last_runs in enumerate(self._last_runs, 1):
            reached = steps[reached.repeat(self.runs - length), last_runs]
            outcome.append(reached + self.runs)
        return kept, np.concatenate(outcome)


def _explore(contest: Contest, runs: int) -> tuple[list[Progress], NDArray[np.intp]]:
    """Every state that asking runs can lead to, and for each state and run the next one."""
    states, numbers, steps = [Progress()], {Progress(): 0}, []
    for before in states:
        for run in range(runs):
            after = contest.ask(before, run)
            steps.append(numbers.setdefault(after, len(states)))
            if steps[-1] == len(states):
                states.append(after)
    return states, np.array(steps, np.intp).reshape(len(states), -1)


def votes(shape: Shape, runs: int) -> tuple[int, int]:
    """What a plurality keeps, and what a majority keeps.

    A link has the vote of each run that overlaps it with the same entity. The links with the most votes go first, and
    of equals the earlier run's. One that overlaps a kept link is dropped.
    """
    offsets = [0 if claim.abstains else (1 << claim.end) - (1 << claim.start) for claim in shape.claims]
    backed: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
    for claim, run, covered in zip(shape.claims, shape.runs, offsets, strict=True):
        backed[claim.entity][run] |= covered
    ballots = [
        (not claim.has_entity, -sum(1 for other in backed[claim.entity].values() if other & covered), run, index)
        for index, (claim, run, covered) in enumerate(zip(shape.claims, shape.runs, offsets, strict=True))
    ]
    plurality = majority = taken = taken_by_majority = 0
    for _, against, _, index in sorted(ballots):
        if not offsets[index] & taken:
            plurality, taken = plurality | 1 << index, taken | offsets[index]
        if -2 * against > runs and not offsets[index] & taken_by_majority:
            majority, taken_by_majority = majority | 1 << index, taken_by_majority | offsets[index]
    return plurality, majority
