"""An index in memory, as columns of numbers.

A page counts the same mentions in four or five ways, and the graph counts all of them. Grouping half a million rows is
too slow for a page in SQL and quick in numpy, so the database only stores the rows, packed by debate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotator.corpus.corpus_runs import corpus_debates
from annotator.explore.models import Name, Part
from linkers.debate import House
from linkers.errors import UserError
from linkers.register.names import words

Column = NDArray[Any]
Table = dict[str, Column]  # the fields of its kind of row, and the `day` and `house` of each row's debate

HOUSES = list(House)
NONE = 0  # for a speaker without a name, or for no party
GOVERNMENT, CHAIR = "Government", "Chair"  # they count as parties, since whoever speaks for them speaks for no other


class Mention(NamedTuple):
    id: int  # of its link
    speaker: int
    party: int
    subject: int
    subject_party: int  # on that day, if the subject is a politician
    wording: int
    opens_sentence: bool  # it is the first mention in its sentence
    is_question: bool
    is_reply: bool


class Interruption(NamedTuple):
    id: int  # of the speech
    speaker: int
    party: int
    subject: int  # who has the floor
    subject_party: int


class Share(NamedTuple):
    speaker: int
    party: int
    words: int


Row = Mention | Interruption | Share


@dataclass(frozen=True)
class Columns:
    mentions: Table  # in the order in which they were said. They also have a `sentence`, which numbers those
    interruptions: Table
    shares: Table
    parties: dict[int, str]
    party_ids: dict[str, int]  # by each of their names, as typed and by its `_letters`
    debates: int

    def party_id(self, name: str) -> int:
        """An unknown name is refused, since a count of 0 for a misspelt one would be believed."""
        if id := self.party_ids.get(name.casefold()) or self.party_ids.get(_letters(name)):
            return id
        if name.capitalize() in ("", GOVERNMENT, CHAIR):
            return -1  # which no row has
        choices = ", ".join(sorted(self.parties.values(), key=str.casefold))
        raise UserError(f"This run has no party {name!r}." + f" Choose from: {choices}." * bool(choices))


def _letters(name: str) -> str:
    """So that "Christen-Unie" is "ChristenUnie"."""
    return "".join(words(name)) or name


def current_parts(index_id: int) -> QuerySet[Part]:
    """A debate that a later version has replaced counts no more, even before its run is linked again."""
    return Part.objects.filter(index_id=index_id, step__debate__in=corpus_debates())


def pack(kind: type[Row], rows: Sequence[Row]) -> bytes:
    return np.array(rows, _layout(kind)).tobytes()


@lru_cache(maxsize=3)
def read_columns(index_id: int, stamp: UUID, part_ids: tuple[int, ...]) -> Columns:
    """The stamp and the ids of the current parts are only the cache's key."""
    fields = ("step__debate__date", "step__debate_id", "step__debate__house", "mentions", "interruptions", "shares")
    parts = sorted(current_parts(index_id).values_list(*fields))
    days = np.array([part[0].toordinal() for part in parts], np.int32)
    houses = np.array([HOUSES.index(part[2]) for part in parts], np.int8)

    def table(kind: type[Row], packed: list[Any]) -> Table:
        rows = np.frombuffer(b"".join(packed), _layout(kind))
        lengths = [len(each) // rows.itemsize for each in packed]
        columns = {field: np.ascontiguousarray(rows[field]) for field in kind._fields}
        return columns | {"day": days.repeat(lengths), "house": houses.repeat(lengths)}

    mentions = table(Mention, [part[3] for part in parts])
    mentions["sentence"] = mentions.pop("opens_sentence").cumsum(dtype=np.int32)
    parties = list(Name.objects.filter(index_id=index_id, is_party=True).order_by("pk"))
    names = [(alias, party.pk) for party in parties for alias in party.aliases]
    names += [(party.text, party.pk) for party in parties]
    return Columns(
        mentions,
        table(Interruption, [part[4] for part in parts]),
        table(Share, [part[5] for part in parts]),
        {party.pk: party.text for party in parties},
        {key(name): id for key in (_letters, str.casefold) for name, id in names},
        len(parts),
    )


def _layout(kind: type[Row]) -> np.dtype[Any]:
    widths = {field: "?" if type is bool else "<i4" for field, type in kind.__annotations__.items()}
    return np.dtype([(field, "<i8" if field == "id" else width) for field, width in widths.items()])
