"""The results of all clusters, added up by run or combination, by debate and by part."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchmark.parts import Part
from benchmark.sampling import NO_DEPARTMENT
from benchmark.scoring.clusters import Cluster
from benchmark.scoring.combinations import Kept
from benchmark.scoring.counts import Counts, worst_and_best
from benchmark.scoring.errors import Judgement
from benchmark.scoring.shape_results import Order, ShapeResults
from linkers.links import LinkedSpeech

_COUNTS = len(Counts._fields)


class ScoreTally:
    """Its rows are each run alone, then the `orders` and then, if `with_references`, the references."""

    def __init__(
        self,
        speeches: Sequence[tuple[LinkedSpeech, list[Cluster]]],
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
        shapes: defaultdict[tuple[int, str], list[int]] = defaultdict(list)  # by debate and department
        self.debate_of = [debates.setdefault(_debate(speech), len(debates)) for speech, _ in speeches]
        for debate, (speech, clusters) in zip(self.debate_of, speeches, strict=True):
            shapes[debate, department_of(speech)] += [cluster.shape for cluster in clusters]
        self._shapes = {key: np.array(numbers, np.intp) for key, numbers in shapes.items()}
        self.debates = len(debates)
        self.departments = sorted({department for _, department in shapes})
        self._by_group: dict[str | None, NDArray[np.float64]] = {}
        self._totals: dict[Part, list[list[int]]] = {}
        self._extremes: dict[Part, list[NDArray[np.int_]]] = {}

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

    def _by_debate(self, rows: Sequence[int], groups: list[int], only_department: str | None) -> NDArray[np.int32]:
        by_result = self._table[:, groups, :_COUNTS].sum(axis=1, dtype=np.int32)
        by_shape = by_result.take(self._result_of[:, rows], axis=0)
        counts = np.zeros((self.debates, len(rows), _COUNTS), np.int32)
        for (debate, department), shapes in self._shapes.items():
            if only_department in (None, department):
                counts[debate] += by_shape[shapes].sum(axis=0, dtype=np.int32)
        return counts

    def _sum(self, groups: list[int], department: str | None) -> NDArray[np.int_]:
        if department not in self._by_group:
            self._by_group[department] = self._sum_by_group(department)
        return np.asarray(self._by_group[department][:, groups].sum(axis=1), int)

    def _sum_by_group(self, department: str | None) -> NDArray[np.float64]:
        """Rows × `GROUPS` × `FIELDS`: each result's counts, times the number of clusters that have that result."""
        chosen = [shapes for (_, its), shapes in self._shapes.items() if department in (None, its)]
        shapes, clusters = np.unique(np.concatenate(chosen), return_counts=True)
        times = [np.bincount(results, clusters, len(self._table)) for results in self._result_of[shapes].T]
        return np.asarray(np.einsum("ro,ogf->rgf", np.array(times, float), self._table.astype(float)))


def _debate(speech: LinkedSpeech) -> tuple[str, str]:
    """In a public benchmark each document is a debate of its own."""
    return speech.debate, "" if speech.debate else speech.scene or speech.id


def department_of(speech: LinkedSpeech) -> str:
    return speech.department or NO_DEPARTMENT
