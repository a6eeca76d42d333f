"""The register: terms gathered by person and party, to be asked by URI, name and date."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from linkers.debate import GOVERNMENT_ROLES, Debate, Role, Speaker
from linkers.identity import Identity
from linkers.links import Entity, EntityType
from linkers.register.names import Fit, NameIndex, first_name, forms, may_abbreviate, surname_in, words
from linkers.register.record import Record
from linkers.register.search import WordIndex
from linkers.register.term import Term

T = TypeVar("T")

# Lists have gaps and stop at some day, so a full name is trusted this far from a known term.
CAREER_GAP_DAYS = 12 * 365


class Register:
    """Terms that share an identifier are about one person or party, who goes by the URI and name of the first."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        entities = {term: _entity(term) for term in terms}
        self._identity = Identity(entities.values())
        grouped: dict[str, list[Term]] = {}
        for term in entities:
            grouped.setdefault(self._identity.key(term.uri), []).append(term)
        self._records = {
            key: Record(self._identity.complete(entities[group[0]]), tuple(group)) for key, group in grouped.items()
        }

    def entity(self, uri: str, day: datetime.date | None = None) -> Entity | None:
        """The person or party behind any of its URIs, described as on that day."""
        record = self.record(uri)
        return record.on(day) if record else None

    def terms(self, uri: str) -> list[Term]:
        """Someone's terms, the earliest first."""
        record = self.record(uri)
        return sorted(record.terms if record else (), key=lambda term: term.start or datetime.date.min)

    def search(self, text: str, day: datetime.date | None = None, limit: int = 10) -> list[Entity]:
        """People and parties by a name or part of one. Of equal matches, those in office on that day come first."""
        return [record.on(day) for record in self._words.search(text, day, limit)]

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
        return next(filter(None, (self._records.get(self._identity.key(uri)) for uri in uris if uri)), None)

    def government(self, day: datetime.date) -> list[tuple[Record, Term]]:
        """The posts that are held on a day."""
        return [(record, term) for record, term in self._posts if term.covers(day)]

    @cached_property
    def parties(self) -> list[Record]:
        return [record for record in self._records.values() if record.is_party]

    @cached_property
    def names(self) -> NameIndex[Record]:
        return NameIndex(
            (name, surname, record)
            for record in self._records.values()
            if not record.is_party
            for name, surname in dict.fromkeys((term.name, term.surname) for term in record.terms)
        )

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self._records.values())

    @cached_property
    def _posts(self) -> list[tuple[Record, Term]]:
        records = self._records.values()
        return [(record, term) for record in records for term in record.terms if term.role in GOVERNMENT_ROLES]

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
        bearers, initial = self.names.find(words(speaker.name)), ""
        if not bearers:  # lists differ on first names: Robert or Rob
            bearers = self.names.find(words(speaker.surname or surname_in(speaker.name)))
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


def _entity(term: Term) -> Entity:
    type = EntityType.ORGANISATION if term.role is Role.PARTY else EntityType.PERSON
    return Entity(term.uri, term.name, type, term.same_as)


def _has_role(record: Record, speaker: Speaker, debate: Debate) -> bool:
    if speaker.role in GOVERNMENT_ROLES:
        return any(term.role in GOVERNMENT_ROLES or not term.role for term in record.terms_on(debate.date))
    return record.sits(debate.date, debate.house)


def _in_other_party(record: Record, speaker: Speaker, debate: Debate) -> bool:
    parties = [term.party for term in record.terms_on(debate.date) if term.party]
    return bool(speaker.party and parties) and not any(may_abbreviate(party, speaker.party) for party in parties)
