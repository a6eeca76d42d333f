"""An index in memory, as columns of numbers.

A page counts the same mentions in four or five ways, and the graph counts all of them. Grouping half a million rows is
too slow for a page in SQL and quick in numpy, so the database only stores the rows, packed by debate.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from annotator.corpus.debates import corpus_debates
from annotator.explore.models import IndexedDebate, IndexedName, Subject
from linkers.debate import STAND_IN, House
from linkers.errors import UserError
from linkers.register.names import words

Column = NDArray[Any]
ColumnTable = dict[str, Column]  # the fields of its kind of row, and the `day` and `house` of each row's debate

HOUSES = list(House)
NONE = 0  # for a speaker without a name, or for no party
GOVERNMENT, CHAIR = "Government", "Chair"  # they count as parties, since whoever speaks for them speaks for no other


class MentionRow(NamedTuple):
    id: int  # of its link
    speaker: int
    party: int
    subject: int
    subject_party: int  # on that day, if the subject is a politician
    wording: int
    opens_sentence: bool  # it is the first mention in its sentence
    is_question: bool
    is_reply: bool


class InterruptionRow(NamedTuple):
    id: int  # of the speech
    speaker: int
    party: int
    subject: int  # who has the floor
    subject_party: int


class SpokenWords(NamedTuple):
    """How much one speaker said for one party in one debate."""

    speaker: int
    party: int
    words: int


IndexRow = MentionRow | InterruptionRow | SpokenWords


@dataclass(frozen=True)
class IndexColumns:
    mentions: ColumnTable  # in the order in which they were said. An extra column, `sentence`, numbers sentences
    interruptions: ColumnTable
    spoken_words: ColumnTable
    parties: dict[int, str]
    party_ids: dict[str, int]  # by each of their names, as typed and by its `_letters`
    debates: int
    repeated_names: list[str]  # those that several speakers without an identifier have, the most frequent first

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


def current_parts(index_id: int) -> QuerySet[IndexedDebate]:
    """The indexed debates, except those that a later version has replaced."""
    return IndexedDebate.objects.filter(index_id=index_id, step__debate__in=corpus_debates())


def pack(kind: type[IndexRow], rows: Sequence[IndexRow]) -> bytes:
    return np.array(rows, _layout(kind)).tobytes()


@lru_cache(maxsize=3)
def read_columns(index_id: int, stamp: UUID, part_ids: tuple[int, ...]) -> IndexColumns:
    """The stamp and the ids of the current parts are only the cache's key."""
    rows = current_parts(index_id).annotate(date=F("step__debate__date"), house=F("step__debate__house"))
    found = rows.values_list("date", "house", "step__debate_id", "mentions", "interruptions", "shares", named=True)
    parts = sorted(found, key=lambda part: (part.date, part.step__debate_id))
    days = np.array([part.date.toordinal() for part in parts], np.int32)
    houses = np.array([HOUSES.index(part.house) for part in parts], np.int8)

    def table(kind: type[IndexRow], packed: list[Any]) -> ColumnTable:
        rows = np.frombuffer(b"".join(packed), _layout(kind))
        lengths = [len(each) // rows.itemsize for each in packed]
        columns = {field: np.ascontiguousarray(rows[field]) for field in kind._fields}
        return columns | {"day": days.repeat(lengths), "house": houses.repeat(lengths)}

    mentions = table(MentionRow, [part.mentions for part in parts])
    mentions["sentence"] = mentions.pop("opens_sentence").cumsum(dtype=np.int32)
    parties = list(IndexedName.objects.filter(index_id=index_id, is_party=True).order_by("pk"))
    names = [(alias, party.pk) for party in parties for alias in party.aliases]
    names += [(party.text, party.pk) for party in parties]
    spoken_words = table(SpokenWords, [part.shares for part in parts])
    return IndexColumns(
        mentions,
        table(InterruptionRow, [part.interruptions for part in parts]),
        spoken_words,
        {party.pk: party.text for party in parties},
        {key(name): id for key in (_letters, str.casefold) for name, id in names},
        len(parts),
        _repeated_names(index_id, set(np.unique(spoken_words["speaker"]).tolist())),
    )


def _repeated_names(index_id: int, speakers: set[int]) -> list[str]:
    unidentified = Subject.objects.filter(index_id=index_id, uri__startswith=STAND_IN).order_by("pk")
    times = Counter(label for id, label in unidentified.values_list("pk", "label") if id in speakers)
    return [label for label, count in times.most_common() if count > 1]


def _layout(kind: type[IndexRow]) -> np.dtype[Any]:
    widths = {field: "?" if type is bool else "<i4" for field, type in kind.__annotations__.items()}
    return np.dtype([(field, "<i8" if field == "id" else width) for field, width in widths.items()])
