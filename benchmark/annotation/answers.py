"""What annotators say about phrases, and which of the things that they said still stand."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from linkers.identity import Identity
from linkers.links import Entity, Link, Verdict


class Place(NamedTuple):
    """Where a phrase is. Places sort in reading order."""

    speech: int
    start: int
    end: int

    def overlaps(self, other: "Place") -> bool:
        return self.speech == other.speech and self.start < other.end and other.start < self.end


class Step(StrEnum):
    INDEPENDENT = "independent"
    PROPOSAL = "proposal"  # in consensus; the same proposal from another annotator confirms it
    RULING = "ruling"  # in consensus, by the owner


# The pooled phrases, each with the revision of the pool that last gave it a candidate.
Pooled = Mapping[Place, int]


class Outcome(NamedTuple):
    """Equal for answers that agree."""

    verdict: Verdict | None
    entities: frozenset[str]  # their same-as classes
    parts: tuple[Place, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    place: Place
    verdict: Verdict | None  # None takes back an independent answer, or reopens a consensus
    entities: tuple[Entity, ...] = ()  # all equally valid
    parts: tuple[Place, ...] = ()  # a split: the phrase is no mention as a whole, but each of these may be
    seat: int | None = None
    step: Step = Step.INDEPENDENT
    order: int = 0  # later answers have higher numbers
    revision: int = 0  # of the pool that its author saw
    is_flagged: bool = False
    note: str = ""
    key: str = ""
    author: str = ""
    created: datetime.datetime | None = None

    def outcome(self, identity: Identity) -> Outcome:
        return Outcome(self.verdict, identity.keys(self.entities), self.parts)

    def as_link(self, place: Place) -> Link:
        """At the place of its phrase, which for a mention that two annotators marked need not be its own."""
        entity, alternatives = next(iter(self.entities), None), self.entities[1:]
        is_rejected = self.verdict == Verdict.NOT_A_MENTION
        return Link(place.start, place.end, entity, alternatives=alternatives, rejected=is_rejected)


def latest(answers: Iterable[Answer]) -> dict[Place, Answer]:
    return {answer.place: answer for answer in sorted(answers, key=lambda answer: answer.order)}


def reading(pooled: Pooled, answers: Iterable[Answer]) -> dict[Place, Answer | None]:
    """One annotator's phrases in reading order, each with its answer, or None while it is open.

    They are the pooled phrases, the parts of those that were split, and the mentions that the annotator added. Only a
    split phrase overlaps others: a mention gives way to a phrase that a later pooling put over it.
    """
    standing = {
        place: answer
        for place, answer in latest(answers).items()
        if answer.verdict and answer.revision >= pooled.get(place, 0)
    }
    splits = [standing[place] for place in pooled if place in standing and standing[place].parts]
    whole = {answer.place for answer in splits}
    added = sorted(standing.keys() - pooled.keys(), key=lambda place: -standing[place].order)
    apart = clear_of_each_other([*(pooled.keys() - whole), *(part for split in splits for part in split.parts), *added])
    return {place: standing.get(place) for place in sorted([*whole, *apart])}


def clear_of_each_other(places: Iterable[Place]) -> Iterable[Place]:
    """Of places that overlap, the first."""
    taken: dict[int, set[int]] = {}
    for place in places:
        offsets, span = taken.setdefault(place.speech, set()), range(place.start, place.end)
        if offsets.isdisjoint(span):
            offsets.update(span)
            yield place
