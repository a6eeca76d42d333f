"""Links and phrases matched one to one, for every measure but `elevant`: "What is right" in docs/measures.md."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from benchmark.measures import Measure, Placing
from benchmark.overlaps import overlap_finder
from benchmark.scoring.scored_links import ScoredLink


class Marks(NamedTuple):
    found: list[int]  # the indexes of the phrases that are TP
    missed: list[int]  # of the phrases that are FN
    wrong: list[int]  # of the links that are FP


def match(phrases: Sequence[ScoredLink], links: Sequence[ScoredLink], measure: Measure) -> Marks:
    """Both are sorted by start, end and type, which is the order in which they are credited."""
    counted = [index for index, link in enumerate(links) if link.counts]
    outer = [index for index, phrase in enumerate(phrases) if phrase.counts and not phrase.is_part]
    if measure.compares_sets:
        counted, required = _distinct(links, counted, measure), _distinct(phrases, outer, measure)
        optional = set()
    else:
        required = [index for index in outer if not phrases[index].optional]
        optional = {index for index, phrase in enumerate(phrases) if phrase.counts}.difference(required)

    phrases_at = _phrases_at(phrases, sorted([*required, *optional]), measure)
    phrases_for: dict[int, list[int]] = {link: [] for link in counted}
    links_for: dict[int, list[int]] = {phrase: [] for phrase in required}
    forgiven = set()
    for link in counted:
        for phrase in phrases_at(links[link]):
            if has_right_entity(links[link], phrases[phrase], measure):
                if phrase in links_for:
                    phrases_for[link].append(phrase)
                    links_for[phrase].append(link)
                elif phrase in optional:
                    forgiven.add(link)
    # One maximum matching covers both of these sets (Mendelsohn and Dulmage), so they can be found apart.
    right, found = _matched(phrases_for), _matched(links_for)
    return Marks(
        found=[phrase for phrase in required if phrase in found],
        missed=[phrase for phrase in required if phrase not in found],
        wrong=[link for link in counted if link not in right and link not in forgiven],
    )


def has_right_entity(link: ScoredLink, phrase: ScoredLink, measure: Measure) -> bool:
    return not measure.needs_entity or link.names(phrase)


def _phrases_at(
    phrases: Sequence[ScoredLink], scored: list[int], measure: Measure
) -> Callable[[ScoredLink], list[int]]:
    """A function that gives the phrases for which a link is in the right place. It may omit those not `scored`."""
    if measure.placing is Placing.OVERLAP:
        return overlap_finder(phrases)
    at: dict[object, list[int]] = {}
    if measure.placing is Placing.SPEECH:  # any place will do, so look them up by entity
        for index in scored:
            for entity in phrases[index].gold_entities:
                at.setdefault(entity, []).append(index)
        return lambda link: at.get(next(iter(link.gold_entities), None), [])
    for index, phrase in enumerate(phrases):
        at.setdefault(_place(phrase, measure), []).append(index)
        if phrase.name and phrase.name != (phrase.start, phrase.end):
            at.setdefault((*phrase.name, phrase.tag), []).append(index)
    return lambda link: at.get(_place(link, measure), [])


def _place(link: ScoredLink, measure: Measure) -> object:
    """What a link and its phrase must have in common, besides the entity."""
    return None if measure.placing is Placing.SPEECH else (link.start, link.end, link.tag)


def _distinct(links: Sequence[ScoredLink], indexes: list[int], measure: Measure) -> list[int]:
    """What is listed twice counts once: keeps the first of those that the measure cannot tell apart."""
    firsts: dict[object, int] = {}
    for index in indexes:
        firsts.setdefault((_place(links[index], measure), measure.needs_entity and links[index].entity), index)
    return list(firsts.values())


def _matched(options: dict[int, list[int]]) -> set[int]:
    """The keys that get one of their options, in the maximum matching that favours the earliest keys."""
    holder_of: dict[int, int] = {}
    option_of: dict[int, int] = {}
    for newcomer in filter(options.get, options):
        # Search breadth-first for a chain of holders who can each move over, ending at a free option.
        queue = [newcomer]
        wanted_by: dict[int | None, int] = {}
        for seeker in queue:
            free = next(filterfalse(holder_of.__contains__, options[seeker]), None)
            if free is not None:
                while free is not None:
                    given_up = option_of.get(seeker)
                    holder_of[free], option_of[seeker] = seeker, free
                    free, seeker = given_up, wanted_by.get(given_up, newcomer)
                break
            for option in options[seeker]:
                if option not in wanted_by:
                    wanted_by[option] = seeker
                    queue.append(holder_of[option])
    return set(option_of)
