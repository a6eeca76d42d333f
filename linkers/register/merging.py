"""Groups the terms that are about the same person or party. The order of the sources plays no part."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, product

from linkers.debate import STAND_IN, Role, Speaker
from linkers.identity import WIKIDATA, Identity, canonical, spelling_key
from linkers.links import Entity, EntityType
from linkers.register.entry import OWN_IDS, RegisterEntry
from linkers.register.matching import SpeakerMatcher
from linkers.register.names import Words, with_particles, words
from linkers.register.open_terms import end_outdated
from linkers.register.same_person import (
    are_contemporaries,
    are_name_variants,
    are_two_people,
    fit_periods,
    full_names,
    is_short_entry_for,
    periods_of,
    share_an_office,
)
from linkers.register.term import Term

MOST_NAMESAKES = 100  # a name that more people have is no evidence

EntryPair = tuple[RegisterEntry, RegisterEntry]


def merge(terms: Iterable[Term]) -> list[RegisterEntry]:
    """One record for the terms that share an identifier or, across lists, a full name with fitting dates."""
    rows = {term: position for position, term in enumerate(terms)}
    equivalences = dict.fromkeys((row.uri, row.same_as) for row in rows if row.same_as)
    identity = Identity(Entity(uri, same_as=others) for uri, others in equivalences)
    groups: dict[str, list[Term]] = {}
    for row in rows:
        groups.setdefault(identity.key(row.uri), []).append(row)
    records = [_record(group) for group in groups.values() if any(term.name for term in group)]
    records = _join(records, _listed_twice(records), is_certain=True)
    records = _join(records, _by_same_name(records))
    records = _join(records, _by_other_spelling(records))
    records = _join(records, _by_speaker_match(records, lambda record: record.is_local))
    records = _join(records, _by_speaker_match(records, lambda record: record.is_unlisted))
    records.sort(key=lambda record: (record.terms[0].source, rows.get(record.terms[0], -1), record.entity.uri))
    return end_outdated(records)


def _record(terms: list[Term]) -> RegisterEntry:
    ranked = sorted(terms, key=_preference) if len(terms) > 1 else terms
    uris: dict[str, str] = {}
    for term in ranked:
        for uri in (term.uri, *term.same_as):
            uris.setdefault(spelling_key(uri), uri)
    named = next(term for term in ranked if term.name)
    type = EntityType.ORGANISATION if any(term.role is Role.PARTY for term in terms) else EntityType.PERSON
    uri, *same_as = uris.values()
    terms = [term if term.name else replace(term, name=named.name, surname=named.surname) for term in ranked]
    return RegisterEntry(Entity(uri, named.name, type, tuple(same_as)), tuple(terms))


def _preference(term: Term) -> tuple[object, ...]:
    """A sort key. A record takes its URI and its name from the first term in this order."""
    address = canonical(term.uri)
    authority = (
        term.is_seen,
        address.startswith(STAND_IN),
        address.startswith(OWN_IDS),
        ".wikipedia.org/" in address,  # pages move
        not address.startswith(WIKIDATA),
        term.uri,
    )
    if term.role is Role.PARTY:  # its rows stay in their file's order, since the later ones add nicknames
        return (*authority, False, term.source)
    return (*authority, True, not term.role, -(term.start or datetime.date.min).toordinal(), term.sort_key())


def _join(records: list[RegisterEntry], pairs: Iterable[EntryPair], is_certain: bool = False) -> list[RegisterEntry]:
    """Merges the pairs, except where a chain of them would merge two records that are shown to be two people."""
    if not (pairs := list(pairs)):
        return records
    identity = Identity(Entity(one.entity.uri, same_as=(other.entity.uri,)) for one, other in pairs)
    groups: dict[str, list[RegisterEntry]] = {}
    for record in records:
        groups.setdefault(identity.key(record.entity.uri), []).append(record)
    joined = []
    for group in groups.values():
        if len(group) == 1 or (not is_certain and any(are_two_people(*pair) for pair in combinations(group, 2))):
            joined += group
        else:
            joined.append(_record([term for record in group for term in record.terms]))
    return joined


def _listed_twice(records: list[RegisterEntry]) -> Iterator[EntryPair]:
    """A corpus that makes its ids from names lists someone twice if they go by a shorter and a longer surname."""
    by_surname: dict[tuple[str, Words], list[RegisterEntry]] = {}
    for record in records:
        for term in record.terms:
            if term.uri.startswith(OWN_IDS) and not term.is_seen:
                by_surname.setdefault((term.source, with_particles(term.name, term.surname)), []).append(record)
                break
    pairs = [
        (short, whole)
        for (source, surname), wholes in by_surname.items()
        for part in {part for at in range(1, len(surname)) for part in (surname[:at], surname[at:])}
        for short, whole in product(by_surname.get((source, part), [])[:MOST_NAMESAKES], wholes)
        if is_short_entry_for(short, whole, source)
    ]
    times = Counter(chain(*pairs))
    return (pair for pair in pairs if times[pair[0]] == times[pair[1]] == 1)


def _by_same_name(records: list[RegisterEntry]) -> Iterator[EntryPair]:
    by_name: dict[Words, list[RegisterEntry]] = {}
    for record in records:
        for name in {words(name) for name, _ in full_names(record)}:
            by_name.setdefault(name, []).append(record)
    periods = periods_of(records)
    for namesakes in (each for each in by_name.values() if len(each) > 1):
        pairs = [pair for pair in _pairs(namesakes) if are_contemporaries(*pair) or fit_periods(*pair, periods)]
        if any(are_two_people(*pair) for pair in pairs):  # then the name proves nothing
            pairs = [pair for pair in pairs if share_an_office(*pair) and not are_two_people(*pair)]
        yield from pairs


def _by_other_spelling(records: list[RegisterEntry]) -> Iterator[EntryPair]:
    """Lists differ on second names, initials and double surnames. Such a match needs more than fitting dates."""
    by_name: dict[tuple[str, str], list[RegisterEntry]] = {}
    for record in records:
        for key in {key for name in full_names(record) for key in _initial_and_surnames(*name)}:
            by_name.setdefault(key, []).append(record)
    pairs = chain.from_iterable(map(_pairs, by_name.values()))
    return (pair for pair in pairs if not are_two_people(*pair) and are_name_variants(*pair))


def _by_speaker_match(records: list[RegisterEntry], is_sought: Callable[[RegisterEntry], bool]) -> Iterator[EntryPair]:
    """Pairs each sought record with the one other person whom `SpeakerMatcher` finds for its terms."""
    sought = [record for record in records if is_sought(record) and not record.is_party]
    if not sought:
        return
    matcher = SpeakerMatcher(record for record in records if not is_sought(record))
    for record in sought:
        matches = {
            matcher.match(Speaker(term.name, "", term.role, term.party, surname=term.surname), day, term.house)
            for term in record.terms
            for day in {term.start, term.end}
            if day and (term.role or term.is_seen)
        }
        if len(found := list(filter(None, matches))) == 1 and not are_two_people(record, found[0]):
            yield record, found[0]


def _pairs(records: list[RegisterEntry]) -> Iterable[EntryPair]:
    return combinations(records, 2) if len(records) <= MOST_NAMESAKES else ()


def _initial_and_surnames(name: str, surname: str) -> Iterator[tuple[str, str]]:
    return ((words(name)[0][0], last) for half in surname.split("-") for last in words(half)[-1:])
