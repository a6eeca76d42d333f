"""Which terms are about the same person or party."""

import datetime
import re
from collections.abc import Iterable, Iterator

from linkers.debate import Role
from linkers.identity import Identity, spelling_key, wikipedia_page
from linkers.links import Entity, EntityType
from linkers.register.names import Words, first_name, words
from linkers.register.record import CAREER_GAP_DAYS, Record
from linkers.register.term import Term

_LOCAL_ID = re.compile(r"[^/:#]*$")


def merge(terms: Iterable[Term]) -> list[Record]:
    """Terms go together by a shared identifier, or across lists by a full name with fitting dates.

    A record has the URI and the name of its first term.
    """
    entities = {term: _entity(term) for term in terms}
    records = _group(entities, bridges=[])
    bridges = [Entity(one.entity.uri, same_as=(other.entity.uri,)) for one, other in _pairs(records)]
    return _group(entities, bridges) if bridges else records


def _entity(term: Term) -> Entity:
    type = EntityType.ORGANISATION if term.role is Role.PARTY else EntityType.PERSON
    return Entity(term.uri, term.name, type, term.same_as)


def _group(entities: dict[Term, Entity], bridges: list[Entity]) -> list[Record]:
    identity = Identity([*entities.values(), *bridges])
    groups: dict[str, list[Term]] = {}
    for term in entities:
        groups.setdefault(identity.key(term.uri), []).append(term)
    return [Record(identity.complete(entities[terms[0]]), tuple(terms)) for terms in groups.values()]


def _pairs(records: list[Record]) -> Iterator[tuple[Record, Record]]:
    """Contemporaries with one full name, unless some list has two of them: then they are namesakes."""
    by_name: dict[Words, list[Record]] = {}
    for record in records:
        if not record.is_party:
            names = {(term.name, term.surname) for term in record.terms}
            for name in {words(name) for name, surname in names if first_name(name, surname)}:
                by_name.setdefault(name, []).append(record)
    for bearers in by_name.values():
        if len(bearers) > 1 and not any(_are_namesakes(bearers, record) for record in bearers):
            yield from ((one, other) for one in bearers for other in _contemporaries(bearers, one))


def _are_namesakes(bearers: list[Record], record: Record) -> bool:
    lists = [each for bearer in (record, *_contemporaries(bearers, record)) for each in _lists(bearer)]
    return len(set(lists)) < len(lists)


def _contemporaries(bearers: list[Record], record: Record) -> list[Record]:
    return [
        other
        for other in bearers
        if other is not record and min(_distance(record, other), _distance(other, record)) <= CAREER_GAP_DAYS
    ]


def _distance(one: Record, other: Record) -> int:
    return min(other.days_from(term.start or datetime.date.min) for term in one.terms)


def _lists(record: Record) -> set[str]:
    """The files that have someone, and the kinds of identifier that they have. Wikipedia's pages move, so say less."""
    uris = [record.entity.uri, *(uri for uri in record.entity.same_as if not wikipedia_page(uri))]
    kinds = {_LOCAL_ID.sub("", spelling_key(uri)) for uri in uris}
    return kinds | {term.source for term in record.terms if term.source}
