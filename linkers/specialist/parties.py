"""Links parties and parliamentary groups by name (section 3.1 of the paper), and optionally by year."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from urllib.parse import quote

from linkers.debate import Debate
from linkers.identity import Identity, wikipedia_page
from linkers.links import Entity, EntityType, Link
from linkers.readers.files.fillers import is_filler
from linkers.register import Register
from linkers.register.entry import RegisterEntry
from linkers.register.names import Fit, Words, is_capitalised, words
from linkers.specialist.members.rules.common import starts_sentence
from linkers.specialist.name_search import Dictionary, NameEntry, NameHit
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Party, Profile

SYSTEM = "parties"
SCORE = 0.95
LABELLED = "urn:tellers:party:"  # starts the URI of a party that is only known as its members' label
LOOK_BACK = 40  # characters: room for two words

_NO_PARTY = re.compile(r"independ\w*|none|other|unknown|unaffiliated|government", re.I)
_WORD_IN_MID_SENTENCE = re.compile(r"[\w,] (\w+) $")


class PartyLinker:
    def __init__(self, register: Register, profiles: Profiles, by_date: bool) -> None:
        self._profiles, self._by_date = profiles, by_date
        self._register = register
        self._labels = {term.party for record in register.records if not record.is_party for term in record.terms}
        self._known = cache(self._known_parties)
        self._dictionary_for = lru_cache(maxsize=64)(self._dictionary)

    def link(self, debate: Debate) -> list[list[Link]]:
        return self.link_hits(debate, self.dictionary(debate).find_in_each([each.text for each in debate.speeches]))

    def dictionary(self, debate: Debate) -> Dictionary[Party | None]:
        """The party names for this debate. The value None marks a phrase that only looks like one."""
        profile = self._profiles.choose(debate.parliament, debate.language)
        applies = self._applies(profile, debate)
        _, names = self._known(profile, applies)
        labels = {speech.speaker.party for speech in debate.speeches} - self._labels if self._by_date else set()
        new = frozenset(label for label in labels if label and words(label) not in names)
        return self._dictionary_for(profile, applies, self._year(debate), new, debate.parliament)

    def _applies(self, profile: Profile, debate: Debate) -> bool:
        """Whether the profile's parties are the debate's. Minutes name few parties, so their register counts."""
        listed = () if debate.parliament else [words(label) for label in self._labels if _may_be_party(label)]
        if not listed or not any(self._register.identify(speaker, debate) for speaker in debate.speakers):
            return profile.has_parties_of(debate)
        return not profile.party_names.keys().isdisjoint([*listed, *(words(each.party) for each in debate.speakers)])

    def _known_parties(self, profile: Profile, applies: bool) -> tuple[list[Party], set[Words]]:
        parties = known_parties(self._register, profile if applies else replace(profile, parties=()))
        return parties, {words(name) for party in parties for name in party.names + party.exact}

    def _dictionary(
        self, profile: Profile, applies: bool, year: int | None, labels: frozenset[str], parliament: str
    ) -> Dictionary[Party | None]:
        known, _ = self._known(profile, applies)
        used = self._labels | labels if self._by_date else ()
        labelled = _labelled(used, known, self._register, profile, parliament)
        return _dictionary(self._register, profile, (*known, *labelled), year)

    def link_hits(self, debate: Debate, found: list[list[NameHit[Party | None]]]) -> list[list[Link]]:
        year, openers = self._year(debate), self._profiles.choose(debate.parliament, debate.language).words.openers
        return [
            [
                _link(start, end, parties, year)
                for start, end, parties in hits
                if all(parties) and not _is_inside_a_name(start, end, speech.text)
                if not (openers and speech.text[start:end].lower() in openers and starts_sentence(speech.text, start))
            ]
            for speech, hits in zip(debate.speeches, found, strict=True)
        ]

    def _year(self, debate: Debate) -> int | None:
        return debate.date.year if debate.date and self._by_date else None


def known_parties(register: Register, profile: Profile) -> list[Party]:
    """The register's parties and the profile's. One that both know has the register's URI, and the names of both."""
    entities = [record.entity for record in register.parties] + [party.entity for party in profile.parties]
    identity = Identity([*entities, *_equivalences(register, profile)])
    uncommon = {name.lower() for party in profile.parties for name in party.names}
    common = {name.lower() for party in profile.parties for name in party.exact}
    known = {identity.key(party.entity.uri): party for party in profile.parties}
    groups: dict[str, list[RegisterEntry]] = {}
    for record in register.parties:
        groups.setdefault(identity.key(record.entity.uri), []).append(record)
    members = Counter(term.party for record in register.records if not record.is_party for term in record.terms)
    parties, taken = [], set()
    for key, records in groups.items():
        names = list(dict.fromkeys(name for record in records for name in _names(record)))
        taken |= {name.lower() for name in names}
        # A single word that the profile does not know may well be a common one.
        exact = [name for name in names if name.lower() in common or (name.isalpha() and name.lower() not in uncommon)]
        party = known.pop(key, None) or Party(page="")
        party = replace(party, end=max(party.start, min(party.end, _last_year(records))))
        largest = max(records, key=lambda record: sum(members[name] for name in _names(record)))
        entity = identity.complete(largest.entity)
        own = tuple(name for name in names if name not in exact)
        parties.append(replace(party, entity=entity, names=own + party.names, exact=(*exact, *party.exact)))
    for party in known.values():
        names, exact = ([name for name in each if name.lower() not in taken] for each in (party.names, party.exact))
        parties.append(replace(party, names=tuple(names), exact=tuple(exact)))
    return parties


def _equivalences(register: Register, profile: Profile) -> Iterator[Entity]:
    """Ties each of the register's parties to the profile's. A corpus may also list one party anew for each term."""
    first: dict[tuple[str, Words], str] = {}
    for record in register.parties:
        uri = record.entity.uri
        if party := _profile_party(record, profile):
            yield Entity(uri, same_as=party.entity.uris)
        elif record.is_local:
            yield Entity(uri, same_as=(first.setdefault((record.terms[0].source, words(record.entity.label)), uri),))


def _names(record: RegisterEntry) -> list[str]:
    return list(dict.fromkeys(name for term in record.terms for name in (term.name, term.party) if name))


def _last_year(records: list[RegisterEntry]) -> int:
    """Registers date a party by its seats, but it is mentioned before it has any, so only the end year is kept."""
    return max(term.end.year if term.end else datetime.MAXYEAR for record in records for term in record.terms)


def _profile_party(record: RegisterEntry, profile: Profile) -> Party | None:
    """The profile's one party with the same name, or else the same abbreviation.

    If the register gives another page, the name and the abbreviation must both agree.
    """
    label, names = words(record.entity.label), {*map(words, _names(record))}
    shared = {party: names.intersection(map(words, party.names + party.exact)) for party in profile.parties}
    if any(page and page[0] == profile.language for page in map(wikipedia_page, record.entity.uris)):
        parties = [party for party in profile.parties if len(shared[party]) > 1]
    else:
        parties = [party for party in profile.parties if label in shared[party]]
        if not parties and (record.is_local or record.terms[0].parliament == profile.parliament != ""):
            parties = [party for party in profile.parties if shared[party]]
    return parties[0] if len(parties) == 1 else None


def _labelled(
    labels: Iterable[str], known: list[Party], register: Register, profile: Profile, parliament: str
) -> Iterator[Party]:
    """The parties that only their members' labels show.

    Beside a list of parties only acronyms are trusted, and outside a parliament also names of several words: a council
    has local parties beside the national ones.
    """
    seen = {words(name) for party in known for name in party.names + party.exact}
    seen |= {*map(words, profile.words.not_parties | profile.words.chair)}
    for label in sorted(labels):
        is_wing = any((word,) in seen for word in words(label))  # of a known party: "ABC/Vale"
        is_acronym = " " not in label and sum(map(str.isupper, label)) > 1 and not is_wing
        is_local = not parliament and " " in label and not is_wing and not _NO_PARTY.match(label)
        is_name = (not known or is_local) and _may_be_party(label)
        if (is_acronym or is_name) and len(label) > 1 and words(label) not in seen and not is_filler(label):
            seen.add(words(label))
            uri = LABELLED + ":".join(filter(None, [parliament, quote(label, safe="")]))
            if is_acronym or not register.names.find(words(label)):
                yield Party(page="", exact=(label,), entity=Entity(uri, label, EntityType.ORGANISATION))


def _may_be_party(label: str) -> bool:
    return is_capitalised(label) and not _NO_PARTY.fullmatch(label)


def _dictionary(
    register: Register, profile: Profile, parties: tuple[Party, ...], year: int | None
) -> Dictionary[Party | None]:
    entries: list[NameEntry[Party | None]] = [NameEntry(phrase, None) for phrase in profile.words.not_parties]
    groups = profile.words.groups
    for party in parties:
        if year and year < party.start:
            continue
        for name in party.names + party.exact:
            if len(name) == 1:  # an initial or a preposition, far more often than a party
                continue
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
    return Dictionary(entries, profile.inflection)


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
