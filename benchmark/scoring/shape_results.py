"""What the rules give for each shape of cluster and each run, order or vote. Nothing is judged twice."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.measures import Measure, Nil
from benchmark.parts import GROUPS
from benchmark.scoring.clusters import Shape
from benchmark.scoring.combinations import LEARNED, REFERENCES, Kept, best_choice, votes
from benchmark.scoring.counts import Counts, Error
from benchmark.scoring.errors import Increment, Judgement, judge
from benchmark.scoring.scored_links import ScoredLink
from linkers.links import prefer

FIELDS = (*Counts._fields, *Error)
_NOT_YET = -1
_ENTITY = ScoredLink._fields.index("entity")

Order = tuple[int, ...]  # the numbers of runs, the preferred one first
Indexes = NDArray[np.intp]
_increments = lru_cache(maxsize=1 << 14)(Judgement.increments)


class _Judged(NamedTuple):
    judgements: list[Judgement]
    result: int


class _LinkSpan(NamedTuple):
    """All of a link that `prefer` looks at."""

    start: int
    end: int
    entity: bool
    link: int  # its index in the shape


class _Stage(NamedTuple):
    """Part of the way down a preference order."""

    kept: Kept = ()
    admitted: frozenset[_LinkSpan] = frozenset()  # also NILs that gave way, since they still block later NILs


@lru_cache(maxsize=1 << 12)
def _next_stage(admitted: frozenset[_LinkSpan], run: tuple[_LinkSpan, ...]) -> _Stage:
    kept = prefer([list(admitted), run])
    if nils := [span for span in run if not span.entity]:  # some may have given way to the run's own links
        admitted = admitted.union(prefer([list(admitted), nils]))
    return _Stage(tuple(sorted([span.link for span in kept])), admitted.union(kept))


class ShapeResults:
    """A result is what one cluster adds to the counts. Results are numbered, and `table` holds their counts."""

    def __init__(
        self, shapes: Sequence[Shape], runs: int, measure: Measure, nil: Nil, learned: Sequence[Kept] | None = None
    ) -> None:
        """`learned` has, for each shape, the links that the learned combination keeps."""
        self.learned = learned
        self.shapes, self.runs, self._measure, self._nil = shapes, runs, measure, nil
        self._judged: dict[object, _Judged] = {}
        self._results: dict[tuple[Increment, ...], int] = {}
        self._table = np.zeros((0, len(GROUPS), len(FIELDS)), np.int32)
        self._by_run = [_spans_by_run(shape, runs) for shape in shapes]
        self._keys = _numbered(shapes, measure)
        # A state is a shape at a stage. Thousands of orders pass through the same few states.
        self._states = [(shape, _Stage()) for shape in range(len(shapes))]
        self._state_numbers = {state: number for number, state in enumerate(self._states)}
        self._result_of_state = np.array([self.judge(shape, ()).result for shape in range(len(shapes))], np.intp)
        self._next_state = np.full((runs, len(shapes)), _NOT_YET, np.intp)  # runs × states
        self._states_after = lru_cache(maxsize=512)(self._walk)  # orders that are tried in a row begin alike

    @property
    def table(self) -> NDArray[np.int32]:
        """Results × `GROUPS` × `FIELDS`."""
        if (known := len(self._table)) < len(self._results):
            self._table = np.pad(self._table, [(0, len(self._results) - known), (0, 0), (0, 0)])
            for counts, increments in zip(self._table[known:], list(self._results)[known:], strict=True):
                for group, field in increments:
                    counts[group, FIELDS.index(field)] += 1
        return self._table

    @property
    def references(self) -> list[str]:
        """The names of what `kept_by_references` gives."""
        *voted, best = REFERENCES
        return [*voted, *([] if self.learned is None else [LEARNED]), best]

    def of_order(self, order: Order) -> Indexes:
        """The result for each shape."""
        if len(order) == 1:
            return np.array([self.judge(n, self.kept(n, order)).result for n in range(len(self.shapes))], np.intp)
        states = self._states_after(order)  # first, since it can replace `_result_of_state`
        return self._result_of_state.take(states)

    def of_references(self) -> Indexes:
        """Shapes × the references."""
        results = [self.judge(n, kept).result for n in range(len(self.shapes)) for kept in self.kept_by_references(n)]
        return np.array(results, np.intp).reshape(len(self.shapes), -1)

    def kept(self, shape: int, order: Order) -> Kept:
        by_run = self._by_run[shape]
        spans = prefer(by_run[run] for run in order) if len(order) > 1 else by_run[order[0]]  # alone, a run keeps all
        return tuple(sorted([span.link for span in spans]))

    def kept_by_references(self, shape: int) -> list[Kept]:
        phrases, links, run_of = self.shapes[shape]
        best = best_choice(phrases, links, self._measure, lambda kept: self.judge(shape, kept).judgements)
        learned = [] if self.learned is None else [self.learned[shape]]
        return [*votes(links, run_of, self.runs), *learned, best]

    def judge(self, shape: int, kept: Kept) -> _Judged:
        """A judgement's `link` is an index of `kept`."""
        phrases_key, link_keys = self._keys[shape]
        key = phrases_key, *map(link_keys.__getitem__, kept)
        if (judged := self._judged.get(key)) is None:
            phrases, links, _ = self.shapes[shape]
            judgements = judge(phrases, [links[index] for index in kept], self._measure, self._nil)
            added = tuple(sorted(increment for each in judgements for increment in _increments(each)))
            judged = self._judged[key] = _Judged(judgements, self._results.setdefault(added, len(self._results)))
        return judged

    def _walk(self, order: Order) -> Indexes:
        """Each shape's state at the end of the order."""
        if not order:
            return np.arange(len(self.shapes))
        before, run = self._states_after(order[:-1]), order[-1]
        after: Indexes = self._next_state[run].take(before)
        if len(unknown := np.flatnonzero(after == _NOT_YET)):
            after[unknown] = [self._step(state, run) for state in before[unknown].tolist()]
            self._next_state[run, before[unknown]] = after[unknown]
        return after

    def _step(self, state: int, run: int) -> int:
        shape, stage = self._states[state]
        if not (spans := self._by_run[shape][run]):
            return state
        stage = _next_stage(stage.admitted, spans)
        state = self._state_numbers.setdefault((shape, stage), len(self._states))
        if state == len(self._states):
            self._states.append((shape, stage))
            if state == len(self._result_of_state):  # out of room
                self._result_of_state = np.tile(self._result_of_state, 2)
                self._next_state = np.hstack([self._next_state, np.full_like(self._next_state, _NOT_YET)])
            self._result_of_state[state] = self.judge(shape, stage.kept).result
        return state


def _numbered(shapes: Sequence[Shape], measure: Measure) -> list[tuple[int, list[int]]]:
    """A number for each shape's phrases and for each of its links, which is equal where they are judged alike."""
    numbers: defaultdict[object, int] = defaultdict(count().__next__)

    def number(link: ScoredLink) -> int:
        # Whether two links name the same entity matters only to votes, and to measures that count it once.
        entity = link.entity if measure.compares_sets and measure.needs_entity else bool(link.entity)
        return numbers[link[:_ENTITY], entity, link[_ENTITY + 1 :]]

    return [(numbers[tuple(map(number, phrases))], list(map(number, links))) for phrases, links, _ in shapes]


def _spans_by_run(shape: Shape, runs: int) -> list[tuple[_LinkSpan, ...]]:
    by_run: list[list[_LinkSpan]] = [[] for _ in range(runs)]
    for index, (link, run) in enumerate(zip(shape.links, shape.run_of, strict=True)):
        by_run[run].append(_LinkSpan(link.start, link.end, bool(link.entity), index))
    return list(map(tuple, by_run))
