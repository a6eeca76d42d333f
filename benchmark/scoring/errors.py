"""Each TP, FP and FN, with its kind of error and its type and form: "Errors" and "Breakdowns" in docs/measures.md."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmark.measures import Measure, Nil, Placing
from benchmark.overlaps import overlap_finder
from benchmark.parts import has_type
from benchmark.scoring import elevant_rules
from benchmark.scoring.counts import Error
from benchmark.scoring.matching import has_right_entity, match
from benchmark.scoring.scored_links import ScoredLink


class Increment(NamedTuple):
    """One more in a count."""

    group: int  # an index of `parts.GROUPS`
    field: str  # a field of `Counts`, or an `Error`


class Judgement(NamedTuple):
    """One right link or one error. A wrong link on a phrase that it should have found is one error: an FP and an FN."""

    error: Error | None
    phrase: int | None = None  # the index of the phrase that is a TP or, with an error, an FN
    phrase_group: int = 0
    link: int | None = None  # the index of the link that is an FP
    link_group: int = 0
    unjudged: bool = False

    def increments(self) -> list[Increment]:
        """TP and FN go by the phrase, FP by the link, and an error by its phrase if it has one."""
        added = []
        if self.phrase is not None:
            added.append(Increment(self.phrase_group, "fn" if self.error else "tp"))
        if self.link is not None:
            added.append(Increment(self.link_group, "fp"))
        if self.unjudged:
            added.append(Increment(self.link_group, "unjudged"))
        if self.error:
            added.append(Increment(added[0].group, self.error))
        return added


def judge(phrases: Sequence[ScoredLink], links: Sequence[ScoredLink], measure: Measure, nil: Nil) -> list[Judgement]:
    """Scores the links of one run, or those that a combination keeps."""
    if measure.placing is Placing.WORDS:
        marks = elevant_rules.mark(phrases, links, nil is Nil.REQUIRE)
    else:
        marks = match(phrases, links, measure)
    judgements = [Judgement(None, phrase, phrases[phrase].group) for phrase in marks.found]
    missed, overlapped = set(marks.missed), overlap_finder(phrases)
    phrases_under = {index: overlapped(links[index]) for index in marks.wrong}
    named = {
        index: [
            phrase for phrase in under if phrase in missed and has_right_entity(links[index], phrases[phrase], measure)
        ]
        for index, under in phrases_under.items()
    }
    # Each miss is blamed on one wrong link at most, and first on one with the right entity.
    for index in sorted(marks.wrong, key=lambda index: not named[index]):
        link, under = links[index], [phrases[phrase] for phrase in phrases_under[index]]
        if misses := [phrase for phrase in named[index] + phrases_under[index] if phrase in missed]:
            missed.remove(misses[0])
            phrase = phrases[misses[0]]
            error, group = _mismatch(link, phrase, measure), _group(link, [phrase, *under])
            judgements.append(Judgement(error, misses[0], phrase.group, index, group, link.in_question))
        else:
            is_on_nil = any(not phrase.entity and not phrase.rejected for phrase in under)
            error = Error.LINKED_NIL if link.entity and is_on_nil else Error.SPURIOUS
            unjudged = not under or link.in_question
            judgements.append(Judgement(error, link=index, link_group=_group(link, under), unjudged=unjudged))
    return judgements + [Judgement(Error.MISSED, phrase, phrases[phrase].group) for phrase in sorted(missed)]


def _group(link: ScoredLink, overlapped: Sequence[ScoredLink]) -> int:
    """A wrong link's own or, if it has no type, that of the first overlapped phrase that has one."""
    return next((each.group for each in (link, *overlapped) if has_type(each.group)), link.group)


def _mismatch(link: ScoredLink, phrase: ScoredLink, measure: Measure) -> Error:
    if has_right_entity(link, phrase, measure) and (link.start, link.end) != (phrase.start, phrase.end):
        return Error.WRONG_SPAN
    return Error.LINKED_NIL if link.entity and not phrase.entity else Error.WRONG_ENTITY
