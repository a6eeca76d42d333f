"""A person, with their posts, party and proximity on the day of one debate."""

import datetime
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from linkers.debate import House, Role
from linkers.links import Entity
from linkers.register import Term
from linkers.register.entry import CAREER_GAP_DAYS, RegisterEntry
from linkers.specialist.posts import Post, Rank
from linkers.specialist.profiles.profile import Office

LIST_LAG_DAYS = 400  # how far a register may lag behind, or how long a gap in it may be


class Proximity(IntEnum):
    """How close someone is to a debate. The closer of two namesakes is more likely meant."""

    REMOTE = 0
    FORMER = 1  # left within a career's length
    RECENT = 2  # left lately, is about to come, or falls in a gap of the register
    OTHER_HOUSE = 3
    SITS = 4
    ATTENDS = 5
    SPEAKS = 6


@dataclass(eq=False)
class Person:
    source: RegisterEntry | Entity  # an entity for a speaker whom the register lacks
    day: datetime.date | None
    proximity: Proximity
    posts: list[Post] = field(default_factory=list)  # on the day of the debate
    is_presumed: bool = False  # nothing shows them in their posts on that very day
    gender: str = ""  # by the form of address that the proceedings give them, or else by their first name
    stated_party: str = ""
    speaks: bool = False

    @cached_property
    def entity(self) -> Entity:
        return self.source.on(self.day) if isinstance(self.source, RegisterEntry) else self.source

    @cached_property
    def party(self) -> str:
        return self.stated_party or (self.source.party_on(self.day) if isinstance(self.source, RegisterEntry) else "")

    @property
    def name(self) -> str:
        return (self.source.entity if isinstance(self.source, RegisterEntry) else self.source).label

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.source.terms if isinstance(self.source, RegisterEntry) else ()

    @property
    def is_premier(self) -> bool:
        return any(post.role is Role.PRIME_MINISTER for post in self.posts)

    @cached_property
    def days_away(self) -> int:
        """The days between the debate and the nearest of their terms."""
        return min((abs(term.days_before(self.day)) for term in self.terms if self.day and term.role), default=0)

    def rank(self, office: Office) -> Rank | None:
        """As `Post.rank`, for the post that fits best."""
        best = None
        for post in self.posts:  # a plain loop, since every bare office asks this
            rank = post.rank(office)
            if best is None or (rank is not None and rank < best):
                best = rank
        return best

    def may_be(self, gender: str) -> bool:
        return not gender or not self.gender or self.gender == gender

    def is_member_of(self, house: House) -> bool:
        """Whether they have a seat in this house. Being a minister is not enough."""
        seats = (term for term in self.terms if term.role is Role.MEMBER and term.house is house)
        return any(not self.day or term.covers(self.day) for term in seats)


def proximity_of(record: RegisterEntry, day: datetime.date | None, house: House) -> Proximity:
    if record.sits(day, house):
        return Proximity.SITS
    if not day or record.sits(day):
        return Proximity.OTHER_HOUSE
    gaps = [term.days_before(day) for term in record.terms if term.start or term.end]
    if gaps and min(map(abs, gaps)) <= LIST_LAG_DAYS:
        return Proximity.RECENT
    return Proximity.FORMER if any(0 < gap <= CAREER_GAP_DAYS for gap in gaps) else Proximity.REMOTE
