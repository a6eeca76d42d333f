"""Searches what the specialist linkers know by other words than a label: parties, institutions and offices."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from linkers.debate import Debate
from linkers.links import Entity
from linkers.register import Register
from linkers.register.names import Words, words
from linkers.register.term import Term
from linkers.specialist.institutions.names import InstitutionNames
from linkers.specialist.parties import known_parties
from linkers.specialist.profiles.profile import Profile

SHORTEST_START = 2  # letters; a single one would find nearly everything


class _Bearer(NamedTuple):
    entity: Entity
    start: int  # the years in which it had the name
    end: int


class KnownNames:
    """The names of one parliament, in one language."""

    def __init__(self, register: Register, profile: Profile, parliament: str, language: str) -> None:
        self._register, self._profile = register, profile
        is_borrowed = profile.is_borrowed_by(parliament)
        self._institutions = _institutions(profile, parliament.upper() or profile.parliament, language)
        self._bearers: dict[Words, dict[_Bearer, None]] = defaultdict(dict)
        for party in known_parties(register, Profile(language) if is_borrowed else profile):
            for name in party.names + party.exact:
                self._bearers[words(name)][_Bearer(party.entity, party.start, party.end)] = None
        for name, meaning, _ in self._institutions.dictionary.entries:
            if known := meaning.known:
                bearer = _Bearer(known.entity, known.institution.start, known.institution.end)
                for each in (name, *known.institution.subjects):
                    self._bearers[words(each)][bearer] = None

    @property
    def entities(self) -> list[Entity]:
        return list(dict.fromkeys(bearer.entity for bearers in self._bearers.values() for bearer in bearers))

    def called(self, text: str, day: datetime.date | None) -> list[Entity]:
        """What goes by exactly these words. What did so on that day comes first."""
        bearers = sorted(self._bearers.get(words(text), ()), key=lambda bearer: not _is_current(bearer, day))
        return [*self._holders(text, day), *self._ours(text, day), *(bearer.entity for bearer in bearers)]

    def containing(self, text: str, day: datetime.date | None) -> list[Entity]:
        """What has a name with all these words, of which the last may be unfinished. The closest come first."""
        *whole, last = words(text) or ("",)
        if not whole and len(last) < SHORTEST_START:
            return []
        first = (whole or [last])[0]
        found = [
            (not _is_current(bearer, day), not name[0].startswith(first), len("".join(name)), bearer.entity)
            for name, bearers in self._bearers.items()
            if all(word in name for word in whole) and any(word.startswith(last) for word in name)
            for bearer in bearers
        ]
        found.sort(key=lambda each: (*each[:3], each[3].uri))
        return list(dict.fromkeys([*self._holders(text, day, is_unfinished=True), *(each[3] for each in found)]))

    def of_other_gender(self, text: str, people: Iterable[Entity]) -> Iterator[Entity]:
        """Those whom a form of address in the text rules out, as "de heer" does a woman."""
        addressed = {self._profile.addresses.genders.get(word) for word in text.lower().split()} - {None, ""}
        for entity in people if addressed else ():
            record = self._register.record(entity.uri)
            gender = record and not record.is_party and (record.gender or self._profile.gender_of(entity.label))
            if gender and gender not in addressed:
                yield entity

    def _ours(self, text: str, day: datetime.date | None) -> Iterator[Entity]:
        """The houses for "Kamer", and the cabinet of that day for "kabinet"."""
        typed = words(text)
        entries = self._institutions.references.entries
        for meaning in dict.fromkeys(entry.value for entry in entries if typed in _tails(entry.name)):
            yield from (known.entity for known in self._institutions.meant([meaning], Debate("", (), date=day)))

    def _holders(self, text: str, day: datetime.date | None, is_unfinished: bool = False) -> list[Entity]:
        """Who holds an office on that day, as in "premier" or "minister van Financiën"."""
        profile, typed = self._profile, words(text)
        while typed and typed[0] in profile.introductions:
            typed = typed[1:]
        names = [(words(name), office) for office in profile.offices for name in office.all_names]
        named = [(name, office) for name, office in names if name and typed[: len(name)] == name]
        if longest := max(named, key=lambda each: len(each[0]), default=None):
            roles, subjects = longest[1].roles, profile.subjects(" ".join(typed[len(longest[0]) :]))
        else:
            roles, subjects = frozenset(), ()
        begun = [office for name, office in names if is_unfinished and typed and _begins(name, typed)]
        sole = {role for office in begun if office.sole for role in office.roles}
        if not (roles or sole):
            return []

        def fits(term: Term) -> bool:
            return term.role in sole or (term.role in roles and self._has_portfolio(term, subjects, is_unfinished))

        held = [record for record in self._register.records if any(map(fits, record.terms_on(day)))]
        return sorted((record.on(day) for record in held), key=lambda entity: (entity.label, entity.uri))

    def _has_portfolio(self, term: Term, subjects: Words, is_unfinished: bool) -> bool:
        if not subjects:
            return True
        profile = self._profile
        own = set(profile.subjects(term.portfolio))
        departments = {each for name, each in profile.department_called.items() if name and own >= set(name)}
        names = [own, *(set(name) for name, each in profile.department_called.items() if each in departments)]
        *whole, last = subjects
        return any(
            name >= set(whole) and any(word == last or (is_unfinished and word.startswith(last)) for word in name)
            for name in names
        )


_institutions = lru_cache(maxsize=8)(InstitutionNames)


def _is_current(bearer: _Bearer, day: datetime.date | None) -> bool:
    return not day or bearer.start <= day.year <= bearer.end


def _tails(phrase: str) -> tuple[Words, Words]:
    """Its words, with and without the article."""
    return words(phrase), words(phrase)[1:] or words(phrase)


def _begins(name: Words, typed: Words) -> bool:
    return len(start := " ".join(typed)) > SHORTEST_START and " ".join(name).startswith(start)
