"""The counts of every run and combination, from scoring each shape of cluster once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benchmark.measures import Measure, Nil
from benchmark.parts import GROUPS, NO_DEPARTMENT, Part
from benchmark.scoring.clusters import Cluster
from benchmark.scoring.combinations import Orders, votes
from benchmark.scoring.counts import Counts, Error, worst_and_best
from benchmark.scoring.errors import Judgement, judge
from benchmark.scoring.shapes import Shape, Target, bits
from linkers.links import LinkedSpeech

REFERENCES = ("plurality vote", "majority vote", "best choice per phrase")
FIELDS = (*Counts._fields, *Error)
_FIELD = {field: number for number, field in enumerate(FIELDS)}

Event = tuple[int, int]  # one more of a field, in a group


def events(finding: Judgement, targets: Sequence[Target]) -> list[Event]:
    """What a finding adds. TP and FN go by the phrase's group, FP by the link's, and an error by the first of those."""
    added = []
    if finding.target is not None:
        added.append((targets[finding.target].group, _FIELD["fn" if finding.error else "tp"]))
    if finding.claim is not None:
        group = finding.claim_group
        added += [(group, _FIELD["fp"])] + [(group, _FIELD["unjudged"])] * finding.unjudged
    if finding.error:
        added.append((added[0][0], _FIELD[finding.error]))
    return added


class Tally:
    """Its rows are `orders.all` and then, if `with_references`, the `REFERENCES`."""

    def __init__(
        self,
        speeches: Sequence[tuple[LinkedSpeech, list[Cluster]]],
        shapes: Sequence[Shape],
        orders: Orders,
        measure: Measure,
        nil: Nil,
        with_references: bool,
    ) -> None:
        self.speeches, self.shapes = speeches, shapes
        self.orders, self._measure, self._nil = orders, measure, nil
        self.with_references = with_references
        self._outcomes: dict[tuple[Event, ...], int] = {}
        self._judged: dict[object, tuple[list[Judgement], int]] = {}
        self._outcome_of = np.empty((len(shapes), len(orders.all) + len(REFERENCES) * with_references), np.intp)
        for shape, row in zip(shapes, self._outcome_of, strict=True):
            selections, selection_of = orders.selections(shape)
            outcomes = [self._judge(shape, selection)[1] for selection in selections + self._references(shape)]
            row[: len(orders.all)] = np.array(outcomes)[selection_of]
            row[len(orders.all) :] = outcomes[len(selections) :]
        self._table = np.zeros((len(self._outcomes), len(GROUPS), len(FIELDS)))
        for outcome, added in zip(self._table, self._outcomes, strict=True):
            for event in added:
                outcome[event] += 1

        debates: dict[tuple[str, str], int] = {}
        blocks: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        self.debate_of = [debates.setdefault(_debate(speech), len(debates)) for speech, _ in speeches]
        for debate, (speech, clusters) in zip(self.debate_of, speeches, strict=True):
            blocks[debate, department_of(speech)] += [cluster.shape for cluster in clusters]
        self._blocks = {block: np.array(numbers, np.intp) for block, numbers in blocks.items()}
        self.debates = len(debates)
        self.departments = sorted({department for _, department in blocks})
        self._by_group: dict[str | None, NDArray[np.float64]] = {}
        self._totals: dict[Part, list[list[int]]] = {}
        self._extremes: dict[Part, list[NDArray[np.int_]]] = {}

    def by_debate(self, rows: Sequence[int], part: Part) -> NDArray[np.int32]:
        """Debates × rows × the fields of `Counts`."""
        return self._by_debate(rows, part.groups, part.department)

    def extremes_by_debate(self, rows: Sequence[int], part: Part) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """As `by_debate`, at worst and at best."""
        certain = self._by_debate(rows, part.certain_groups, part.department)
        return worst_and_best(certain, self._by_debate(rows, part.doubtful_groups, part.department))

    def _by_debate(self, rows: Sequence[int], groups: list[int], only_department: str | None) -> NDArray[np.int32]:
        table = self._table[:, groups, : len(Counts._fields)].sum(axis=1).astype(np.int32)
        counts_of = table.take(self._outcome_of[:, rows], axis=0)
        counts = np.zeros((self.debates, len(rows), len(Counts._fields)), np.int32)
        for (debate, department), shapes in self._blocks.items():
            if only_department in (None, department):
                counts[debate] += counts_of[shapes].sum(axis=0, dtype=np.int32)
        return counts

    def findings(self, shape: Shape, row: int) -> tuple[list[int], list[Judgement]]:
        """The claims that a row keeps, and how they fare. A finding's claim is an index into those kept."""
        if row < len(self.orders.all):
            selections, selection_of = self.orders.selections(shape)
            selection = selections[selection_of[row]]
        else:
            selection = self._references(shape)[row - len(self.orders.all)]
        return list(bits(selection)), self._judge(shape, selection)[0]

    def totals(self, part: Part) -> list[list[int]]:
        """Rows × `FIELDS`."""
        if part not in self._totals:
            self._totals[part] = self._sum(part.groups, part.department).tolist()
        return self._totals[part]

    def extremes(self, row: int, part: Part) -> list[Counts]:
        """A row's counts at worst and at best."""
        if part not in self._extremes:
            certain = self._sum(part.certain_groups, part.department)[:, : len(Counts._fields)]
            doubtful = self._sum(part.doubtful_groups, part.department)[:, : len(Counts._fields)]
            self._extremes[part] = list(worst_and_best(certain, doubtful))
        return [Counts(*counts[row].tolist()) for counts in self._extremes[part]]

    def counts_of(self, shape: Shape, selection: int) -> tuple[int, int, int]:
        """The TP, FP and FN of some of a shape's claims."""
        findings = self._judge(shape, selection)[0]
        tp = sum(finding.error is None for finding in findings)
        fp = sum(finding.claim is not None for finding in findings)
        return tp, fp, sum(finding.target is not None for finding in findings) - tp

    def _sum(self, groups: list[int], department: str | None) -> NDArray[np.int_]:
        if department not in self._by_group:
            self._by_group[department] = self._sum_by_group(department)
        return np.asarray(self._by_group[department][:, groups].sum(axis=1), int)

    def _sum_by_group(self, department: str | None) -> NDArray[np.float64]:
        blocks = [shapes for (_, its), shapes in self._blocks.items() if department in (None, its)]
        frequencies = np.bincount(np.concatenate(blocks), minlength=len(self.shapes))
        met = np.flatnonzero(frequencies)
        rows, outcomes = self._outcome_of.shape[1], len(self._table)
        cells = self._outcome_of[met] + np.arange(rows) * outcomes
        times = np.bincount(cells.ravel(), frequencies[met].repeat(rows), rows * outcomes).reshape(rows, outcomes)
        return np.asarray(np.einsum("ro,ogf->rgf", times, self._table))

    def _references(self, shape: Shape) -> list[int]:
        if not self.with_references:
            return []
        return [*votes(shape, self.orders.runs), self._best_choice(shape)]

    def _best_choice(self, shape: Shape) -> int:
        """The right links, and no other. Dropping a wrong link can bare another that it was hiding."""
        kept = [index for index, claim in enumerate(shape.claims) if claim.names]
        while True:
            selection = sum(1 << index for index in kept)
            wrong = {finding.claim for finding in self._judge(shape, selection)[0]} - {None}
            if not wrong:
                return selection
            kept = [index for at, index in enumerate(kept) if at not in wrong]

    def _judge(self, shape: Shape, selection: int) -> tuple[list[Judgement], int]:
        """Different runs often make the same claims, so this is seldom new."""
        claims = [claim for index, claim in enumerate(shape.claims) if selection >> index & 1]
        key = (shape.targets, *claims)
        if (judged := self._judged.get(key)) is None:
            findings = judge(shape.targets, claims, self._measure, self._nil)
            added = sorted(event for finding in findings for event in events(finding, shape.targets))
            judged = self._judged[key] = findings, self._outcomes.setdefault(tuple(added), len(self._outcomes))
        return judged


def _debate(speech: LinkedSpeech) -> tuple[str, str]:
    """In a public benchmark each document is a debate of its own."""
    return speech.debate, "" if speech.debate else speech.scene or speech.id


def department_of(speech: LinkedSpeech) -> str:
    return speech.department or NO_DEPARTMENT
