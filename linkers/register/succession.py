"""Ends the terms that a list left open, where a later source shows that they are over.

An open term says no more than that it still lasted when its list was made.
"""

import datetime
from collections.abc import Iterator
from dataclasses import replace

from linkers.debate import GOVERNMENT_ROLES, Role
from linkers.register.names import LONGEST_PARTICLE, may_abbreviate, words
from linkers.register.record import Record
from linkers.register.term import Term

_DAY = datetime.timedelta(days=1)
_PREMIERSHIP = (Role.PRIME_MINISTER, frozenset[str]())

Post = tuple[Role, frozenset[str]]


def end_outdated(records: list[Record]) -> list[Record]:
    evidence = _Evidence(records)
    return [
        replace(record, terms=tuple(evidence.ended(term, record) for term in record.terms))
        if not record.is_party and any(term.end is None for term in record.terms)
        else record
        for record in records
    ]


class _Evidence:
    def __init__(self, records: list[Record]) -> None:
        self._made: dict[str, datetime.date] = {}  # a list is no older than the last term that starts in it
        self._holders: dict[Post, list[tuple[Record, Term]]] = {}
        for record in records:
            for term in record.terms:
                if term.start and not term.is_seen:
                    self._made[term.source] = max(term.start, self._made.get(term.source, term.start))
                if post := _post(term):
                    self._holders.setdefault(post, []).append((record, term))

    def ended(self, term: Term, record: Record) -> Term:
        if term.end or not (term.role or term.party):
            return term
        made = self._made.get(term.source, datetime.date.min)
        repeats = [other for other in record.terms if other is not term and _repeats(other, term)]
        known_until = max([made, *filter(None, (other.end or other.start for other in repeats))])
        if term.start and any(
            other.start == term.start and other.end and other.end >= made and not other.is_seen for other in repeats
        ):
            days = [other.end for other in repeats if other.start == term.start and other.end and not other.is_seen]
            return replace(term, end=max(days), is_outdated=True)
        for day in sorted(self._days_against(term, record, known_until)):
            return replace(term, end=day - _DAY, is_outdated=True)
        return term

    def _days_against(self, term: Term, record: Record, after: datetime.date) -> Iterator[datetime.date]:
        against = [other for other in record.terms if _excludes(other, term)]
        if term.role in GOVERNMENT_ROLES:
            for post in filter(None, {_post(term), _PREMIERSHIP}):  # a new prime minister brings a new government
                holders = self._holders.get(post, [])
                colleagues = {holder for holder, held in holders if held.covers(after)}
                if colleagues or post == _post(term):
                    against += [
                        held
                        for holder, held in holders
                        if holder not in colleagues and (holder is not record or post != _post(term))
                    ]
        return (other.start for other in against if other.start and other.start > after)


def _post(term: Term) -> Post | None:
    """What two spellings of a post share. None if the term does not say which post it is."""
    if term.role is Role.PRIME_MINISTER:
        return _PREMIERSHIP
    if term.role in GOVERNMENT_ROLES and term.portfolio:
        return term.role, frozenset(
            word for word in words(term.portfolio) if len(word) > LONGEST_PARTICLE
        ) or frozenset(words(term.portfolio))
    return None


def _repeats(other: Term, term: Term) -> bool:
    """Whether another term of the same person says the same again."""
    if term.role in GOVERNMENT_ROLES:
        return other.role == term.role and not _excludes(other, term)
    is_same_party = not term.party or may_abbreviate(other.party, term.party)
    return term.role in (other.role, Role.UNKNOWN) and is_same_party and not _excludes(other, term)


def _excludes(other: Term, term: Term) -> bool:
    """Whether someone who has the other term can no longer have this one."""
    if term.role in GOVERNMENT_ROLES:
        ranks = (Role.MINISTER, Role.STATE_SECRETARY)
        if not (term.role in ranks and other.role in ranks):
            return False
        post, other_post = _post(term), _post(other)
        return other.role != term.role or bool(post and other_post and post[1].isdisjoint(other_post[1]))
    if term.house and other.house and other.role is Role.MEMBER and term.house != other.house:
        return True
    return bool(not term.role and other.party and not may_abbreviate(other.party, term.party))
