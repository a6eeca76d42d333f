"""One row of a report: a run's or a combination's counts and ratios."""

from dataclasses import dataclass, field
from functools import cached_property

from benchmark.parts import TYPE_PARTS, WHOLE, Part
from benchmark.scoring.counts import Counts, Error, Figures, PartCounts, Range
from benchmark.scoring.leakage import Learning
from benchmark.scoring.tally import ScoreTally
from linkers.links import EntityType


@dataclass(frozen=True, eq=False)
class Score:
    """The counts and ratios of one run, one preference order of runs, or a reference such as a vote."""

    name: str
    runs: tuple[str, ...]  # empty for a reference
    row: int
    tally: ScoreTally = field(repr=False)
    learning: Learning | None = None  # if any of its runs learned from the text that is scored

    @property
    def label(self) -> str:
        label = " → ".join(self.runs) or self.name
        subject = "" if len(self.runs) == 1 else "one of its systems "
        return f"{label} ({subject}{self.learning.remark})" if self.learning else label

    @property
    def is_fair(self) -> bool:
        """Only a fair score can be the best, or be tested against another."""
        return (not self.learning or self.learning.is_harmless) and self.is_judged

    @property
    def is_judged(self) -> bool:
        """False while open questions of identity leave its F1 a range."""
        return not self.tally.if_same or not isinstance(self.figures().f1, Range)

    @property
    def upper_bound(self) -> Counts:
        """The counts if every unjudged link were found right."""
        return Counts(*(self.tally.if_same or self.tally).totals(WHOLE)[self.row][: len(Counts._fields)]).upper_bound

    @cached_property
    def overall(self) -> Counts:
        """TP, FP and FN over the whole gold, with precision, recall and F1."""
        return Counts(*self.of(WHOLE))

    def of(self, part: Part) -> PartCounts:
        """TP, FP and FN in one of `Report.parts`."""
        return PartCounts(*self.tally.totals(part)[self.row][: len(Counts._fields)])

    def figures(self, part: Part = WHOLE) -> Figures:
        """Precision, recall and F1 in a part, each as a `Range` where what is not known could move it."""
        ratios = Counts(*self.of(part)).ratios
        if not part.doubtful_groups and not self.tally.if_same:
            return Figures(*ratios)
        ends = (counts.ratios for tally in self.tally.outcomes for counts in tally.extremes(self.row, part))
        return Figures.between(ratios, *ends)

    def of_type(self, type: EntityType) -> PartCounts:
        return self.of(TYPE_PARTS[type])

    def errors(self, part: Part = WHOLE) -> dict[Error, int]:
        return dict(zip(Error, self.tally.totals(part)[self.row][len(Counts._fields) :], strict=True))
