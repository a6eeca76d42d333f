"""Reads the name at a place in the text, and chooses among the people who have it."""

from dataclasses import dataclass
from itertools import chain

from linkers.register.matching import narrow
from linkers.register.names import Fit, is_capitalised, passage_words, words
from linkers.specialist.members.conversation import SPEECH_REACH, Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import CueKind, Mention, Reading, names_at, next_word, titles_after
from linkers.specialist.members.person import Person, Proximity
from linkers.specialist.members.rules.common import Decision

PARTY_REACH = 45  # characters on each side of a name
JUST_BEFORE = 8  # characters between a seat or an office and the name in brackets after it
GENERATION_DAYS = 5 * 365  # of two who have left, one is forgotten if they left this much earlier

NAMESAKES = "several people have this name"
_REASONS = {
    Proximity.SPEAKS: ("has this name and speaks in this debate", 0.98),
    Proximity.ATTENDS: ("has this name and is present", 0.96),
    Proximity.SITS: ("has this name and is in office on that day", 0.95),
    Proximity.OTHER_HOUSE: ("has this name and sits in the other house on that day", 0.85),
    Proximity.RECENT: ("has this name and is in office around that day", 0.85),
    Proximity.FORMER: ("has this name and was in office before", 0.75),
    Proximity.REMOTE: ("has this name and was in office long before", 0.7),
}


@dataclass(slots=True)
class KnownName:
    reading: Reading
    end: int
    fits: dict[Person, Fit]


def name_after_cue(mention: Mention, people: DebatePeople) -> KnownName | None:
    text, position = mention.text, mention.end
    if position > mention.start:  # else it is a later item of a list
        joint = text[position : position + 1]
        if joint != " " and (joint != "-" or mention.cue.office):
            return None
        position += 1
        if mention.cue.kind is CueKind.NAMED_AFTER and not is_capitalised(text[position : position + 1]):
            return None
    return name_at(text, position, people)


def name_at(text: str, position: int, people: DebatePeople) -> KnownName | None:
    """The longest known name, but not a stranger's first name that happens to be someone's surname."""
    position, readings = names_at(text, position, people.profile)
    for reading in readings:
        fits = people.named(reading.words) or _named_in_possessive(reading, people)
        if fits:
            name = KnownName(reading, position + reading.length, fits)
            if not (reading.cut_short and _name_continues(text, name, people)):
                return name
    return None


def _name_continues(text: str, name: KnownName, people: DebatePeople) -> bool:
    """Whether the capitalised word after a name makes it another person's."""
    if titles_after(text, name.end, people.profile)[1]:
        return False
    if people.profile.first_surname and Fit.FULL not in name.fits.values():
        return not people.is_common_word(next_word(text, name.end).lower())
    said = name.reading.words
    return said[-1] in people.index.register.names.particles or people.is_first_name(said)


def _named_in_possessive(reading: Reading, people: DebatePeople) -> dict[Person, Fit]:
    last = reading.words[-1]
    for ending in people.profile.words.possessives:
        if last.endswith(ending) and (fits := people.named((*reading.words[:-1], last.removesuffix(ending)))):
            return {person: fit for person, fit in fits.items() if fit > Fit.PART and person.proximity}
    return {}


def choose(mention: Mention, name: KnownName, namesakes: list[Person], context: Conversation) -> Decision:
    """Apply each preference in turn, skipping any that nobody meets. Abstain if several people remain."""
    if len(namesakes) > 1:
        least_away = min(person.days_away for person in namesakes)
        namesakes = narrow(
            namesakes,
            lambda person: any(each.person is person for each in context.just_named(mention.start, JUST_BEFORE)),
            lambda person: _has_party_beside(person, mention, name, context.people),
            lambda person: person.proximity >= Proximity.SITS or person in context.named,
            lambda person: name.fits[person] > Fit.PART or person.speaks,
            lambda person: person.speaks or person in context.named,
            lambda person: person is not context.speaking,
            lambda person: name.fits[person] > Fit.PART,
            lambda person: context.profile.middle_names and words(person.name)[-1:] == name.reading.words[-1:],
            lambda person: person.proximity >= Proximity.RECENT,
            lambda person: person.days_away <= least_away + GENERATION_DAYS,
            lambda person: bool(mention.cue.gender) and person.gender == mention.cue.gender,
        )
    if len(namesakes) > 1:
        named = (each.person for each in context.just_named(mention.start, SPEECH_REACH))
        near = chain(named, context.others(-1, in_scene=True), context.others(1, in_scene=True))
        if person := next(filter(namesakes.__contains__, near), None):
            return Decision(name.end, [person], "the bearer of this name who was just named or is in this scene", 0.85)
    if len(namesakes) != 1:
        return Decision(name.end, namesakes, NAMESAKES)
    return Decision(name.end, namesakes, *_REASONS[namesakes[0].proximity])


def _has_party_beside(person: Person, mention: Mention, name: KnownName, people: DebatePeople) -> bool:
    """As in "Mrs Vale (Coast Party)", "Mrs Vale of the Coast Party" and "Coast Party colleague Vale"."""
    if not person.party:
        return False
    after = passage_words(mention.text[name.end : name.end + PARTY_REACH].partition(".")[0])
    while after and after[0] in people.profile.fillers - people.profile.words.conjunctions:
        after = after[1:]
    before = passage_words(mention.text[max(0, mention.start - PARTY_REACH) : mention.start].rpartition(",")[2])
    party_names = people.profile.party_names.get(words(person.party), (words(person.party),))
    return any(party and (after[: len(party)] == party or before[-len(party) :] == party) for party in party_names)
