"""The results of all clusters, added up by run or combination, by debate and by part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmark.parts import Part
from benchmark.sampling import NO_DEPARTMENT
from benchmark.scoring.clusters import SpeechClusters
from benchmark.scoring.combinations import Kept
from benchmark.scoring.counts import Counts, worst_and_best
from benchmark.scoring.errors import Judgement
from benchmark.scoring.shape_results import Order, ShapeResults
from linkers.links import LinkedSpeech

_COUNTS = len(Counts._fields)
_MOST_CELLS = 100_000  # of an array that is added up at once


class _Occurrences(NamedTuple):
    """How many clusters of each shape each debate has, as three columns that are sorted by debate."""

    debates: NDArray[np.int64]
    shapes: NDArray[np.int64]
    times: NDArray[np.int32]


class ScoreTally:
    """Its rows are each run alone, then the `orders` and then, if `with_references`, the references."""

    def __init__(
        self,
        speeches: Sequence[tuple[LinkedSpeech, SpeechClusters]],
        results: ShapeResults,
        orders: Sequence[Order] = (),
        with_references: bool = False,
    ) -> None:
        self.speeches, self.results, self.with_references = speeches, results, with_references
        self.orders = [*((run,) for run in range(results.runs)), *orders]
        columns = [*map(results.of_order, self.orders), *([results.of_references()] if with_references else [])]
        self._result_of = np.column_stack(columns or [np.zeros((len(results.shapes), 0), np.intp)])  # shapes × rows
        self._table = results.table
        self.if_same: ScoreTally | None = None  # the same rows, if every open question of identity gets a yes

        debates: dict[tuple[str, str], int] = {}
        self.debate_of = [debates.setdefault(_debate(speech), len(debates)) for speech, _ in speeches]
        self.debates = len(debates)
        self.departments = sorted({department_of(speech) for speech, _ in speeches})
        self._occurrences: dict[str | None, _Occurrences] = {}
        self._by_group: dict[str | None, NDArray[np.float64]] = {}
        self._totals: dict[Part, list[list[int]]] = {}
        self._extremes: dict[Part, list[NDArray[np.int_]]] = {}

    @property
    def outcomes(self) -> list["ScoreTally"]:
        """Itself, and `if_same` if any question of identity is open."""
        return [self, self.if_same] if self.if_same else [self]

    def judgements(self, shape: int, row: int) -> tuple[Kept, list[Judgement]]:
        """The links that a row keeps, and how they fare. A judgement's `link` is an index of the shape's links."""
        if row < len(self.orders):
            kept = self.results.kept(shape, self.orders[row])
        else:
            kept = self.results.kept_by_references(shape)[row - len(self.orders)]
        judged = self.results.judge(shape, kept).judgements
        return kept, [each if each.link is None else each._replace(link=kept[each.link]) for each in judged]

    def totals(self, part: Part) -> list[list[int]]:
        """Rows × `FIELDS`."""
        if part not in self._totals:
            self._totals[part] = self._sum(part.groups, part.department).tolist()
        return self._totals[part]

    def extremes(self, row: int, part: Part) -> list[Counts]:
        """A row's counts at worst and at best."""
        if part not in self._extremes:
            certain = self._sum(part.certain_groups, part.department)[:, :_COUNTS]
            doubtful = self._sum(part.doubtful_groups, part.department)[:, :_COUNTS]
            self._extremes[part] = list(worst_and_best(certain, doubtful))
        return [Counts(*counts[row].tolist()) for counts in self._extremes[part]]

    def by_debate(self, rows: Sequence[int], part: Part) -> NDArray[np.int32]:
        """Debates × rows × the fields of `Counts`."""
        return self._by_debate(rows, part.groups, part.department)

    def extremes_by_debate(self, rows: Sequence[int], part: Part) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """As `by_debate`, at worst and at best."""
        certain = self._by_debate(rows, part.certain_groups, part.department)
        return worst_and_best(certain, self._by_debate(rows, part.doubtful_groups, part.department))

    def _by_debate(self, rows: Sequence[int], groups: list[int], department: str | None) -> NDArray[np.int32]:
        by_result = self._table[:, groups, :_COUNTS].sum(axis=1, dtype=np.int32)
        by_shape = by_result.take(self._result_of[:, rows], axis=0)
        counts = np.zeros((self.debates, len(rows), _COUNTS), np.int32)
        debates, shapes, times = self._occurrences_in(department)
        step = 1 + _MOST_CELLS // (1 + len(rows) * _COUNTS)
        for block in (slice(start, start + step) for start in range(0, len(debates), step)):
            present, firsts = np.unique(debates[block], return_index=True)
            counts[present] += np.add.reduceat(by_shape[shapes[block]] * times[block, None, None], firsts)
        return counts

    def _occurrences_in(self, department: str | None) -> _Occurrences:
        if department not in self._occurrences:
            shapes = len(self.results.shapes)
            pairs = (
                debate * shapes + shape
                for debate, (speech, clusters) in zip(self.debate_of, self.speeches, strict=True)
                if department in (None, department_of(speech))
                for shape in clusters.shapes
            )
            distinct, times = np.unique(np.fromiter(pairs, np.int64), return_counts=True)
            self._occurrences[department] = _Occurrences(distinct // shapes, distinct % shapes, times.astype(np.int32))
        return self._occurrences[department]

    def _sum(self, groups: list[int], department: str | None) -> NDArray[np.int_]:
        if department not in self._by_group:
            self._by_group[department] = self._sum_by_group(department)
        return np.asarray(self._by_group[department][:, groups].sum(axis=1), int)

    def _sum_by_group(self, department: str | None) -> NDArray[np.float64]:
        """Rows × `GROUPS` × `FIELDS`: each result's counts, times the number of clusters that have that result."""
        occurrences = self._occurrences_in(department)
        clusters = np.bincount(occurrences.shapes, occurrences.times, len(self._result_of))
        times = [np.bincount(results, clusters, len(self._table)) for results in self._result_of.T]
        return np.asarray(np.einsum("ro,ogf->rgf", np.array(times, float), self._table.astype(float)))


def _debate(speech: LinkedSpeech) -> tuple[str, str]:
    """In a public benchmark each document is a debate of its own."""
    return speech.debate, "" if speech.debate else speech.scene or speech.id


def department_of(speech: LinkedSpeech) -> str:
    return speech.department or NO_DEPARTMENT
