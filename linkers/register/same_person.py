"""The evidence that two records without a shared identifier are one person, or two."""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from linkers.debate import GOVERNMENT_ROLES, STAND_IN
from linkers.identity import WIKIDATA, canonical, spelling_key, wikipedia_page
from linkers.register.entry import CAREER_GAP_DAYS, RegisterEntry
from linkers.register.matching import may_be_one_party
from linkers.register.names import first_name, forms, surname_in, with_particles, words
from linkers.register.term import Term

_LOCAL_ID = re.compile(r"(?<=^urn:popolo:).*|[^/:#]*$")
_SHORTEST_MISSPELT = 5  # Jan and Jon are two names, Jetta and Jette one


def full_names(record: RegisterEntry) -> set[tuple[str, str]]:
    """Each name that includes a first name, with its surname."""
    names = set() if record.is_party else {(term.name, term.surname) for term in record.terms}
    return {(name, surname or surname_in(name)) for name, surname in names if first_name(name, surname)}


def are_name_variants(one: RegisterEntry, other: RegisterEntry) -> bool:
    """Whether the first names are alike, and a shared party, office or post confirms that they are one person."""
    for short, long in _first_names(one, other):
        if short == long and len(short) > 1 and are_contemporaries(one, other) and _share_a_party(one, other):
            return True
        is_misspelt = len(long) >= _SHORTEST_MISSPELT and _are_a_letter_apart(short, long)
        if (long.startswith(short) or is_misspelt) and share_an_office(one, other):
            return True
    return _held_one_post(one, other)


def is_short_entry_for(one: RegisterEntry, other: RegisterEntry, source: str) -> bool:
    """Whether two entries of one list, the first with part of the other's surname, are halves of one career.

    One has the posts and the other the seat at that time, or one has the married name and no dates of its own.
    """
    shorts, wholes = ([term for term in record.terms if term.source == source] for record in (one, other))
    short, whole = (with_particles(term.name, term.surname) for term in (shorts[0], wholes[0]))
    given, all_given = set(words(shorts[0].name)) - set(short), set(words(wholes[0].name)) - set(whole)
    if not given or not given <= all_given:
        return False
    if short in map(words, wholes[0].surname.split("-")[1:]):
        is_undated = not all(any(term.start for term in terms) for terms in (shorts, wholes))
        return is_undated and given == all_given and _share_a_party(one, other)
    governs = [{term.role in GOVERNMENT_ROLES for term in terms} for terms in (shorts, wholes)]
    is_first_surname = whole[: len(short)] == short
    return governs == [{True}, {False}] and is_first_surname and any(_overlapping_terms(one, other))


def _first_names(one: RegisterEntry, other: RegisterEntry) -> Iterator[list[str]]:
    """The two first names, the shorter first, for each pair of their names whose surnames fit."""
    for name, other_name in product(full_names(one), full_names(other)):
        if words(name[1]) in dict(forms(*other_name)) or words(other_name[1]) in dict(forms(*name)):
            yield sorted((first_name(*name)[0], first_name(*other_name)[0]), key=len)


def _are_a_letter_apart(short: str, long: str) -> bool:
    """Whether two words differ in at most one letter."""
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    return long[at + 1 :] in (short[at:], short[at + 1 :])


def _held_one_post(one: RegisterEntry, other: RegisterEntry) -> bool:
    """Whether both held one government post with the same dates, and have first names at most a letter apart."""
    posts, others = (
        [
            term
            for term in record.terms
            if term.role in GOVERNMENT_ROLES and term.start and term.end and not term.is_seen
        ]
        for record in (one, other)
    )
    return any(
        (a.role, a.start, a.end) == (b.role, b.start, b.end)
        and (not (a.portfolio and b.portfolio) or _is_same(a.portfolio, b.portfolio))
        for a, b in product(posts, others)
    ) and any(_are_a_letter_apart(*names) for names in _first_names(one, other))


def are_contemporaries(one: RegisterEntry, other: RegisterEntry) -> bool:
    """Whether their terms lie within one career. If either has no dates, whether they share a party."""
    if not (one.is_dated and other.is_dated):
        return _share_a_party(one, other)
    days = ((b, day) for a, b in ((one, other), (other, one)) for term in a.terms for day in (term.start, term.end))
    return any(day and record.days_from(day) <= CAREER_GAP_DAYS for record, day in days)


def periods_of(records: list[RegisterEntry]) -> dict[str, Term]:
    """The period that each source covers, as a term without a person."""
    days: dict[str, list[datetime.date]] = {}
    for term in (term for record in records if not record.is_party for term in record.terms):
        days.setdefault(term.source, []).extend(filter(None, (term.start, term.end)))
    return {source: Term("", "", start=min(its), end=max(its)) for source, its in days.items() if source and its}


def fit_periods(one: RegisterEntry, other: RegisterEntry, periods: dict[str, Term]) -> bool:
    """Whether the record with dates has a term in the period of a list that has the other without dates."""
    undated, dated = (other, one) if one.is_dated else (one, other)
    listed_in = [periods[term.source] for term in undated.terms if not undated.is_dated and term.source in periods]
    return any(term.start and term.overlaps(period) for term in dated.terms for period in listed_in)


def _share_a_party(one: RegisterEntry, other: RegisterEntry) -> bool:
    parties = ({term.party for term in record.terms if term.party} for record in (one, other))
    return any(may_be_one_party(*pair) for pair in product(*parties))


def share_an_office(one: RegisterEntry, other: RegisterEntry) -> bool:
    """Whether they had the same role at the same time, for the same party, portfolio or constituency."""
    return any(
        a.role == b.role
        and not _conflict(a, b)
        and ((a.party and b.party) or _is_same(a.portfolio, b.portfolio) or _is_same(a.constituency, b.constituency))
        for a, b in _overlapping_terms(one, other)
    )


def are_two_people(one: RegisterEntry, other: RegisterEntry) -> bool:
    """Whether they are shown to be different people: one list has both, or debates show both at one time.

    Proceedings may give someone a new id with a new office, so there two ids alone prove nothing.
    """
    shared = _lists(one) & _lists(other)
    if _id_scheme(WIKIDATA + "Q1") not in shared and _held_one_post(one, other):
        return False
    return bool(shared) or any(
        _conflict(a, b)
        or (a.role == b.role and _id_scheme(a.uri) == _id_scheme(b.uri) and not a.uri.startswith(STAND_IN))
        for a, b in _overlapping_terms(one, other)
        if a.is_seen and b.is_seen
    )


def _overlapping_terms(one: RegisterEntry, other: RegisterEntry) -> Iterator[tuple[Term, Term]]:
    return ((a, b) for a, b in product(one.terms, other.terms) if a.start and b.start and a.overlaps(b))


def _conflict(one: Term, other: Term) -> bool:
    in_two_parties = one.party and other.party and not may_be_one_party(one.party, other.party)
    return bool(in_two_parties or (one.house and other.house and one.house != other.house))


def _is_same(one: str, other: str) -> bool:
    return bool(one) and words(one) == words(other)


@lru_cache(maxsize=1 << 10)
def _lists(record: RegisterEntry) -> set[str]:
    """The files that list someone, and their id schemes. Wikipedia is left out, since its pages get renamed."""
    listed = [term for term in record.terms if not term.is_seen]
    uris = {term.uri for term in listed} | {uri for term in listed for uri in term.same_as if not wikipedia_page(uri)}
    items = (uri for uri in record.entity.uris if canonical(uri).startswith(WIKIDATA))
    return {*map(_id_scheme, (*uris, *items)), *(term.source for term in listed if term.source)}


def _id_scheme(uri: str) -> str:
    """The URI without its last part: what it shares with the other URIs of its list."""
    return _LOCAL_ID.sub("", spelling_key(uri), count=1)
