"""Annotators' answers on phrases, and which of those answers are current."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from linkers.identity import Identity
from linkers.links import Entity, Link, Verdict


class PhraseSpan(NamedTuple):
    """Where a phrase is. Places sort in reading order."""

    speech: int
    start: int
    end: int

    def overlaps(self, other: "PhraseSpan") -> bool:
        return self.speech == other.speech and self.start < other.end and other.start < self.end


class AnswerStep(StrEnum):
    INDEPENDENT = "independent"
    PROPOSAL = "proposal"  # in consensus; the same proposal from another annotator confirms it
    RULING = "ruling"  # in consensus, by the owner


# The pooled phrases, each with the revision of the pool that last gave it a candidate.
Pooled = Mapping[PhraseSpan, int]


class AnswerOutcome(NamedTuple):
    """What an answer says that a phrase means. Agreement is measured on this, whatever words were marked."""

    verdict: Verdict | None
    entities: frozenset[str]  # their same-as classes
    parts: tuple[PhraseSpan, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    place: PhraseSpan
    verdict: Verdict | None  # None leaves a phrase open, perhaps with a flag, or reopens a consensus
    entities: tuple[Entity, ...] = ()  # all equally valid
    parts: tuple[PhraseSpan, ...] = ()  # if the annotator split the phrase: the pieces, each to be answered in turn
    seat: int | None = None
    step: AnswerStep = AnswerStep.INDEPENDENT
    order: int = 0  # later answers have higher numbers
    revision: int = 0  # the revision of the pool that its author saw
    is_flagged: bool = False
    note: str = ""
    key: str = ""
    author: str = ""
    created: datetime.datetime | None = None
    span: PhraseSpan | None = None  # if the annotator moved the phrase's edges: the words of the mention

    @property
    def is_mention(self) -> bool:
        return self.verdict in (Verdict.LINK, Verdict.NIL)

    @property
    def mention(self) -> PhraseSpan:
        """The words that the answer is about."""
        return self.span or self.place

    def outcome(self, identity: Identity) -> AnswerOutcome:
        return AnswerOutcome(self.verdict, identity.keys(self.entities), self.parts)

    def says_the_same(self, other: "Answer", identity: Identity) -> bool:
        return self.outcome(identity) == other.outcome(identity) and self.mention == other.mention

    def as_link(self, place: PhraseSpan) -> Link:
        """The answer as a link at `place`, unless its edges were moved."""
        place = self.span or place
        entity, alternatives = next(iter(self.entities), None), self.entities[1:]
        is_rejected = self.verdict == Verdict.NOT_A_MENTION
        return Link(place.start, place.end, entity, alternatives=alternatives, rejected=is_rejected)


def latest(answers: Iterable[Answer]) -> dict[PhraseSpan, Answer]:
    return {answer.place: answer for answer in sorted(answers, key=lambda answer: answer.order)}


def phrases_of_annotator(pooled: Pooled, answers: Iterable[Answer]) -> dict[PhraseSpan, Answer | None]:
    """One annotator's phrases in reading order, each with its answer, or None while it is open.

    They are the pooled phrases, the parts of those that were split, and the mentions that the annotator added. Only a
    split phrase overlaps others: an added mention is dropped if a later pooling put a phrase over it.
    """
    current = {
        place: answer
        for place, answer in latest(answers).items()
        if answer.verdict and answer.revision >= pooled.get(place, 0)
    }
    splits = [current[place] for place in pooled if place in current and current[place].parts]
    split_places = {answer.place for answer in splits}
    added = sorted(current.keys() - pooled.keys(), key=lambda place: -current[place].order)
    parts = [part for split in splits for part in split.parts]
    others = without_overlaps([*(pooled.keys() - split_places), *parts, *added])
    return {place: current.get(place) for place in sorted([*split_places, *others])}


def by_mention(answers: Mapping[PhraseSpan, Answer | None]) -> dict[PhraseSpan, Answer]:
    """The answers by their own words. Parts replace a split phrase, and a mention replaces a rejection under it."""
    given = {place: answer for place, answer in answers.items() if answer and not answer.parts}
    mentions = {answer.mention: answer for answer in given.values() if answer.is_mention}
    rejections = {place: answer for place, answer in given.items() if not answer.is_mention}
    by_words = rejections | mentions
    return {place: by_words[place] for place in sorted(without_overlaps([*mentions, *rejections]))}


def without_overlaps(places: Iterable[PhraseSpan]) -> Iterable[PhraseSpan]:
    """Yield each place unless it overlaps one that was yielded before."""
    taken: dict[int, set[int]] = {}
    for place in places:
        offsets, span = taken.setdefault(place.speech, set()), range(place.start, place.end)
        if offsets.isdisjoint(span):
            offsets.update(span)
            yield place
