"""The name at a place in the text, its bearers, and the choice among namesakes."""

from dataclasses import dataclass

from linkers.register.matching import narrow
from linkers.register.names import Fit, passage_words, words
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import Kind, Mention, Reading, names_at
from linkers.specialist.members.person import Person, Standing
from linkers.specialist.members.rules.finding import Finding

PARTY_REACH = 45  # characters on each side of a name
JUST_BEFORE = 8  # characters between a seat or an office and the name in brackets after it
GENERATION_DAYS = 5 * 365  # of two who have left, one is forgotten if they left this much earlier
SPEECH_REACH = 3000  # characters

NAMESAKES = "several people have this name"
_REASONS = {
    Standing.SPEAKS: ("has this name and speaks in this debate", 0.98),
    Standing.ATTENDS: ("has this name and is present", 0.96),
    Standing.SITS: ("has this name and is in office on that day", 0.95),
    Standing.OTHER_HOUSE: ("has this name and sits in the other house on that day", 0.85),
    Standing.RECENT: ("has this name and is in office around that day", 0.85),
    Standing.FORMER: ("has this name and was in office before", 0.75),
    Standing.REMOTE: ("has this name and was in office long before", 0.7),
}


@dataclass(slots=True)
class Name:
    reading: Reading
    end: int
    fits: dict[Person, Fit]


def name_after_cue(mention: Mention, cast: DebatePeople) -> Name | None:
    text, position = mention.text, mention.end
    if position > mention.start:  # else it is a later item of a list
        joint = text[position : position + 1]
        if joint != " " and (joint != "-" or mention.cue.office):
            return None
        position += 1
        if mention.cue.kind is Kind.NAMED_AFTER and not text[position : position + 1].isupper():
            return None
    return name_at(text, position, cast)


def name_at(text: str, position: int, cast: DebatePeople) -> Name | None:
    """The longest known name, but not a stranger's first name that happens to be someone's surname."""
    position, readings = names_at(text, position, cast.profile)
    for reading in readings:
        fits = cast.named(reading.words) or _possessors(reading, cast)
        if fits and not (reading.cut_short and _goes_on(reading, cast)):
            return Name(reading, position + reading.length, fits)
    return None


def _goes_on(reading: Reading, cast: DebatePeople) -> bool:
    return reading.words[-1] in cast.roll.register.names.particles or cast.is_first_name(reading.words)


def _possessors(reading: Reading, cast: DebatePeople) -> dict[Person, Fit]:
    last = reading.words[-1]
    for ending in cast.profile.possessives:
        if last.endswith(ending) and (fits := cast.named((*reading.words[:-1], last.removesuffix(ending)))):
            return {person: fit for person, fit in fits.items() if fit > Fit.PART and person.standing}
    return {}


def choose(mention: Mention, name: Name, bearers: list[Person], talk: Conversation) -> Finding:
    if len(bearers) > 1:
        least_away = min(person.days_away for person in bearers)
        bearers = narrow(
            bearers,
            lambda person: any(each.person is person for each in talk.just_named(mention.start, JUST_BEFORE)),
            lambda person: _has_party_beside(person, mention, name, talk.cast),
            lambda person: person.standing >= Standing.SITS or person in talk.named,
            lambda person: name.fits[person] > Fit.PART or person.speaks,
            lambda person: person.speaks or person in talk.named,
            lambda person: person is not talk.speaking,
            lambda person: name.fits[person] > Fit.PART,
            lambda person: person.standing >= Standing.RECENT,
            lambda person: person.days_away <= least_away + GENERATION_DAYS,
            lambda person: bool(mention.cue.gender) and person.gender == mention.cue.gender,
        )
    if len(bearers) > 1:
        near = [each.person for each in talk.just_named(mention.start, SPEECH_REACH)]
        near += [*talk.others(-1, in_scene=True), *talk.others(1, in_scene=True)]
        if person := next(filter(bearers.__contains__, near), None):
            return Finding(name.end, [person], "the bearer of this name who was just named or is in this scene", 0.85)
    if len(bearers) != 1:
        return Finding(name.end, bearers, NAMESAKES)
    return Finding(name.end, bearers, *_REASONS[bearers[0].standing])


def _has_party_beside(person: Person, mention: Mention, name: Name, cast: DebatePeople) -> bool:
    """As in "Mrs Vale (Coast Party)", "Mrs Vale of the Coast Party" and "Coast Party colleague Vale"."""
    if not person.party:
        return False
    after = passage_words(mention.text[name.end : name.end + PARTY_REACH].partition(".")[0])
    while after and after[0] in cast.profile.fillers - cast.profile.conjunctions:
        after = after[1:]
    before = passage_words(mention.text[max(0, mention.start - PARTY_REACH) : mention.start].rpartition(",")[2])
    party_names = cast.profile.party_names.get(words(person.party), (words(person.party),))
    return any(party and (after[: len(party)] == party or before[-len(party) :] == party) for party in party_names)
