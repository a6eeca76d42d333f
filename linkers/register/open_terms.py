"""Ends the terms that a list left open, where a later source shows that they are over.

An open term says no more than that it still lasted when its list was made.
"""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from linkers.debate import GOVERNMENT_ROLES, Role
from linkers.register.entry import RegisterEntry
from linkers.register.names import LONGEST_PARTICLE, may_abbreviate, words
from linkers.register.term import LONGEST_ABSENCE, Term

_DAY = datetime.timedelta(days=1)
_HAND_OVER = datetime.timedelta(days=31)  # a seat that is given up for a post may overlap it this long
_PREMIERS = (Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER)


def end_outdated(records: list[RegisterEntry]) -> list[RegisterEntry]:
    closer = _OpenTermCloser(records)
    return [
        replace(record, terms=tuple(each for term in record.terms for each in closer.close(term, record)))
        if not record.is_party and not all(term.end for term in record.terms)
        else record
        for record in records
    ]


class _OpenTermCloser:
    def __init__(self, records: list[RegisterEntry]) -> None:
        self._list_dates: dict[str, datetime.date] = {}  # a list is no older than the last term that starts in it
        self._holders: dict[tuple[Role, str], list[tuple[RegisterEntry, Term]]] = {}
        for record in records:
            for term in record.terms:
                if term.start and not term.is_seen:
                    self._list_dates[term.source] = max(term.start, self._list_dates.get(term.source, term.start))
                if term.role in GOVERNMENT_ROLES:
                    self._holders.setdefault((term.role, term.portfolio), []).append((record, term))

    def close(self, term: Term, record: RegisterEntry) -> list[Term]:
        if term.end or not (term.role or term.party):
            return [term]
        list_date = self._list_dates.get(term.source, datetime.date.min)
        same_office = [other for other in record.terms if other.source != term.source and _is_same_office(other, term)]
        if end := _listed_end(term, same_office, list_date):
            return [replace(term, end=end, is_outdated=True)]
        starts = sorted({other.start for other in self._incompatible(term, record, list_date) if other.start})
        for day in starts:
            if day > list_date and not any(_confirms(other, day) for other in same_office):
                ended = replace(term, end=day - _DAY, is_outdated=True)
                keeps_seat = term.role is Role.MEMBER and any(
                    _changes_party(other, term) for other in record.terms_on(day)
                )
                return [ended, replace(term, party="", start=day)] if keeps_seat else [ended]
        return [term]

    def _incompatible(self, term: Term, record: RegisterEntry, list_date: datetime.date) -> Iterator[Term]:
        """The terms that cannot begin while this one lasts."""
        if term.role not in GOVERNMENT_ROLES:
            yield from (other for other in record.terms if _changes_party(other, term) or _changes_house(other, term))
            return
        yield from (other for other in record.terms if _changes_post(other, term))
        if not _has_seat_beside(term, record):
            yield from (other for other in record.terms if other.role is Role.MEMBER)
        same_post = [each for post, held in self._holders.items() if _is_one_post(post, _post(term)) for each in held]
        yield from _successors(same_post, list_date, but=record)
        premiers = [each for (role, _), held in self._holders.items() if role is Role.PRIME_MINISTER for each in held]
        if any(held.covers(list_date) for _, held in premiers):  # another prime minister brings another government
            yield from _successors(premiers, list_date, but=None)


def _successors(
    holders: list[tuple[RegisterEntry, Term]], day: datetime.date, but: RegisterEntry | None
) -> Iterator[Term]:
    """The terms of those who did not hold the post on that day. Posts can be shared, so the others succeed nobody."""
    sitting = {but, *(holder for holder, term in holders if term.covers(day))}
    return (term for holder, term in holders if holder not in sitting)


def _listed_end(term: Term, same_office: list[Term], list_date: datetime.date) -> datetime.date | None:
    """The end that a later list gives to this very term."""
    same = (other for other in same_office if term.start and other.start == term.start and other.role == term.role)
    ends = [other.end for other in same if other.end and other.end >= list_date and not other.is_seen]
    return (
        max(ends) if ends and max(ends) >= max(other.end or other.start or list_date for other in same_office) else None
    )


def _confirms(other: Term, day: datetime.date) -> bool:
    """Whether a term shows someone in office on a day or soon after it."""
    last_known = other.end or other.start
    return bool(last_known and last_known >= day and (other.start or day) - day <= LONGEST_ABSENCE)


def _is_same_office(other: Term, term: Term) -> bool:
    if term.role in GOVERNMENT_ROLES:
        is_vague = other.role == term.role and not (other.portfolio and term.portfolio)
        return is_vague or _is_one_post(_post(other), _post(term))
    is_same_party = not term.party or may_abbreviate(other.party, term.party)
    return term.role in (other.role, Role.UNKNOWN) and is_same_party and not _changes_house(other, term)


def _changes_party(other: Term, term: Term) -> bool:
    return bool(term.party and other.party) and not may_abbreviate(other.party, term.party)


def _changes_house(other: Term, term: Term) -> bool:
    return other.role is Role.MEMBER and bool(term.house and other.house) and term.house != other.house


def _changes_post(other: Term, term: Term) -> bool:
    if other.role not in GOVERNMENT_ROLES or term.role in _PREMIERS or _is_same_office(other, term):
        return False
    return bool(other.portfolio and term.portfolio) or Role.STATE_SECRETARY in (other.role, term.role)


def _has_seat_beside(post: Term, record: RegisterEntry) -> bool:
    """Whether they kept a seat during the post. If not, a later seat shows that the post has ended."""
    seats = [term for term in record.terms if term.role is Role.MEMBER and not term.is_seen]
    return any(
        not post.start or seat.covers(min(post.start, datetime.date.max - _HAND_OVER) + _HAND_OVER) for seat in seats
    )


def _post(term: Term) -> tuple[Role, str]:
    return term.role, term.portfolio


@lru_cache(maxsize=1 << 16)
def _is_one_post(one: tuple[Role, str], other: tuple[Role, str]) -> bool:
    """Whether two roles with portfolios are one post. Ministries get abbreviated and renamed."""
    (role, portfolio), (other_role, other_portfolio) = one, other
    if role is other_role is Role.PRIME_MINISTER:
        return True
    if not (portfolio and other_portfolio) or (role is Role.STATE_SECRETARY) != (other_role is Role.STATE_SECRETARY):
        return False
    short, long = sorted((portfolio, other_portfolio), key=len)
    if " " not in short and sum(map(str.isupper, short)) > 1:
        return may_abbreviate(short, long)
    fewer, more = ({word for word in words(name) if len(word) > LONGEST_PARTICLE} for name in (short, long))
    return fewer <= more if fewer else words(short) == words(long)
