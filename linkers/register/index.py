"""The register: terms gathered by person and party, to be asked by URI, name and date."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from linkers.debate import GOVERNMENT_ROLES, Debate, Speaker
from linkers.identity import spelling_key, spelling_keys
from linkers.links import Entity
from linkers.register.merging import merge
from linkers.register.names import Fit, NameIndex, Words, first_name, forms, may_abbreviate, surname_in, words
from linkers.register.record import CAREER_GAP_DAYS, Record
from linkers.register.search import WordIndex
from linkers.register.term import Term

T = TypeVar("T")


class Register:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self.records = merge(terms)
        self._by_uri = {key: record for record in self.records for key in spelling_keys(record.entity)}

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

    def find(self, text: str, day: datetime.date | None = None) -> list[Record]:
        """All that `search` finds. Without a text, everyone in office on that day, or everyone."""
        if text:
            return self._words.search(text, day)
        return sorted((each for each in self.records if each.sits(day)), key=lambda each: words(each.entity.label))

    def identify(self, speaker: Speaker, debate: Debate) -> Entity | None:
        """The register's person for a file's speaker, if there is no doubt."""
        record = self.record(speaker.uri, *speaker.same_as)
        if not record:
            namesakes = self._by_full_name(speaker, debate) or self._by_surname(speaker, debate)
            namesakes = narrow(
                namesakes,
                lambda record: record.sits(debate.date),
                lambda record: _has_role(record, speaker, debate),
                lambda record: may_abbreviate(record.party_on(debate.date), speaker.party),
            )
            record = namesakes[0] if len(namesakes) == 1 else None
        return record.on(debate.date) if record else None

    def record(self, *uris: str) -> Record | None:
        """The record of the first of these URIs that has one."""
        return next(filter(None, (self._by_uri.get(spelling_key(uri)) for uri in uris if uri)), None)

    def bearers(self, form: Words) -> dict[Record, Fit]:
        """Who has this name. Someone without dates would seem always in office, so gives way to anyone with them."""
        bearers = self.names.find(form)
        if any(record.is_dated for record in bearers):
            return {record: fit for record, fit in bearers.items() if record.is_dated}
        return bearers

    def government(self, day: datetime.date) -> list[tuple[Record, Term]]:
        """The posts that are held on a day."""
        return [(record, term) for record, term in self._posts if term.covers(day)]

    @cached_property
    def parties(self) -> list[Record]:
        return [record for record in self.records if record.is_party]

    @cached_property
    def names(self) -> NameIndex[Record]:
        return NameIndex(
            (name, surname, record)
            for record in self.records
            if not record.is_party
            for name, surname in dict.fromkeys((term.name, term.surname) for term in record.terms)
        )

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self.records)

    @cached_property
    def _posts(self) -> list[tuple[Record, Term]]:
        return [(record, term) for record in self.records for term in record.terms if term.role in GOVERNMENT_ROLES]

    def _by_full_name(self, speaker: Speaker, debate: Debate) -> list[Record]:
        full_names = [form for form, fit in forms(speaker.name, speaker.surname) if fit is Fit.FULL]
        for form in sorted(full_names, key=len, reverse=True):
            bearers = [record for record, fit in self.names.find(form).items() if fit is Fit.FULL]
            if near := [record for record in bearers if record.days_from(debate.date) <= CAREER_GAP_DAYS]:
                return near
        return []

    def _by_surname(self, speaker: Speaker, debate: Debate) -> list[Record]:
        """A surname proves less, so the date must be known and nothing else may disagree."""
        if not debate.date:
            return []
        bearers, initial = self.bearers(words(speaker.name)), ""
        if not bearers:  # lists differ on first names: Robert or Rob
            bearers = self.bearers(words(speaker.surname or surname_in(speaker.name)))
            initial = "".join(first_name(speaker.name, speaker.surname))[:1]
        fitting = [
            record
            for record in bearers
            if _has_role(record, speaker, debate)
            and "".join(words(record.entity.label)).startswith(initial)
            and not _in_other_party(record, speaker, debate)
        ]
        return narrow(fitting, lambda record: bearers[record] > Fit.PART)


def narrow(candidates: Sequence[T], *preferences: Callable[[T], bool]) -> list[T]:
    """Apply each preference in turn, unless it would leave nobody."""
    left = list(candidates)
    for preferred in preferences:
        if len(left) > 1:
            left = list(filter(preferred, left)) or left
    return left


def _has_role(record: Record, speaker: Speaker, debate: Debate) -> bool:
    if speaker.role in GOVERNMENT_ROLES:
        return any(term.role in GOVERNMENT_ROLES or not term.role for term in record.terms_on(debate.date))
    return record.sits(debate.date, debate.house)


def _in_other_party(record: Record, speaker: Speaker, debate: Debate) -> bool:
    parties = [term.party for term in record.terms_on(debate.date) if term.party]
    return bool(speaker.party and parties) and not any(may_abbreviate(party, speaker.party) for party in parties)
