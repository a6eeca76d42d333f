"""What the debates of one house's day share, worked out once for them all."""

import datetime
from functools import cache, lru_cache, partial

from linkers.debate import Debate, House, Speaker
from linkers.register.names import NameIndex
from linkers.specialist.members.government import Government
from linkers.specialist.members.person import standing_of
from linkers.specialist.members.register_index import RegisterIndex


class Sitting:
    def __init__(self, roll: RegisterIndex, day: datetime.date | None, house: House) -> None:
        self._roll = roll
        self.standing = cache(partial(standing_of, day=day, house=house))
        self.identify = cache(partial(roll.register.identify, debate=Debate("", (), date=day, house=house)))
        self.government = cache(partial(Government, roll, day))
        self.index = lru_cache(maxsize=1)(self._index)

    def _index(self, attendees: tuple[Speaker, ...]) -> NameIndex[Speaker]:
        return NameIndex((*self._roll.untitled(each.name, each.surname), each) for each in attendees)


sitting_of = lru_cache(maxsize=1)(Sitting)
