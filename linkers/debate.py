"""Debates, scenes, speeches and speakers: what the readers of proceedings return and the linkers take."""

import datetime
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from linkers.notebook import ShownAsTable
from linkers.readers.files.fillers import ends_in_filler, identifiers
from linkers.wording import counted

if TYPE_CHECKING:
    from linkers.register import Term

STAND_IN = "urn:tellers:speaker:"  # starts the URI of a speaker who has no identifier at all


class Role(StrEnum):
    """The capacity in which someone speaks, or the office that a register gives them."""

    UNKNOWN = ""
    MEMBER = "member"
    MINISTER = "minister"
    STATE_SECRETARY = "state secretary"
    PRIME_MINISTER = "prime minister"
    DEPUTY_PRIME_MINISTER = "deputy prime minister"
    CHAIR = "chair"
    PARTY = "party"  # only in a register: the row is about a party, not a person


GOVERNMENT_ROLES = frozenset({Role.MINISTER, Role.STATE_SECRETARY, Role.PRIME_MINISTER, Role.DEPUTY_PRIME_MINISTER})


class House(StrEnum):
    UNKNOWN = ""
    LOWER = "lower"
    UPPER = "upper"


@dataclass(frozen=True, slots=True)
class Speaker:
    """Someone as the proceedings present them on that day. What the source leaves out is empty."""

    name: str = ""  # the fullest name that the source gives, in speaking order
    uri: str = ""  # the source's own identifier
    role: Role = Role.UNKNOWN
    party: str = ""
    portfolio: str = ""
    surname: str = ""  # with its particles: "van der Wal"
    address: str = ""  # the form of address or the office, as printed
    same_as: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.uri and ends_in_filler(self.uri):
            object.__setattr__(self, "uri", "")
        if self.same_as:
            object.__setattr__(self, "same_as", identifiers(self.same_as))

    def uri_in(self, sitting: str) -> str:
        """The URI of a speaker whom the register lacks. One made from a name holds only within the sitting."""
        return self.uri or f"{STAND_IN}{quote(sitting, safe='')}:{quote(self.name, safe='')}"


@dataclass(frozen=True, slots=True)
class Speech:
    id: str  # unique across debates
    scene: str  # the speeches of a scene follow each other
    speaker: Speaker
    text: str  # from `spoken_text`; offsets count its code points


@dataclass(frozen=True, slots=True)
class Scene:
    """One member's turn, with its interruptions and replies."""

    id: str
    speeches: tuple[Speech, ...]

    @property
    def words(self) -> int:
        return sum(count_words(speech.text) for speech in self.speeches)


@dataclass(frozen=True, slots=True)
class Debate:
    """One item on the agenda of a sitting."""

    id: str
    speeches: tuple[Speech, ...]
    title: str = ""
    date: datetime.date | None = None
    house: House = House.UNKNOWN
    language: str = ""  # ISO 639-1
    parliament: str = ""  # the ISO 3166 code of its country or region: "NL", "GB", "ES-CT"
    sitting: str = ""  # the same for all debates of one house's day
    attendees: tuple[Speaker, ...] = ()  # listed as present, whether or not they speak

    @property
    def speakers(self) -> list[Speaker]:
        """Each speaker once, in the order in which they first speak."""
        return list(dict.fromkeys(speech.speaker for speech in self.speeches))

    @property
    def scenes(self) -> list[Scene]:
        return [Scene(id, tuple(speeches)) for id, speeches in groupby(self.speeches, lambda speech: speech.scene)]


class Debates(ShownAsTable[Debate]):
    """A list of debates, shown with a row for each."""

    terms: Sequence["Term"] = ()  # of the lists that were among their files

    def rows(self) -> Iterator[dict[str, object]]:
        for debate in self:
            words = sum(count_words(speech.text) for speech in debate.speeches)
            yield {
                "id": debate.id,
                "date": debate.date,
                "title": debate.title,
                "speeches": len(debate.speeches),
                "words": words,
            }

    def __repr__(self) -> str:
        return counted(len(self), "debate")


def one_line(text: str) -> str:
    """The text in Unicode's NFC, trimmed, with each run of white space as one space."""
    text = text.strip()
    if "  " in text or not text.isprintable():  # the space is the only white space that counts as printable
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text)


def spoken_text(paragraphs: Iterable[str]) -> str:
    """The only normalisation that a speech ever gets: one paragraph a line, and no empty ones."""
    return "\n".join(filter(None, map(one_line, paragraphs)))


def count_words(text: str) -> int:
    return len(text.split())
