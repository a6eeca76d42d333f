"""Finds the sources of a register that are about another parliament. Few state theirs, so their people decide."""

import datetime
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from linkers.debate import House, Role
from linkers.register.entry import RegisterEntry
from linkers.register.names import Words, words
from linkers.register.term import Origin, Term

MIN_HOUSE_SIZE = 20  # members at one time; fewer may be an addition to another list
MIN_PEOPLE = 3  # people; fewer may be namesakes
_HAND_OVER = datetime.timedelta(days=31)  # lists may differ this much on when a premier took over


@dataclass(eq=False)
class _RegisterSource:
    """What one file says about one parliament, or about none in particular."""

    name: str
    parliament: str
    terms: dict[RegisterEntry, list[Term]] = field(default_factory=dict)  # of people, not parties

    def shares_people_with(self, other: "_RegisterSource") -> bool:
        shared = len(self.terms.keys() & other.terms.keys())
        return 2 * shared > len(self.terms) or (
            shared >= MIN_PEOPLE and 3 * shared >= min(len(self.terms), len(other.terms))
        )

    def has_parties(self, parties: Collection[Words]) -> bool:
        """Whether most of its people are in these parties."""
        return 2 * sum(count for party, count in self._parties.items() if party in parties) > self._parties.total()

    def has_other_premier(self, other: "_RegisterSource") -> bool:
        return any(
            words(one.name)[-1:] != words(another.name)[-1:] and (_within(one, another) or _within(another, one))
            for (record, one), (other_record, another) in product(self._premiers, other._premiers)
            if record is not other_record
        )

    def conflicting_members(self, other: "_RegisterSource") -> int:
        """The most members that the other lists in a house on a day on which this source alone fills that house."""
        if len(self._parties) == 1:  # a group, and not a house
            return 0
        days = ((house, day) for house, (starts, _) in other._seats.items() for day in set(starts))
        return max((other._members_on(*when) for when in days if self._members_on(*when) >= MIN_HOUSE_SIZE), default=0)

    def _members_on(self, house: House, day: datetime.date) -> int:
        starts, ends = self._seats.get(house, ([], []))
        return bisect_right(starts, day) - bisect_left(ends, day)

    @cached_property
    def _parties(self) -> Counter[Words]:
        return Counter(party for terms in self.terms.values() for party in {words(t.party) for t in terms if t.party})

    @cached_property
    def _premiers(self) -> list[tuple[RegisterEntry, Term]]:
        held = self._held(Role.PRIME_MINISTER)
        return [(record, replace(term, end=end)) for record, term, _, end in held]

    @cached_property
    def _seats(self) -> dict[House, tuple[list[datetime.date], list[datetime.date]]]:
        """The first days and the last days of the terms in each house, both sorted."""
        seats = {(term.house, record, start, end) for record, term, start, end in self._held(Role.MEMBER)}
        periods = {house: [(start, end) for of, _, start, end in seats if of is house] for house in House}
        return {house: (sorted(p[0] for p in its), sorted(p[1] for p in its)) for house, its in periods.items()}

    def _held(self, role: Role) -> list[tuple[RegisterEntry, Term, datetime.date, datetime.date]]:
        """The terms in this role, with their first and last day. An open term ends at the list's latest start date."""
        dated = [(record, term, term.start) for record, terms in self.terms.items() for term in terms if term.start]
        made = max((start for _, _, start in dated), default=datetime.date.min)
        return [
            (record, term, start, end)
            for record, term, start in dated
            if term.role is role and start <= (end := term.end if term.end and not term.is_outdated else made)
        ]


def _within(one: Term, other: Term) -> bool:
    """Whether a term starts or ends well inside another."""
    days = (day for day in (one.start, one.end) if day)
    first, last = other.start, other.end
    return bool(first and last and any(min(day - first, last - day) > _HAND_OVER for day in days)) or (
        (one.start, one.end) == (first, last)
    )


class SourceClassifier:
    def __init__(self, records: Iterable[RegisterEntry]) -> None:
        sources: dict[Origin, _RegisterSource] = {}
        for record in records:
            for term in record.terms:
                if (origin := term.origin) not in sources:
                    sources[origin] = _RegisterSource(*origin)
                if not record.is_party:
                    sources[origin].terms.setdefault(record, []).append(term)
        self._with_code = {source for source in sources.values() if source.parliament}
        self._without_code = set(sources.values()) - self._with_code
        self._codes = {source.parliament for source in self._with_code}
        self._related = {
            source: {other for other in sources.values() if other is not source and source.shares_people_with(other)}
            for source in self._without_code
        }
        self._conflict_counts: dict[tuple[_RegisterSource, _RegisterSource], int] = {}

    def may_have_foreign(self, parliament: str) -> bool:
        """A quick test that needs no speakers. For most registers it is False, and `foreign` need not run."""
        return len(self._codes | {parliament} - {""}) > 1 or self._has_conflicts

    def foreign(
        self, parliament: str, speakers: Collection[RegisterEntry], parties: Collection[Words]
    ) -> frozenset[Origin]:
        """The sources that are shown not to be about the parliament with this code, these speakers and parties."""
        codes = (
            {parliament}
            if parliament
            else {source.parliament for source in _listing_speakers(self._with_code, speakers, 1)}
        )
        codes |= {code.partition("-")[0] for code in codes}  # a region talks of its country's government
        own = {source for source in self._with_code if source.parliament in codes}
        foreign = self._with_code - own if codes else set()
        fitting = {source for source in self._without_code if source.has_parties(parties)}
        own |= (
            _listing_speakers(self._without_code, speakers, 2)
            or fitting
            or _listing_speakers(self._without_code, speakers, 1)
        )
        own = self._with_related(own, self._without_code)
        foreign |= {
            source
            for source, other in product(self._without_code - own, own)
            if self._conflicts(source, other) >= (MIN_HOUSE_SIZE if source in fitting else MIN_PEOPLE)
        }
        return frozenset(
            (source.name, source.parliament) for source in self._with_related(foreign, self._without_code - own)
        )

    def _with_related(self, sources: set[_RegisterSource], among: set[_RegisterSource]) -> set[_RegisterSource]:
        while more := {source for source in among - sources if self._related[source] & sources}:
            sources = sources | more
        return sources

    def _conflicts(self, source: _RegisterSource, other: _RegisterSource) -> int:
        """How many of the other's people hold seats that the source fills. Another premier counts as a whole house."""
        if (source, other) not in self._conflict_counts:
            self._conflict_counts[source, other] = (
                MIN_HOUSE_SIZE if source.has_other_premier(other) else source.conflicting_members(other)
            )
        return self._conflict_counts[source, other]

    @cached_property
    def _has_conflicts(self) -> bool:
        return any(
            self._conflicts(source, other) >= MIN_PEOPLE
            for source in self._without_code
            for other in (self._with_code | self._without_code) - self._related[source] - {source}
        )


def _listing_speakers(
    sources: set[_RegisterSource], speakers: Collection[RegisterEntry], least: int
) -> set[_RegisterSource]:
    """The sources that list at least `least` of the speakers, and a third as many as the best source does."""
    known = {source: sum(speaker in source.terms for speaker in speakers) for source in sources}
    enough = max(least, max(known.values(), default=0) / 3)
    return {source for source, count in known.items() if count >= enough}
