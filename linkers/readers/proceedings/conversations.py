"""What tables and plain text have in common: turns without identifiers, which become debates."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from linkers.debate import Debate, House, Speaker, Speech
from linkers.readers.files.text import printable
from linkers.readers.proceedings.scenes import derive_scenes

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
        title=heading.title or heading.name or printable(path.stem),
        date=heading.date,
        house=heading.house,
        language=heading.language,
        parliament=heading.parliament,
    )
