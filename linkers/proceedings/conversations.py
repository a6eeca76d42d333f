"""What tables and plain text have in common: turns without identifiers, which become debates."""

import datetime
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from linkers.debate import Debate, House, Speaker, Speech
from linkers.errors import BadFile
from linkers.proceedings.scenes import derive_scenes

_IDENTIFYING_TURNS = 10


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: Speaker
    text: str
    scene: str = ""


@dataclass(frozen=True, slots=True)
class Heading:
    """What a file says about one conversation in it."""

    name: str = ""
    title: str = ""
    date: datetime.date | None = None
    house: House = House.UNKNOWN
    language: str = ""
    parliament: str = ""


def read_lines(path: Path) -> Iterator[str]:
    """The file's lines with their ends."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        for number, line in enumerate(file, 1):
            try:
                is_text = b"\0" not in line.encode()
            except UnicodeEncodeError:
                is_text = False
            if not is_text:
                raise BadFile(path, "the text is not UTF-8; save it as UTF-8", number)
            yield line


def as_debate(heading: Heading, turns: Sequence[Turn], path: Path) -> Debate:
    """Its id comes from how it begins, so that a corrected file is a new version, and a namesake another debate."""
    opening = [
        heading.name,
        heading.title,
        str(heading.date),
        *(turn.text for turn in islice(turns, _IDENTIFYING_TURNS)),
    ]
    id = "text-" + hashlib.blake2b("\0".join(opening).encode(), digest_size=6).hexdigest()
    speeches = [
        Speech(f"{id}.{number}", f"{id}.scene{scene}", turn.speaker, turn.text)
        for scene, (_, members) in enumerate(groupby(enumerate(turns, 1), lambda numbered: numbered[1].scene), 1)
        for number, turn in members
    ]
    return Debate(
        id=id,
        speeches=tuple(speeches if any(turn.scene for turn in turns) else derive_scenes(speeches)),
        title=heading.title or heading.name or path.stem.encode(errors="replace").decode(),
        date=heading.date,
        house=heading.house,
        language=heading.language,
        parliament=heading.parliament,
    )
