"""Links with a learned combination of other linkers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from linkers.combination import Combination, proposals
from linkers.debate import Debate
from linkers.links import Learned, Link
from linkers.systems import Linker, in_order


class CombinedRun(NamedTuple):
    name: str  # as the weights call it
    systems: list[str]  # one, or a preference order


@dataclass(frozen=True)
class SavedCombination:
    """A combination with all that it takes to apply it, and what is known of it."""

    combination: Combination
    runs: list[CombinedRun]
    debates: list[str]  # the ids of those that it learned from
    release: str  # the checksum of their gold
    precision: float | None  # cross-validated; None if it is not known
    recall: float | None

    @property
    def systems(self) -> list[str]:
        return [system for run in self.runs for system in run.systems]


class CombinedLinker:
    def __init__(self, saved: SavedCombination, linkers: Sequence[Linker]) -> None:
        """`linkers` has one for each of `saved.systems`."""
        remaining: Iterator[Linker] = iter(linkers)
        self._saved = saved
        self._linkers = [in_order(list(islice(remaining, len(run.systems)))) for run in saved.runs]

    def link(self, debate: Debate) -> list[list[Link]]:
        saved = self._saved
        by_speech = zip(*(linker.link(debate) for linker in self._linkers), strict=True)
        speeches = [(speech.text, runs) for speech, runs in zip(debate.speeches, by_speech, strict=True)]
        learned = Learned.YES if debate.id in saved.debates else None
        return [
            [
                replace(each.link, score=probability, learned=learned or each.link.learned)
                for each, probability in saved.combination.kept(proposed)
            ]
            for proposed in proposals([run.name for run in saved.runs], speeches)
        ]
