"""What counts as a right link. Each definition has a worked example in docs/measures.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from benchmark.clusters import Cluster
from linkers.links import EntityType


class Counts(NamedTuple):
    """Counts add up over scenes and types. Ratios come last, and 0/0 is None."""

    tp: int
    fp: int
    fn: int
    unjudged: int  # the part of `fp` that overlaps no gold phrase

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


@dataclass(frozen=True)
class Measure:
    name: str
    summary: str
    needs_boundaries: bool
    needs_entity: bool


OVERLAP = Measure("overlap", "the right entity, on any part of the phrase", needs_boundaries=False, needs_entity=True)
EXACT = Measure("exact", "the right entity, on exactly the phrase", needs_boundaries=True, needs_entity=True)
SPANS = Measure("spans", "exactly the phrase, whatever the entity", needs_boundaries=True, needs_entity=False)
MEASURES = {measure.name: measure for measure in (OVERLAP, EXACT, SPANS)}

TYPES = tuple(EntityType)
_TP, _FP, _FN, _UNJUDGED = range(len(Counts._fields))
_ROW = {type: row * len(Counts._fields) for row, type in enumerate(TYPES)}


def count(cluster: Cluster, selections: Iterable[int], measure: Measure) -> Iterator[list[int]]:
    """For each selection of the cluster's claims, given as bits, the `Counts` of each of `TYPES` one after another."""
    targets, claims = cluster
    overlapping, fitting = _compare(cluster, measure)
    for selection in selections:
        chosen = [index for index in _bits(selection) if claims[index].counts]
        by_claim = [fitting[index] for index in chosen]
        by_target = [0] * len(targets)
        for position, fitted in enumerate(by_claim):
            for index in _bits(fitted):
                by_target[index] |= 1 << position
        # Some one maximum matching covers both of these sets (Mendelsohn and Dulmage), so they can be found apart.
        right, found = _matched(by_claim), _matched(by_target)
        counts = [0] * (len(TYPES) * len(Counts._fields))
        for target, is_found in zip(targets, found, strict=True):
            counts[_ROW[target.type] + (_TP if is_found else _FN)] += target.counts
        for index, is_right in zip(chosen, right, strict=True):
            if not is_right:
                counts[_ROW[claims[index].type] + _FP] += 1
                counts[_ROW[claims[index].type] + _UNJUDGED] += not overlapping[index]
        yield counts


def _compare(cluster: Cluster, measure: Measure) -> tuple[list[int], list[int]]:
    """For each claim, as bits: the targets that it overlaps, and those that it could be credited with."""
    counting = 0
    covering: defaultdict[int, int] = defaultdict(int)
    spanning: defaultdict[tuple[int, int], int] = defaultdict(int)
    for index, target in enumerate(cluster.targets):
        counting |= target.counts << index
        spanning[target.start, target.end] |= 1 << index
        for offset in range(target.start, target.end):
            covering[offset] |= 1 << index
    overlapping, fitting = [], []
    for claim in cluster.claims:
        overlapping.append(reduce(or_, map(covering.__getitem__, range(claim.start, claim.end))))
        placed = spanning[claim.start, claim.end] if measure.needs_boundaries else overlapping[-1]
        fitting.append(counting & placed & (claim.names if measure.needs_entity else -1))
    return overlapping, fitting


def _matched(options: Sequence[int]) -> list[bool]:
    """Who gets a partner in the maximum matching that favours the earliest. Each one's options are bits."""
    holders: dict[int, int] = {}  # a partner's bit, and who has it
    held: dict[int, int] = {}
    taken = 0
    for newcomer in range(len(options)):
        # Look for a chain of holders who can each move over, ending at a free partner.
        queue, seen = [newcomer], 0
        wanted_by: dict[int, int] = {}
        for seeker in queue:
            if free := options[seeker] & ~taken:
                partner = free & -free
                taken |= partner
                while partner:
                    holders[partner] = seeker
                    held[seeker], partner = partner, held.get(seeker, 0)
                    seeker = wanted_by.get(partner, newcomer)
                break
            for index in _bits(options[seeker] & ~seen):
                wanted_by[1 << index] = seeker
                queue.append(holders[1 << index])
            seen |= options[seeker]
    return [index in held for index in range(len(options))]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
