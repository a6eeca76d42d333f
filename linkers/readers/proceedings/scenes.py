"""Builds scenes and debates for sources that mark none."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from linkers.debate import Debate, House, Role, Speaker, Speech, count_words
from linkers.readers.files.text import printable

OPENING_WORDS = 100
_IDENTIFYING_TURNS = 10


def derive_scenes(speeches: Sequence[Speech]) -> list[Speech]:
    """Assigns each speech to a scene, which is named after its first speech.

    A scene opens with another member's speech of `OPENING_WORDS` or more, unless the member who had the floor replies
    to it. The chair never opens a scene.
    """
    debaters = [speech for speech in speeches if speech.speaker.role != Role.CHAIR]
    openings = set()
    floor = None
    for speech, following in zip(debaters, [*debaters[1:], None], strict=False):
        is_answered = following is not None and following.speaker == floor
        if floor is None or (speech.speaker != floor and not is_answered and count_words(speech.text) >= OPENING_WORDS):
            openings.add(speech.id)
            floor = speech.speaker

    in_scenes = []
    scene = ""
    for speech in speeches:
        if not scene or speech.id in openings:
            scene = f"{speech.id}.scene"
        in_scenes.append(Speech(speech.id, scene, speech.speaker, speech.text))
    return in_scenes


@dataclass(frozen=True, slots=True)
class Utterance:
    """A speech from a table or plain text, which has no id yet."""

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


def as_debate(heading: Heading, turns: Sequence[Utterance], path: Path) -> Debate:
    """The id is a hash of the opening: a corrected file keeps it, and another file of the same name gets its own."""
    opening = [heading.name, heading.title, str(heading.date), *(turn.text for turn in turns[:_IDENTIFYING_TURNS])]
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
