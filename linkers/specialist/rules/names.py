"""Mentions by name: after a form of address or an office, in a list or a compound, or alone."""

import difflib
from typing import NamedTuple

from linkers.register.index import narrow
from linkers.register.names import LONGEST_PARTICLE, Fit, words
from linkers.specialist.cast import Cast, Person, Standing
from linkers.specialist.conversation import Conversation
from linkers.specialist.mentions import Kind, Mention, Reading, name_start, names_at, next_word
from linkers.specialist.profile import Office, Profile
from linkers.specialist.rules.finding import Finding, one_of
from linkers.specialist.rules.wording import is_definite, is_former, starts_sentence

PARTY_REACH = 45  # characters on each side of a name
JUST_BEFORE = 8  # characters between a seat or an office and the name in brackets after it
GENERATION_DAYS = 5 * 365  # of two who have left, one is forgotten if they left this much earlier
SLIP_LIKENESS = 0.85
SHORTEST_LONE_SURNAME = 3  # letters
UNMISTAKABLE = 7  # letters of a surname that opens a sentence, where any word has a capital

_NAMESAKES = "several people have this name"
_REASONS = {
    Standing.SPEAKS: ("speaks in this debate", 0.98),
    Standing.ATTENDS: ("is present", 0.96),
    Standing.SITS: ("is in office on that day", 0.95),
    Standing.OTHER_HOUSE: ("sits in the other house on that day", 0.85),
    Standing.RECENT: ("is in office around that day", 0.85),
    Standing.FORMER: ("was in office before", 0.75),
    Standing.REMOTE: ("was in office long before", 0.7),
}


class Name(NamedTuple):
    reading: Reading
    end: int
    fits: dict[Person, Fit]


def by_speakers_then_index(mention: Mention, talk: Conversation) -> Finding | None:
    """The paper's rule: a speaker of that name, or else the single member of that house on that day."""
    name = _name_after_cue(mention, talk.cast)
    if not name:
        return None
    bearers = [person for person in name.fits if person.standing >= Standing.SITS]
    if office := mention.cue.office:
        bearers = [person for person in bearers if person.rank(office) is not None]
        if not bearers and is_definite(mention, talk.cast.profile):
            return None
    bearers = narrow(bearers, lambda person: person.speaks)
    reason = "the only speaker" if bearers and bearers[0].speaks else "the only member on that day"
    return one_of(name.end, bearers, f"{reason} with this name", 0.95, _NAMESAKES)


def by_name(mention: Mention, talk: Conversation) -> Finding | None:
    """The nearest bearer of the name whom the form of address or the office fits."""
    cue, profile = mention.cue, talk.cast.profile
    name = _name_after_cue(mention, talk.cast)
    if not name:
        return None
    bearers = [person for person, fit in name.fits.items() if person.may_be(cue.gender) and _is_near(person, fit)]
    if cue.peer:
        bearers = [person for person in bearers if talk.cast.may_be_a_peer(person)]
    if cue.office:
        bearers = _title_bearers(mention, cue.office, name, bearers, talk.cast)
        if not bearers and is_definite(mention, profile):
            return None  # the name starts the next part of the sentence
    elif cue.kind is Kind.NAMED_AFTER:
        bearers = _eponyms(mention, name, bearers, talk)
    finding = _choose(mention, name, bearers, talk)
    if finding.score and _is_likely_an_outsider(mention, name, finding.people[0], talk):
        return Finding(name.end, finding.people, "members go by their seats here, so this may be a namesake")
    return finding


def _title_bearers(mention: Mention, office: Office, name: Name, near: list[Person], cast: Cast) -> list[Person]:
    """Those who hold the office, or else held it. Lists miss posts, so a whole surname may do without one."""
    holders = [person for person in near if person.rank(office) is not None]
    past = [person for person in name.fits if cast.has_held(person, office) and person not in holders]
    if is_former(mention, cast.profile):
        return past or holders
    if holders or is_definite(mention, cast.profile):
        return holders
    return past or [person for person in near if not office.sole and (person.speaks or name.fits[person] > Fit.PART)]


def _is_likely_an_outsider(mention: Mention, name: Name, person: Person, talk: Conversation) -> bool:
    if not (talk.cast.roll.seats and mention.cue.gender) or mention.cue.peer or name.fits[person] is Fit.FULL:
        return False
    return not (person.speaks or person in talk.named or mention.text.endswith("(", 0, mention.start))


def by_slip(mention: Mention, talk: Conversation) -> Finding | None:
    """A speaker's name with a particle too many, or a letter wrong."""
    position = name_start(mention.text, mention.end + 1, talk.cast.profile)
    readings = names_at(mention.text, position) if mention.cue.gender and not mention.cue.peer else ()
    name = next((reading for reading in reversed(readings) if not reading.cut_short), None)
    if not name or not mention.text[position].isupper() or talk.cast.is_first_name(name.words[:1]):
        return None
    index = talk.cast.speakers_names
    surnames = {" ".join(form): form for form in index.forms if form[0][0] == name.words[0][0]}
    close = difflib.get_close_matches(" ".join(name.words), surnames, n=1, cutoff=SLIP_LIKENESS)
    has_particle = name.words[:1] != name.words and name.words[0] in talk.cast.roll.register.names.particles
    form = surnames[close[0]] if close else name.words[1:] if has_particle else ()
    bearers = [
        person for person, fit in index.find(form).items() if fit > Fit.PART and person.may_be(mention.cue.gender)
    ]
    if not bearers:
        return None
    return one_of(position + name.length, bearers, "a speaker has nearly this name", 0.7, _NAMESAKES)


def by_name_alone(mention: Mention, talk: Conversation) -> Finding | None:
    """A full name, or a surname where it can hardly be anything else."""
    name = _name_at(mention.text, mention.start, talk.cast)
    if not name:
        return None
    profile, before = talk.cast.profile, "".join(mention.words_before()[-1:])
    if name.reading.cut_short or before.lower().removesuffix("-") in profile.groups:
        return Finding(name.end)
    if full := [person for person, fit in name.fits.items() if fit is Fit.FULL]:
        least = Standing.FORMER if profile.surnames_alone else Standing.RECENT
        bearers = [person for person in full if person.standing >= least or talk.cast.has_held(person)]
        return _choose(mention, name, bearers, talk)
    if not profile.surnames_alone or not _may_be_a_surname(mention, name, before, profile):
        return None
    bearers = _surname_bearers(mention, name, talk)
    finding = _choose(mention, name, bearers, talk)
    return finding._replace(score=finding.score and round(finding.score - 0.15, 2))


def _surname_bearers(mention: Mention, name: Name, talk: Conversation) -> list[Person]:
    """The likelier a surname is some other word, the nearer its bearer must be."""
    first, *others = name.reading.words
    whole = [person for person, fit in name.fits.items() if fit > Fit.PART]
    candidates = name.fits if others or len(first) > LONGEST_PARTICLE else whole
    familiar = [person for person in candidates if person.speaks or person in talk.named]
    if not others and starts_sentence(mention.text, mention.start):
        if talk.cast.is_common_word(first) or talk.cast.is_first_name((first,)):
            return []
        return familiar or [each for each in whole if len(first) >= UNMISTAKABLE and each.standing >= Standing.SITS]
    if familiar or (not others and (talk.cast.is_first_name((first,)) or talk.cast.is_common_word(first))):
        return familiar
    return [person for person in whole if person.standing]


def _may_be_a_surname(mention: Mention, name: Name, before: str, profile: Profile) -> bool:
    """Not so after an article or someone else's first name, nor as the first half of a compound."""
    text, start = mention.text, mention.start
    if name.end - start < SHORTEST_LONE_SURNAME or text[start : name.end].isupper() or text.startswith("-", name.end):
        return False
    if before.lower() in profile.articles:
        return False
    is_first_name = before[:1].isupper() and before[-1].isalpha()
    return not (is_first_name and not starts_sentence(text, start - len(before) - 1)) and not (
        before[:1].isupper() and before.endswith("-")
    )


def _name_after_cue(mention: Mention, cast: Cast) -> Name | None:
    text, position = mention.text, mention.end
    if position > mention.start:  # else it is a later item of a list
        joints = "- " if mention.cue.kind is Kind.NAMED_AFTER or mention.cue.kind is Kind.ADDRESS else " "
        if not text.startswith(tuple(joints), position):
            return None
        position += 1
        if mention.cue.kind is Kind.NAMED_AFTER and not text[position : position + 1].isupper():
            return None
    return _name_at(text, name_start(text, position, cast.profile), cast)


def _name_at(text: str, position: int, cast: Cast) -> Name | None:
    """The longest known name, but not a stranger's first name that happens to be someone's surname."""
    for reading in names_at(text, position):
        fits = cast.named(reading.words) or _possessors(reading, cast)
        if fits and not (reading.cut_short and _goes_on(text, position, reading, cast)):
            return Name(reading, position + reading.length, fits)
    return None


def _goes_on(text: str, position: int, reading: Reading, cast: Cast) -> bool:
    is_particle = reading.words[-1] in cast.roll.register.names.particles
    return is_particle or (cast.is_first_name(reading.words) and bool(next_word(text, position + reading.length)))


def _possessors(reading: Reading, cast: Cast) -> dict[Person, Fit]:
    *first, last = reading.words
    for ending in cast.profile.possessives:
        if last.endswith(ending) and (fits := cast.named((*first, last.removesuffix(ending)))):
            return {person: fit for person, fit in fits.items() if fit > Fit.PART and person.standing}
    return {}


def _is_near(person: Person, fit: Fit) -> bool:
    """The less of a name is given, the nearer its bearer must be."""
    if fit is Fit.PART:
        return person.standing >= Standing.RECENT
    return person.standing >= Standing.FORMER


def _eponyms(mention: Mention, name: Name, bearers: list[Person], talk: Conversation) -> list[Person]:
    """After a space the name may as well be the motion's subject."""
    if mention.text[mention.end : mention.end + 1] == " ":
        return [person for person in bearers if name.fits[person] > Fit.PART and person.standing >= Standing.SITS]
    return bearers


def _choose(mention: Mention, name: Name, bearers: list[Person], talk: Conversation) -> Finding:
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
        near = [each.person for each in talk.just_named(mention.start, len(mention.text))]
        near += [*talk.others(-1, in_scene=True), *talk.others(1, in_scene=True)]
        if person := next(filter(bearers.__contains__, near), None):
            return Finding(name.end, [person], "the bearer of this name who was just named or is in this scene", 0.85)
    if len(bearers) != 1:
        return Finding(name.end, bearers, _NAMESAKES)
    reason, score = _REASONS[bearers[0].standing]
    return Finding(name.end, bearers, f"has this name and {reason}", score)


def _has_party_beside(person: Person, mention: Mention, name: Name, cast: Cast) -> bool:
    """As in "Mrs Vale (Coast Party)", "Mrs Vale of the Coast Party" and "Coast Party colleague Vale"."""
    if not person.party:
        return False
    after = words(mention.text[name.end : name.end + PARTY_REACH].partition(".")[0])
    while after and after[0] in cast.profile.fillers - cast.profile.conjunctions:
        after = after[1:]
    before = words(mention.text[max(0, mention.start - PARTY_REACH) : mention.start].rpartition(",")[2])
    party_names = cast.profile.party_names.get(words(person.party), (words(person.party),))
    return any(party and (after[: len(party)] == party or before[-len(party) :] == party) for party in party_names)
