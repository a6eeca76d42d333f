"""Links parties and parliamentary groups by name (section 3.1 of the paper), and optionally by year."""

import datetime
import re
from dataclasses import replace
from functools import cache, partial

from linkers.debate import Debate
from linkers.identity import Identity, wikipedia_page
from linkers.links import Entity, Link
from linkers.register import Register
from linkers.register.entry import RegisterEntry
from linkers.register.names import Fit, words
from linkers.specialist.name_search import Dictionary, NameEntry, NameHit
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Party, Profile

SYSTEM = "parties"
SCORE = 0.95
LOOK_BACK = 40  # characters: room for two words

_WORD_IN_MID_SENTENCE = re.compile(r"[\w,] (\w+) $")


class PartyLinker:
    def __init__(self, register: Register, profiles: Profiles, by_date: bool) -> None:
        self._profiles, self._by_date = profiles, by_date
        self._dictionary_for = cache(partial(_dictionary, register))

    def link(self, debate: Debate) -> list[list[Link]]:
        return self.link_hits(debate, self.dictionary(debate).find_in_each([each.text for each in debate.speeches]))

    def dictionary(self, debate: Debate) -> Dictionary[Party | None]:
        """The party names for this debate. The value None marks a phrase that only looks like one."""
        profile = self._profiles.choose(debate.parliament, debate.language)
        return self._dictionary_for(profile, _parties_apply(debate, profile), self._year(debate))

    def link_hits(self, debate: Debate, found: list[list[NameHit[Party | None]]]) -> list[list[Link]]:
        year = self._year(debate)
        return [
            [
                _link(start, end, parties, year)
                for start, end, parties in hits
                if all(parties) and not _is_inside_a_name(start, end, speech.text)
            ]
            for speech, hits in zip(debate.speeches, found, strict=True)
        ]

    def _year(self, debate: Debate) -> int | None:
        return debate.date.year if debate.date and self._by_date else None


def _parties_apply(debate: Debate, profile: Profile) -> bool:
    """Whether the profile's parties apply. If the debate names no parliament, its speakers' parties decide."""
    if debate.parliament and profile.parliament:
        return debate.parliament == profile.parliament
    parties = {words(speaker.party) for speaker in debate.speakers if speaker.party}
    return not parties or not parties.isdisjoint(profile.party_names)


def known_parties(register: Register, profile: Profile) -> list[Party]:
    """The register's parties and the profile's. One that both know has the register's URI, and the names of both."""
    equivalences = [
        Entity(record.entity.uri, same_as=party.entity.uris)
        for record in register.parties
        if (party := _profile_party(record, profile))
    ]
    identity = Identity(
        [*(record.entity for record in register.parties), *(each.entity for each in profile.parties), *equivalences]
    )
    uncommon = {name.lower() for party in profile.parties for name in party.names}
    common = {name.lower() for party in profile.parties for name in party.exact}
    known = {identity.key(party.entity.uri): party for party in profile.parties}
    parties, taken = [], set()
    for record in register.parties:
        names = _names(record)
        taken |= {name.lower() for name in names}
        # A single word that the profile does not know may well be a common one.
        exact = [name for name in names if name.lower() in common or (name.isalpha() and name.lower() not in uncommon)]
        party = known.pop(identity.key(record.entity.uri), None) or _dated(record)
        own = tuple(name for name in names if name not in exact)
        parties.append(
            replace(
                party, entity=identity.complete(record.entity), names=own + party.names, exact=(*exact, *party.exact)
            )
        )
    for party in known.values():
        names, exact = ([name for name in each if name.lower() not in taken] for each in (party.names, party.exact))
        parties.append(replace(party, names=tuple(names), exact=tuple(exact)))
    return parties


def _names(record: RegisterEntry) -> list[str]:
    return list(dict.fromkeys(name for term in record.terms for name in (term.name, term.party) if name))


def _dated(record: RegisterEntry) -> Party:
    """Registers date a party by its seats, but it is mentioned before it has any, so only the end year is kept."""
    end = max(term.end.year if term.end else datetime.MAXYEAR for term in record.terms)
    return Party(page="", end=end, entity=record.entity)


def _profile_party(record: RegisterEntry, profile: Profile) -> Party | None:
    """The profile's one party with the same name, unless the register gives another page."""
    if any(page and page[0] == profile.language for page in map(wikipedia_page, record.entity.uris)):
        return None
    name = words(record.entity.label)
    parties = [party for party in profile.parties if name in map(words, party.names + party.exact)]
    return parties[0] if len(parties) == 1 else None


def _dictionary(register: Register, profile: Profile, applies: bool, year: int | None) -> Dictionary[Party | None]:
    entries: list[NameEntry[Party | None]] = [NameEntry(phrase, None) for phrase in profile.words.not_parties]
    groups = profile.words.groups
    for party in known_parties(register, profile if applies else replace(profile, parties=())):
        if year and year < party.start:
            continue
        for name in party.names + party.exact:
            first, _, rest = name.replace("-", " ", 1).partition(" ")
            is_group = first.lower() in groups and rest
            is_surname = not name.isupper() and Fit.SURNAME in register.names.find(words(name)).values()
            if is_group or (is_surname and groups):
                # A group that is called after its members needs the word "group", or it would match the member.
                members = name[len(first) + 1 :] if is_group else name
                entries += (NameEntry(group + joint + members, party) for group in groups for joint in " -")
            else:
                entries.append(NameEntry(name, party, exact=name in party.exact))
                entries += (NameEntry(name + group, party, exact=True) for group in groups)
    return Dictionary(entries)


def _is_inside_a_name(start: int, end: int, text: str) -> bool:
    """A plain word between two capitalised ones belongs to some longer name."""
    word, after = text[start:end], text[end : end + 2]
    if not (word.isalpha() and word.istitle() and after.startswith(" ") and after.isupper()):
        return False
    before = _WORD_IN_MID_SENTENCE.search(text, max(0, start - LOOK_BACK), start)
    return before is not None and before[1].istitle()


def _link(start: int, end: int, named: list[Party | None], year: int | None) -> Link:
    parties = list(filter(None, named))
    if len(parties) == 1:
        return Link(start, end, parties[0].entity, SYSTEM, SCORE, "a name of this party")
    if year and len(current := [party for party in parties if year <= party.end]) == 1:
        return Link(start, end, current[0].entity, SYSTEM, 0.9, "the party that has this name in that year")
    contenders = tuple(party.entity for party in parties)
    return Link(start, end, None, SYSTEM, None, "several parties have this name", contenders)
