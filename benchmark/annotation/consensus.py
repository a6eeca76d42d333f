"""Derives gold from the annotators' answers. Phrases on which they agree are settled; the rest needs a decision."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from benchmark.annotation.answers import (
    Answer,
    AnswerStep,
    PhraseSpan,
    Pooled,
    by_mention,
    phrases_of_annotator,
)
from linkers.identity import Identity

# By seat. None stands for an annotator who did not mark a mention that another one added.
Independent = Mapping[int, Answer | None]


class ConsensusStatus(StrEnum):
    AGREED = "agreed"
    CONFIRMED = "confirmed"
    RULED = "ruled"
    DISPUTED = "disputed"
    SPANS = "spans"  # they agree on what is meant, but marked different words
    FLAGGED = "flagged"  # they agree, but one of them wants to talk about it
    PROPOSED = "proposed"
    REOPENED = "reopened"
    STALE = "stale"  # an independent answer changed after the decision
    OVERLAPPING = "overlapping"  # with a mention that was settled earlier


@dataclass(frozen=True, slots=True)
class ConsensusPhrase:
    """One phrase, with everyone's answers and its state in the consensus round."""

    place: PhraseSpan
    independent: Independent
    history: tuple[Answer, ...]  # what was said in consensus, oldest first
    status: ConsensusStatus
    gold: Answer | None  # None until it is settled

    def waits_for(self, seat: int | None) -> bool:
        """Whether the phrase is unsettled and that seat can act on it. None is an owner without a seat."""
        is_own_proposal = self.status == ConsensusStatus.PROPOSED and self.history[-1].seat == seat
        return not self.gold and not is_own_proposal


def merge_answers(
    pooled: Pooled, answers: Iterable[Answer], seats: Collection[int], identity: Identity, *, alone: int | None = None
) -> list[ConsensusPhrase]:
    """The phrases of one scene in reading order, given the seats that submitted it.

    A proposal needs another seat to confirm it, unless it comes from the seat that works `alone`.
    """
    pooled_in: dict[int, dict[PhraseSpan, int]] = defaultdict(dict)
    answers_in: dict[int, list[Answer]] = defaultdict(list)
    for place, revision in pooled.items():
        pooled_in[place.speech][place] = revision
    for answer in sorted(answers, key=lambda answer: answer.order):
        if answer.step != AnswerStep.INDEPENDENT or answer.seat in seats:
            answers_in[answer.place.speech].append(answer)
    return [
        phrase
        for speech in sorted({*pooled_in, *answers_in})
        for phrase in _SpeechConsensus(pooled_in[speech], answers_in[speech], seats, identity, alone).phrases()
    ]


def gold_answers(phrases: Iterable[ConsensusPhrase]) -> dict[PhraseSpan, Answer]:
    """The settled answers in reading order, each under the words that the gold marks."""
    return by_mention({phrase.place: phrase.gold for phrase in phrases})


def _offsets(place: PhraseSpan) -> range:
    return range(place.start, place.end)


class _PlaceIndex:
    """Places in one speech. Finding those under a span takes no longer in a long speech."""

    def __init__(self, places: Iterable[PhraseSpan] = ()) -> None:
        self._by_offset: dict[int, set[PhraseSpan]] = defaultdict(set)
        for place in places:
            self.add(place)

    def add(self, place: PhraseSpan) -> None:
        for offset in _offsets(place):
            self._by_offset[offset].add(place)

    def under(self, span: PhraseSpan) -> set[PhraseSpan]:
        return {place for offset in _offsets(span) for place in self._by_offset.get(offset, ())}


def _pair_up(marks: Mapping[int, Iterable[Answer]]) -> dict[PhraseSpan, Independent]:
    """Match mentions that annotators marked themselves, one to one by overlap.

    The shortest span only names the pair: each answer keeps its own words.
    """
    paired: dict[PhraseSpan, dict[int, Answer | None]] = {}
    by_length = sorted(
        ((seat, answer) for seat, answers in marks.items() for answer in answers),
        key=lambda mark: (mark[1].place.end - mark[1].place.start, mark[1].place, mark[0]),
    )
    index = _PlaceIndex()
    for seat, answer in by_length:
        free = [place for place in index.under(answer.place) if not paired[place][seat]]
        place = answer.place if answer.place in free else min(free, default=answer.place)
        paired.setdefault(place, dict.fromkeys(marks))[seat] = answer
        index.add(place)
    return dict(paired)


def _unsettle_overlaps(phrases: Sequence[ConsensusPhrase]) -> list[ConsensusPhrase]:
    """Of settled mentions that overlap, only the one that was settled first stays settled."""
    mentions = sorted((p.gold.order, p.gold.mention, p.place) for p in phrases if p.gold and p.gold.is_mention)
    taken: set[int] = set()
    later = set()
    for _, mention, place in mentions:
        if taken.isdisjoint(offsets := _offsets(mention)):
            taken.update(offsets)
        else:
            later.add(place)
    return [replace(p, status=ConsensusStatus.OVERLAPPING, gold=None) if p.place in later else p for p in phrases]


def _without_discussion(independent: Independent, agreed: Answer | None) -> tuple[ConsensusStatus, Answer | None]:
    if not agreed:
        return ConsensusStatus.DISPUTED, None
    if agreed.is_mention and any(answer and answer.mention != agreed.mention for answer in independent.values()):
        return ConsensusStatus.SPANS, None
    if any(answer and answer.is_flagged for answer in independent.values()):
        return ConsensusStatus.FLAGGED, None
    return ConsensusStatus.AGREED, agreed


class _SpeechConsensus:
    def __init__(
        self, pooled: Pooled, answers: Sequence[Answer], seats: Collection[int], identity: Identity, alone: int | None
    ) -> None:
        self.pooled, self.identity, self.alone = pooled, identity, alone
        independent = [answer for answer in answers if answer.step == AnswerStep.INDEPENDENT]
        self.by_seat = {
            seat: phrases_of_annotator(pooled, (a for a in independent if a.seat == seat)) for seat in sorted(seats)
        }
        self.last_changes = {offset: answer.order for answer in independent for offset in _offsets(answer.place)}
        self.histories: dict[PhraseSpan, list[Answer]] = defaultdict(list)
        for answer in answers:
            if answer.step != AnswerStep.INDEPENDENT:
                self.histories[answer.place].append(answer)

    def phrases(self) -> list[ConsensusPhrase]:
        phrases = [
            self._phrase(place, {seat: found[place] for seat, found in self.by_seat.items() if found[place]})
            for place in self.pooled
        ]
        # Answers inside a pooled phrase count only once that phrase is settled as a split, and only on its parts.
        parts = [part for phrase in phrases if phrase.gold for part in phrase.gold.parts]
        covered = [*parts, *(phrase.place for phrase in phrases if not (phrase.gold and phrase.gold.parts))]
        phrases += [
            self._phrase(part, {seat: found.get(part) for seat, found in self.by_seat.items()}) for part in parts
        ]
        phrases += [self._phrase(*added) for added in self._added(covered).items()]
        return sorted(_unsettle_overlaps(phrases), key=lambda phrase: (phrase.place.start, -phrase.place.end))

    def _added(self, covered: Sequence[PhraseSpan]) -> dict[PhraseSpan, Independent]:
        """The mentions that people marked themselves, in either round."""
        taken = {offset for place in covered for offset in _offsets(place)}

        def is_added(place: PhraseSpan) -> bool:
            return place not in self.pooled and taken.isdisjoint(_offsets(place))

        marks = {
            seat: [answer for place, answer in found.items() if answer and is_added(place)]
            for seat, found in self.by_seat.items()
        }
        added = _pair_up(marks)
        # A phrase with consensus answers keeps its span, even if someone has since marked a shorter one.
        undiscussed = _PlaceIndex(added.keys() - self.histories.keys())
        for place in sorted(filter(is_added, self.histories.keys() - added.keys())):
            marked = min((other for other in undiscussed.under(place) if other in added), default=place)
            added[place] = added.pop(marked, dict.fromkeys(marks))
        return added

    def _phrase(self, place: PhraseSpan, independent: Independent) -> ConsensusPhrase:
        history = tuple(self.histories.get(place, ()))
        agreed = self._agreed(independent)
        status, gold = self._decided(history) if history else _without_discussion(independent, agreed)
        if gold and history and self._last_change(place) > gold.order:
            is_moved = any(a and (a.span or gold.span) and a.mention != gold.mention for a in independent.values())
            still_holds = agreed and agreed.outcome(self.identity) == gold.outcome(self.identity) and not is_moved
            status, gold = (status, gold) if still_holds else (ConsensusStatus.STALE, None)
        return ConsensusPhrase(place, independent, history, status, gold)

    def _last_change(self, place: PhraseSpan) -> int:
        """The order of the last independent answer that overlaps the place."""
        return max(self.last_changes.get(offset, 0) for offset in _offsets(place))

    def _agreed(self, independent: Independent) -> Answer | None:
        outcomes = {answer and answer.outcome(self.identity) for answer in independent.values()}
        return next(iter(independent.values())) if len(outcomes) == 1 else None

    def _decided(self, history: Sequence[Answer]) -> tuple[ConsensusStatus, Answer | None]:
        last = history[-1]
        if not last.verdict:
            return ConsensusStatus.REOPENED, None
        if last.step == AnswerStep.RULING:
            return ConsensusStatus.RULED, last
        changed = self._last_change(last.place)
        supporters = set()
        for answer in reversed(history):
            # Support given before an independent answer changed does not carry over to a proposal made after it.
            if not answer.says_the_same(last, self.identity) or answer.order < changed < last.order:
                break
            supporters.add(answer.seat)
        return (
            (ConsensusStatus.CONFIRMED, last)
            if len(supporters) > 1 or last.seat == self.alone
            else (ConsensusStatus.PROPOSED, None)
        )
