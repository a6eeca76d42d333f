"""One row of a register."""

import datetime
from dataclasses import dataclass
from urllib.parse import quote

from linkers.debate import STAND_IN, House, Role
from linkers.readers.files.fillers import identifiers, is_filler

# Someone who is not seen for longer may have been out of office meanwhile.
LONGEST_ABSENCE = datetime.timedelta(days=366)

Origin = tuple[str, str]  # a source and a parliament, since one load of debates can have several


@dataclass(frozen=True, slots=True)
class Term:
    """A person's role and party for a period. Both days are included, and None leaves that side open."""

    uri: str
    name: str  # empty where a list of posts leaves the names to a list of persons
    surname: str = ""
    role: Role = Role.UNKNOWN
    house: House = House.UNKNOWN
    party: str = ""
    portfolio: str = ""
    constituency: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    same_as: tuple[str, ...] = ()
    source: str = ""  # the name of the file that it is from
    is_seen: bool = False  # from debates, not a list: its dates are the first and last sighting
    is_outdated: bool = False  # its list left it open, and it has its end from a later source
    parliament: str = ""  # its code, where the source says
    gender: str = ""  # "male" or "female", where the source says

    def __post_init__(self) -> None:
        if self.uri and is_filler(self.uri):  # a stored register may have these; keep each person, by name
            object.__setattr__(self, "uri", STAND_IN + quote(self.name, safe=""))
        if self.same_as:
            object.__setattr__(self, "same_as", identifiers(self.same_as))

    @property
    def origin(self) -> Origin:
        return self.source, self.parliament

    def covers(self, day: datetime.date) -> bool:
        return (self.start is None or self.start <= day) and (self.end is None or day <= self.end)

    def days_before(self, day: datetime.date) -> int:
        """How long before a day it ended: 0 if it covers the day, and negative if it is still to begin."""
        if self.start and day < self.start:
            return (day - self.start).days
        return (day - self.end).days if self.end and self.end < day else 0

    def overlaps(self, other: "Term") -> bool:
        return self.covers(other.start or datetime.date.min) or other.covers(self.start or datetime.date.min)

    def sort_key(self) -> tuple[object, ...]:
        """The earliest first. No two different terms tie, so a sorted list is the same however it was gathered."""
        period = (self.start or datetime.date.min, self.end or datetime.date.max)
        office = (self.role, self.house, self.party, self.portfolio, self.constituency)
        return (*period, *office, self.uri, self.name, self.surname, self.same_as, *self.origin, self.is_seen)
