"""Which of a cluster's claims each combination of runs keeps, as bits: preference orders, votes and the best choice."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.shapes import Shape
from linkers.errors import UserError

MAX_COMBINED_RUNS = 6  # 1,956 orders; one more run would make 13,699

Order = tuple[int, ...]  # the numbers of runs, the preferred one first
_Place = tuple[int, int, bool, int]  # of a link: its start and end, whether it has an entity, and its run


class _Progress(NamedTuple):
    """Part of the way down an order, as bits."""

    admitted: int = 0  # links
    linked: int = 0  # offsets under admitted links that have an entity
    unlinked: int = 0  # offsets under the other admitted links


class Orders:
    """Each run alone and, if `combined`, every order of two, of three, and so on. All are worked out at once."""

    def __init__(self, runs: int, combined: bool) -> None:
        if combined and runs > MAX_COMBINED_RUNS:
            most = MAX_COMBINED_RUNS
            raise UserError(f"{runs} runs have too many preference orders to compare; choose at most {most}.")
        self.runs = runs
        by_length = [list(permutations(range(runs), length)) for length in range(1, (runs if combined else 1) + 1)]
        self.all: list[Order] = [order for orders in by_length for order in orders]
        self._last_runs = [np.array([order[-1] for order in orders]) for orders in by_length]
        self._selections: dict[tuple[_Place, ...], tuple[list[int], NDArray[np.intp]]] = {}

    def selections(self, shape: Shape) -> tuple[list[int], NDArray[np.intp]]:
        """What `linkers.links.prefer` can keep, and for each order the index of what it does. Few orders differ."""
        claims = zip(shape.claims, shape.runs, strict=True)
        places = tuple((claim.start, claim.end, claim.has_entity, run) for claim, run in claims)
        if places not in self._selections:
            self._selections[places] = self._work_out(places)
        return self._selections[places]

    def _work_out(self, places: Sequence[_Place]) -> tuple[list[int], NDArray[np.intp]]:
        by_run: list[list[tuple[int, int, bool]]] = [[] for _ in range(self.runs)]
        for index, (start, end, has_entity, run) in enumerate(places):
            by_run[run].append((1 << index, (1 << end) - (1 << start), has_entity))
        kept = [sum(link for link, _, _ in links) for links in by_run]  # a run alone keeps all its links
        outcome = [np.arange(self.runs)]

        if len(self._last_runs) > 1:
            states, steps = _explore(by_run)
            unlinked = [(link, offsets) for links in by_run for link, offsets, has_entity in links if not has_entity]
            for state in states:
                kept.append(state.admitted & ~sum(link for link, offsets in unlinked if offsets & state.linked))
            reached = steps[0]
            for length, last_runs in enumerate(self._last_runs[1:], 1):
                reached = steps[reached.repeat(self.runs - length), last_runs]
                outcome.append(reached + self.runs)
        numbers: dict[int, int] = {}
        number_of = np.array([numbers.setdefault(links, len(numbers)) for links in kept], np.intp)
        return list(numbers), number_of[np.concatenate(outcome)]


def _explore(by_run: list[list[tuple[int, int, bool]]]) -> tuple[list[_Progress], NDArray[np.intp]]:
    """Every state that asking runs can lead to, and for each state and run the next one."""
    states, numbers, steps = [_Progress()], {(0, 0, 0): 0}, []
    for before in states:
        for links in by_run:
            admitted, linked, unlinked = before
            for link, offsets, has_entity in links:
                if has_entity and not offsets & before.linked:
                    admitted, linked = admitted | link, linked | offsets
                elif not offsets & (before.linked | before.unlinked):
                    admitted, unlinked = admitted | link, unlinked | offsets
            steps.append(numbers.setdefault((admitted, linked, unlinked), len(states)))
            if steps[-1] == len(states):
                states.append(_Progress(admitted, linked, unlinked))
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
