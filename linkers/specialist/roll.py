"""The register, indexed in the ways that one profile's rules ask about it."""

import datetime
from collections.abc import Iterator
from functools import cached_property

from linkers.debate import GOVERNMENT_ROLES
from linkers.register import Register, Term
from linkers.register.names import Fit, NameIndex, Words, words
from linkers.register.record import Record
from linkers.specialist.profile import Profile

LIST_LAG_DAYS = 400  # lists stop at some day, and have gaps

Holding = tuple[Record, Term]


class Roll:
    def __init__(self, register: Register, profile: Profile) -> None:
        self.register, self.profile = register, profile

    def bearers(self, form: Words) -> dict[Record, Fit]:
        return self.register.bearers(form) | self._titled.find(form)

    def untitled(self, name: str, surname: str) -> tuple[str, str]:
        """A name and surname without the titles before them. All that follows a peer's title is a surname."""
        title, _, rest = name.partition(" ")
        title = title.lower()
        if rest and title in self.profile.peers:
            return rest, rest
        if rest and (title in self.profile.addresses or title in self.profile.degrees):
            return self.untitled(rest, surname)
        return name, surname

    def seat_key(self, name: Words) -> Words:
        """Lists differ on the order: "Durham North", "North Durham"."""
        return tuple(sorted(word for word in name if word not in self.profile.fillers))

    @cached_property
    def seats(self) -> dict[Words, list[Holding]]:
        seats: dict[Words, list[Holding]] = {}
        for record, term in self._holdings():
            if term.constituency:
                seats.setdefault(self.seat_key(words(term.constituency)), []).append((record, term))
        return seats

    @cached_property
    def posts(self) -> list[Holding]:
        return [(record, term) for record, term in self._holdings() if term.role in GOVERNMENT_ROLES]

    @cached_property
    def _titled(self) -> NameIndex[Record]:
        names = ((record, self.untitled(record.entity.label, "")) for record in self.register.records)
        return NameIndex((*name, record) for record, name in names if name[0] != record.entity.label)

    def _holdings(self) -> Iterator[Holding]:
        return ((record, term) for record in self.register.records for term in record.terms)


def days_after(term: Term, day: datetime.date) -> int:
    """How long before a day the term ended: 0 if it covers the day, and negative if it is still to begin."""
    if term.start and day < term.start:
        return (day - term.start).days
    return max(0, (day - term.end).days) if term.end else 0
