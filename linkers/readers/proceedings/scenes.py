"""Builds scenes and debates for sources that mark none."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from linkers.debate import Debate, Role, Speech
from linkers.readers.files.text import printable

OPENING_WORDS = 100
IDENTIFYING_TURNS = 10
MADE_UP_ID = re.compile(r"text-[0-9a-f]{12}")  # what the id of a debate starts with if its file gives none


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
        if floor is None or (not is_answered and speech.speaker != floor and _is_long(speech.text)):
            openings.add(speech.id)
            floor = speech.speaker

    in_scenes = []
    scene = ""
    for speech in speeches:
        if not scene or speech.id in openings:
            scene = f"{speech.id}.scene"
        in_scenes.append(Speech(speech.id, scene, speech.speaker, speech.text))
    return in_scenes


def _is_long(text: str) -> bool:
    return len(text.split(maxsplit=OPENING_WORDS)) >= OPENING_WORDS


def with_id(debate: Debate, id: str) -> Debate:
    """A debate from `as_debate` under another id."""
    speeches = (
        replace(speech, id=speech.id.replace(debate.id, id, 1), scene=speech.scene.replace(debate.id, id, 1))
        for speech in debate.speeches
    )
    return replace(debate, id=id, speeches=tuple(speeches))


def whole_id(debate: Debate) -> str:
    """The id for a debate from `as_debate` that opens as another does: it adds a hash of who says what."""
    said = "\0".join(f"{speech.speaker.name}\0{speech.text}" for speech in debate.speeches)
    return "-".join([*debate.id.split("-")[:2], hashlib.blake2b(said.encode(), digest_size=4).hexdigest()])


def as_debate(heading: Debate, turns: Sequence[Speech], path: Path) -> Debate:
    """Joins a heading, whose `id` is the file's own name for the debate if it has one, with turns that have no ids.

    The new id is a hash of the opening: a corrected file keeps it, and another file of the same name gets its own.
    """
    opening = [heading.id, heading.title, str(heading.date), *(turn.text for turn in turns[:IDENTIFYING_TURNS])]
    id = "text-" + hashlib.blake2b("\0".join(opening).encode(), digest_size=6).hexdigest()
    speeches = [
        Speech(f"{id}.{number}", f"{id}.scene{scene}", turn.speaker, turn.text)
        for scene, (_, members) in enumerate(groupby(enumerate(turns, 1), lambda numbered: numbered[1].scene), 1)
        for number, turn in members
    ]
    in_scenes = speeches if any(turn.scene for turn in turns) else derive_scenes(speeches)
    return replace(heading, id=id, speeches=tuple(in_scenes), title=heading.title or heading.id or printable(path.stem))
