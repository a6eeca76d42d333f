"""What the explorer reads from a debate besides its links: sentences, interruptions, replies and questions.

docs/explorer.md states these rules for the reader.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotator.explore.columns import NONE

_STOP = re.compile(r"""[.?!]+["'’”»)\]]*(?: (?=["'‘“«(]?(\w))|$)|\n""", re.MULTILINE)
_INITIAL = re.compile(r"(?<![^\s.])\w\.")


class SpeakerIds(NamedTuple):
    """A speaker and their party, by their ids in the index."""

    subject: int
    party: int
    is_chair: bool
    is_government: bool


class IndexedLink(NamedTuple):
    """A link, with the id that its entity has in the index."""

    id: int
    start: int
    end: int
    subject: int


class IndexedSpeech(NamedTuple):
    id: int  # of the speech
    scene: int
    voice: SpeakerIds
    text: str
    mentions: Sequence[IndexedLink]  # in the order of the text


class Exchange(NamedTuple):
    interrupted: SpeakerIds | None
    facing: frozenset[int]  # the subjects with whom the speaker is in an exchange


class LinkedSentence(NamedTuple):
    start: int
    end: int
    is_question: bool
    mentions: list[IndexedLink]


def exchanges(turns: Sequence[IndexedSpeech]) -> Iterator[Exchange]:
    """Whom each speech interrupts and faces. A scene's first speaker has the floor; the chair takes no part."""
    previous = NONE
    for _, group in groupby(turns, lambda turn: turn.scene):
        voices = [turn.voice for turn in group]
        debaters = [voice for voice in voices if not voice.is_chair and voice.subject]
        for voice in voices:
            if voice.is_chair or not voice.subject:
                yield Exchange(None, frozenset())
                continue
            has_floor = voice.subject == debaters[0].subject
            facing = {other.subject for other in (debaters if has_floor else debaters[:1])} | {previous}
            yield Exchange(None if has_floor else debaters[0], frozenset(facing - {voice.subject, NONE}))
            previous = voice.subject


def sentences(text: str, mentions: Sequence[IndexedLink]) -> Iterator[LinkedSentence]:
    """The sentences with a mention. None ends inside a mention, after an initial, or before a small letter."""
    if not mentions:
        return
    ends, questions = [0], set()
    spans = iter(mentions)
    span: IndexedLink | None = next(spans)
    for stop in _STOP.finditer(text):
        while span and span.end <= stop.end():
            span = next(spans, None)
        goes_on = stop[1] and (stop[1].islower() or _INITIAL.match(text, max(stop.start() - 1, 0)))
        if not goes_on and not (span and span.start < stop.end()):
            ends.append(stop.end())
            if "?" in stop[0]:
                questions.add(stop.end())
    ends.append(len(text))
    for number, group in groupby(mentions, lambda mention: bisect_right(ends, mention.start)):
        yield LinkedSentence(ends[number - 1], ends[number], ends[number] in questions, list(group))


def addressing(
    sentence: LinkedSentence, voice: SpeakerIds, exchange: Exchange, debaters: dict[int, SpeakerIds]
) -> IndexedLink | None:
    """The mention of the person to whom a question is put, if the sentence is one."""
    if not sentence.is_question or voice.is_chair or voice.is_government:  # a minister repeats what was asked
        return None
    present = [each for each in sentence.mentions if each.subject in debaters and each.subject != voice.subject]
    interrupted = [each for each in present if exchange.interrupted and each.subject == exchange.interrupted.subject]
    government = [each for each in present if debaters[each.subject].is_government]
    facing = [each for each in present if each.subject in exchange.facing]
    return next(iter(interrupted or government or facing), None)
