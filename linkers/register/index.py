"""The register: terms gathered by person and party, to be asked by URI, name and date."""

import datetime
from collections.abc import Iterable, Set
from functools import cached_property

from linkers.debate import GOVERNMENT_ROLES, Debate, Speaker
from linkers.identity import spelling_key, spelling_keys
from linkers.links import Entity
from linkers.register.matching import Matcher
from linkers.register.merging import merge
from linkers.register.names import Fit, NameIndex, Words, words
from linkers.register.parliaments import Parliaments
from linkers.register.record import RegisterEntry
from linkers.register.search import WordIndex
from linkers.register.term import Origin, Term


class Register:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._terms = list(terms)
        self._parts: dict[frozenset[Origin], Register] = {}
        self.records = merge(self._terms)
        self._by_uri = {key: record for record in self.records for key in spelling_keys(record.entity)}

    def part_for(self, debate: Debate, parties: Set[Words]) -> "Register":
        """The register as it would be without the sources of other parliaments. `parties` are those of its own."""
        if not (foreign := self._foreign(debate, parties)):
            return self
        if foreign not in self._parts:  # merged anew, since a foreign namesake or premier changes a record
            self._parts[foreign] = Register(term for term in self._terms if term.origin not in foreign)
        return self._parts[foreign]

    def sources_for(self, debate: Debate, parties: Set[Words]) -> set[str]:
        """The names of the sources that have a share in that part."""
        return {source for source, _ in self._origins - self._foreign(debate, parties)}

    def entity(self, uri: str, day: datetime.date | None = None) -> Entity | None:
        """The person or party behind any of its URIs, described as on that day."""
        record = self.record(uri)
        return record.on(day) if record else None

    def terms(self, uri: str) -> list[Term]:
        """Someone's terms, the earliest first."""
        record = self.record(uri)
        return sorted(record.terms if record else (), key=Term.sort_key)

    def search(self, text: str, day: datetime.date | None = None, limit: int = 10) -> list[Entity]:
        """People and parties by a name or part of one. Of equal matches, those in office on that day come first."""
        return [record.on(day) for record in self._words.search(text, day)[:limit]]

    def find(self, text: str, day: datetime.date | None = None) -> list[RegisterEntry]:
        """All that `search` finds. Without a text, everyone in office on that day, or everyone."""
        if text:
            return self._words.search(text, day)
        return sorted((each for each in self.records if each.sits(day)), key=lambda each: words(each.entity.label))

    def identify(self, speaker: Speaker, debate: Debate) -> Entity | None:
        """The register's person for a file's speaker, if there is no doubt."""
        record = self.record(speaker.uri, *speaker.same_as)
        if not record or (record.is_local and not record.is_dated):  # merging lacked the date that the debate has
            record = self._matcher.match(speaker, debate.date, debate.house) or record
        return record.on(debate.date) if record else None

    def record(self, *uris: str) -> RegisterEntry | None:
        """The record of the first of these URIs that has one."""
        return next(filter(None, (self._by_uri.get(spelling_key(uri)) for uri in uris if uri)), None)

    def bearers(self, form: Words) -> dict[RegisterEntry, Fit]:
        """Who has this name. Someone without dates would seem always in office, so gives way to anyone with them."""
        return self._matcher.bearers(form)

    def government(self, day: datetime.date) -> list[tuple[RegisterEntry, Term]]:
        """The posts that are held on a day."""
        return [(record, term) for record, term in self._posts if term.covers(day)]

    @cached_property
    def parties(self) -> list[RegisterEntry]:
        return [record for record in self.records if record.is_party]

    @property
    def names(self) -> NameIndex[RegisterEntry]:
        return self._matcher.names

    def _foreign(self, debate: Debate, parties: Set[Words]) -> frozenset[Origin]:
        is_plain = len(self._origins) < 2 and not any(parliament for _, parliament in self._origins)
        if is_plain or not self._parliaments.may_have_foreign(debate.parliament):
            return frozenset()
        speakers = debate.speakers
        known = {
            self.record(each.uri, *each.same_as) or self._matcher.match(each, debate.date, debate.house)
            for each in speakers
        }
        parties = parties | {words(each.party) for each in speakers if each.party}
        return self._parliaments.foreign(debate.parliament, list(filter(None, known)), parties)

    @cached_property
    def _origins(self) -> set[Origin]:
        return {term.origin for term in self._terms}

    @cached_property
    def _parliaments(self) -> Parliaments:
        return Parliaments(self.records)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.records)

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self.records)

    @cached_property
    def _posts(self) -> list[tuple[RegisterEntry, Term]]:
        return [(record, term) for record in self.records for term in record.terms if term.role in GOVERNMENT_ROLES]
