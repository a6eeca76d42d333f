"""One row of a register."""

import datetime
from dataclasses import dataclass

from linkers.debate import House, Role


@dataclass(frozen=True, slots=True)
class Term:
    """Someone was something for a while. Both days are included, and None leaves that side open."""

    uri: str
    name: str
    surname: str = ""
    role: Role = Role.UNKNOWN
    house: House = House.UNKNOWN
    party: str = ""
    portfolio: str = ""
    constituency: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None
    same_as: tuple[str, ...] = ()
    source: str = ""  # the name of the file that says so

    def covers(self, day: datetime.date) -> bool:
        return (self.start is None or self.start <= day) and (self.end is None or day <= self.end)
