"""All that a register holds about one person or party."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property

from linkers.debate import GOVERNMENT_ROLES, House, Role
from linkers.links import Entity, EntityType
from linkers.register.names import words
from linkers.register.term import LONGEST_ABSENCE, Term

# Lists have gaps and stop at some day, so a full name is trusted this far from a known term.
CAREER_GAP_DAYS = 12 * 365

# Readers make these of ids that mean nothing outside their own files.
OWN_IDS = ("urn:parlamint:", "urn:popolo:", "urn:uuid:")

# A description gives the first of these that someone is.
_PRECEDENCE = (
    Role.PRIME_MINISTER,
    Role.MINISTER,
    Role.STATE_SECRETARY,
    Role.DEPUTY_PRIME_MINISTER,
    Role.CHAIR,
    Role.MEMBER,
    Role.PARTY,
    Role.UNKNOWN,
)


@dataclass(frozen=True, eq=False)
class RegisterEntry:
    entity: Entity  # without a description, which depends on the day
    terms: tuple[Term, ...]

    @property
    def is_party(self) -> bool:
        return self.entity.type is EntityType.ORGANISATION

    @property
    def is_local(self) -> bool:
        """Whether its ids mean nothing outside the files that use them."""
        return all(term.is_seen or term.uri.startswith(OWN_IDS) for term in self.terms)

    @property
    def is_unlisted(self) -> bool:
        """Whether only debates show them, and no list."""
        return all(term.is_seen for term in self.terms)

    @property
    def gender(self) -> str:
        return next((term.gender for term in self.terms if term.gender), "")

    @cached_property
    def is_dated(self) -> bool:
        return any(term.start or term.end for term in self.terms)

    @cached_property
    def _informative_terms(self) -> list[Term]:
        """The terms that have a role or a date, or all terms if none has."""
        return [term for term in self.terms if term.role or term.start or term.end] or list(self.terms)

    def terms_on(self, day: datetime.date | None) -> list[Term]:
        """The terms that cover a day; all of them if the day is unknown."""
        return [term for term in self._informative_terms if day is None or term.covers(day)]

    def sits(self, day: datetime.date | None, house: House = House.UNKNOWN) -> bool:
        """Whether they have a place in a house on a day. The government has one in both."""
        for term in self._informative_terms:  # a plain loop, since each namesake in each debate is asked
            if (day is None or term.covers(day)) and (not house or not term.house or term.house == house):
                return True
        return False

    def days_from(self, day: datetime.date | None) -> int:
        """How far the nearest term with dates is from a day."""
        dated = (term for term in self.terms if term.start or term.end)
        return min((abs(term.days_before(day)) for term in dated), default=0) if day else 0

    def party_on(self, day: datetime.date | None) -> str:
        """The party of the nearest term that has one, since lists of government posts seldom do."""
        terms = self._party_terms
        if len(terms) == 1:
            return terms[0].party
        return _nearest(terms, day).party if terms else ""

    @cached_property
    def _party_terms(self) -> list[Term]:
        """The terms that have a party. One stands for all if the party never changes."""
        terms = [term for term in self.terms if term.party]
        return terms if len({term.party for term in terms}) > 1 else terms[:1]

    def on(self, day: datetime.date | None) -> Entity:
        """The entity, described by its office and party on a day, or else by the nearest."""
        return self._described(_nearest(self._informative_terms, day), day)

    def at_highest(self) -> Entity:
        """The entity, described by its highest office and the years of its last unbroken period in that office."""
        terms = self._informative_terms
        highest = min(map(_office_rank, terms))
        held = [term for term in terms if _office_rank(term) == highest]
        last = _nearest(held, None)
        for term in sorted(held, key=Term.sort_key, reverse=True):
            is_same_post = last.role is Role.PRIME_MINISTER or _office(term) == _office(last)
            if is_same_post and term.start and last.start and term.days_before(last.start) <= LONGEST_ABSENCE.days:
                last = replace(last, start=min(term.start, last.start))
        return self._described(last, last.end)

    def _described(self, term: Term, day: datetime.date | None) -> Entity:
        office = " ".join(filter(None, [_office(term), _years(term)]))
        entity, description = self.entity, " · ".join(filter(None, [office, self.party_on(day)]))
        return Entity(entity.uri, entity.label, entity.type, entity.same_as, description)


def _office_rank(term: Term) -> tuple[bool, int]:
    """The highest office sorts first. Many members take the chair for a while, so being seen in it sorts last."""
    return term.is_seen and term.role is Role.CHAIR, _PRECEDENCE.index(term.role)


def _nearest(terms: list[Term], day: datetime.date | None) -> Term:
    def rank(term: Term) -> tuple[int, ...]:
        return (
            *_office_rank(term),
            not term.portfolio,
            term.is_seen,  # debates show part of a term, and a list the whole
            -(term.start or datetime.date.min).toordinal(),
        )

    days = [abs(term.days_before(day or datetime.date.max)) for term in terms]
    least = min(days)
    if days.count(least) == 1:
        return terms[days.index(least)]
    return min((term for term, away in zip(terms, days, strict=True) if away == least), key=rank)


def _office(term: Term) -> str:
    if term.role in GOVERNMENT_ROLES and term.portfolio:
        is_whole_title = not set(words(term.role)).isdisjoint(words(term.portfolio))
        return term.portfolio if is_whole_title else f"{term.role} ({term.portfolio})"
    if term.constituency:
        return f"member for {term.constituency}"
    if term.house and term.role in (Role.MEMBER, Role.CHAIR):
        return f"{term.role} of the {term.house} house"
    return term.role


def _years(term: Term) -> str:
    if term.is_outdated:  # its end is only a bound
        return f"from {term.start.year}" if term.start else ""
    if not term.start:
        return f"until {term.end.year}" if term.end else ""
    if not term.end:
        return f"since {term.start.year}"
    first, last = str(term.start.year), str(term.end.year)
    return first if first == last else f"{first}–{last.removeprefix(first[:2])}"
