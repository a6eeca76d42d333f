"""Which terms are about the same person or party. The order of the sources plays no part."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from linkers.debate import Role
from linkers.identity import WIKIDATA, Identity, canonical, spelling_key, wikipedia_page
from linkers.links import Entity, EntityType
from linkers.register.names import Words, first_name, forms, may_abbreviate, surname_in, words
from linkers.register.record import CAREER_GAP_DAYS, Record
from linkers.register.succession import end_outdated
from linkers.register.term import Term

# Readers make these of ids that mean nothing outside their own files.
_OWN_IDS = ("urn:parlamint:", "urn:popolo:", "urn:uuid:")
STAND_IN = "urn:tellers:speaker:"  # for a speaker who has no identifier at all
_LOCAL_ID = re.compile(r"(?<=^urn:popolo:).*|[^/:#]*$")

Pair = tuple[Record, Record]


def merge(terms: Iterable[Term]) -> list[Record]:
    """Terms go together by a shared identifier, or across lists by a full name with fitting dates."""
    rows = {term: position for position, term in enumerate(terms)}
    identity = Identity(Entity(uri, same_as=same_as) for uri, same_as in {(row.uri, row.same_as) for row in rows})
    groups: dict[str, list[Term]] = {}
    for row in rows:
        groups.setdefault(identity.key(row.uri), []).append(row)
    records = [_record(group) for group in groups.values() if any(term.name for term in group)]
    records = _join(records, _by_same_name(records))
    records = _join(records, _by_other_spelling(records))
    records.sort(key=lambda record: (record.terms[0].source, rows.get(record.terms[0], -1), record.entity.uri))
    return end_outdated(records)


def _record(terms: list[Term]) -> Record:
    ranked = sorted(terms, key=_standing)
    uris: dict[str, str] = {}
    for uri in (ranked[0].uri, *(uri for term in ranked for uri in (term.uri, *term.same_as))):
        uris.setdefault(spelling_key(uri), uri)
    named = next(term for term in ranked if term.name)
    type = EntityType.ORGANISATION if any(term.role is Role.PARTY for term in terms) else EntityType.PERSON
    uri, *same_as = uris.values()
    terms = [term if term.name else replace(term, name=named.name, surname=named.surname) for term in ranked]
    return Record(Entity(uri, named.name, type, tuple(same_as)), tuple(terms))


def _standing(term: Term) -> tuple[object, ...]:
    """A record goes by the URI and the name of the first term in this order."""
    address = canonical(term.uri)
    authority = (
        term.is_seen,
        address.startswith(STAND_IN),
        address.startswith(_OWN_IDS),
        ".wikipedia.org/" in address,  # pages move
        not address.startswith(WIKIDATA),
        term.uri,
    )
    if term.role is Role.PARTY:  # its rows stay in their file's order, since the later ones add nicknames
        return (*authority, False, term.source)
    return (*authority, True, not term.role, -(term.start or datetime.date.min).toordinal(), term.sort_key())


def _join(records: list[Record], pairs: Iterable[Pair]) -> list[Record]:
    """Join the pairs, except where a chain of them would make one person of two."""
    identity = Identity(Entity(one.entity.uri, same_as=(other.entity.uri,)) for one, other in pairs)
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(identity.key(record.entity.uri), []).append(record)
    joined = []
    for group in groups.values():
        if len(group) == 1 or any(_are_two_people(*pair) for pair in combinations(group, 2)):
            joined += group
        else:
            joined.append(_record([term for record in group for term in record.terms]))
    return joined


def _by_same_name(records: list[Record]) -> Iterator[Pair]:
    bearers: dict[Words, list[Record]] = {}
    for record in records:
        for name in {words(name) for name, _ in _full_names(record)}:
            bearers.setdefault(name, []).append(record)
    for namesakes in bearers.values():
        pairs = [pair for pair in combinations(namesakes, 2) if _are_contemporaries(*pair)]
        if any(_are_two_people(*pair) for pair in pairs):  # then the name proves nothing
            pairs = [pair for pair in pairs if _share_an_office(*pair) and not _are_two_people(*pair)]
        yield from pairs


def _by_other_spelling(records: list[Record]) -> Iterator[Pair]:
    """Lists differ on second names, initials and double surnames. Such a match needs more than fitting dates."""
    if len({each for record in records for term in record.terms for each in _lists_of(term)}) < 2:
        return
    bearers: dict[str, list[Record]] = {}
    for record in records:
        for part in {part for name, surname in _full_names(record) for part in _surname_parts(name, surname)}:
            bearers.setdefault(part, []).append(record)
    for relatives in bearers.values():
        for one, other in combinations(relatives, 2):
            if _names_fit(one, other) and not _are_two_people(one, other):
                yield one, other


def _names_fit(one: Record, other: Record) -> bool:
    for name, surname in _full_names(one):
        for other_name, other_surname in _full_names(other):
            first, second = first_name(name, surname)[0], first_name(other_name, other_surname)[0]
            if first[0] != second[0]:
                continue
            fits, other_fits = dict(forms(name, surname)), dict(forms(other_name, other_surname))
            family, other_family = words(surname or surname_in(name)), words(other_surname or surname_in(other_name))
            if family not in other_fits and other_family not in fits:
                continue
            if first == second and len(first) > 1 and family == other_family:
                if (_are_contemporaries(one, other) and _share_a_party(one, other)) or _share_an_office(one, other):
                    return True
            elif (first.startswith(second) or second.startswith(first)) and _share_an_office(one, other):
                return True
    return False


def _full_names(record: Record) -> set[tuple[str, str]]:
    names = set() if record.is_party else {(term.name, term.surname) for term in record.terms}
    return {name for name in names if first_name(*name)}


def _surname_parts(name: str, surname: str) -> set[str]:
    return {part for half in (surname or surname_in(name)).split("-") for part in words(half)[-1:]}


def _are_contemporaries(one: Record, other: Record) -> bool:
    starts = ((b, term.start or datetime.date.min) for a, b in ((one, other), (other, one)) for term in a.terms)
    return any(record.days_from(day) <= CAREER_GAP_DAYS for record, day in starts)


def _share_a_party(one: Record, other: Record) -> bool:
    return any(a.party and b.party and may_abbreviate(a.party, b.party) for a in one.terms for b in other.terms)


def _at_one_time(one: Record, other: Record) -> Iterator[tuple[Term, Term]]:
    return ((a, b) for a in one.terms for b in other.terms if a.start and b.start and a.overlaps(b))


def _differ(one: Term, other: Term) -> bool:
    in_two_parties = one.party and other.party and not may_abbreviate(one.party, other.party)
    return bool(in_two_parties or (one.house and other.house and one.house != other.house))


def _share_an_office(one: Record, other: Record) -> bool:
    alike = [not _differ(a, b) for a, b in _at_one_time(one, other) if a.role and a.role == b.role]
    return any(alike)


def _are_two_people(one: Record, other: Record) -> bool:
    """A list has everyone once. Proceedings give a new id with a new office, so there it takes a clash."""
    if _lists(one) & _lists(other):
        return True
    clashes = (
        a.is_seen
        and b.is_seen
        and a.role
        and b.role
        and (_differ(a, b) or (_kind(a.uri) == _kind(b.uri) and a.role == b.role))
        for a, b in _at_one_time(one, other)
    )
    return any(clashes)


def _lists(record: Record) -> set[str]:
    return {each for term in record.terms if not term.is_seen for each in _lists_of(term)} | {
        WIKIDATA for uri in record.entity.uris if canonical(uri).startswith(WIKIDATA)
    }


def _lists_of(term: Term) -> set[str]:
    """The file of a term, and the kinds of identifier that it has. Wikipedia's pages move, so say less."""
    uris = [term.uri, *(uri for uri in term.same_as if not wikipedia_page(uri))]
    return {*map(_kind, uris), term.source} - {""}


def _kind(uri: str) -> str:
    return _LOCAL_ID.sub("", spelling_key(uri), count=1) or "an id without a prefix"
