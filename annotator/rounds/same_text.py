"""Recognises the same speeches in another project, another version of a debate, or an imported benchmark."""

import datetime
import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.corpus.models import Speech

MIN_SHARED_WORDS = 50  # fewer can be a formula that recurs in other debates, such as "I thank the minister"


class SpeechFingerprint(NamedTuple):
    """Identifies a speech by its ids and by its words, which stay the same in another file format."""

    place: tuple[datetime.date | None, str, str]  # its date, and the ids of its debate and itself
    wording: int  # a hash, which `KeptSight` stores, so how it is made must not change
    words: int

    @classmethod
    def of(cls, date: datetime.date | None, debate: str, speech: str, text: str) -> "SpeechFingerprint":
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
        wording = hashlib.blake2b("".join(words).encode(), digest_size=6).digest()
        return cls((date, debate, speech), int.from_bytes(wording), len(words))

    def as_json(self) -> list[Any]:
        date, debate, speech = self.place
        return [date and date.isoformat(), debate, speech, self.wording, self.words]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "SpeechFingerprint":
        date, debate, speech, wording, words = fields
        return cls((date and datetime.date.fromisoformat(date), debate, speech), wording, words)


_FIELDS = ("debate__date", "debate__key", "key", "text")  # of a `Speech`, for `SpeechFingerprint.of`


def fingerprints(speeches: QuerySet[Speech]) -> list[SpeechFingerprint]:
    return [SpeechFingerprint.of(*row) for row in speeches.values_list(*_FIELDS).iterator()]


def fingerprints_by(column: str, speeches: QuerySet[Speech]) -> dict[int, list[SpeechFingerprint]]:
    groups = defaultdict(list)
    for key, *row in speeches.order_by("position").values_list(column, *_FIELDS):
        groups[key].append(SpeechFingerprint.of(*row))
    return groups


class ShownText:
    """The speeches on which someone is shown answers, links or gold."""

    def __init__(self, shown: Iterable[SpeechFingerprint]) -> None:
        shown = list(shown)
        self._places = {speech.place for speech in shown}
        self._wordings = {speech.wording for speech in shown}

    def covers(self, scene: list[SpeechFingerprint]) -> bool:
        """Whether a speech of the scene was shown under the same ids, or enough of its words under other ids."""
        if any(speech.place in self._places for speech in scene):
            return True
        shared = sum(speech.words for speech in scene if speech.wording in self._wordings)
        return shared >= MIN_SHARED_WORDS or 2 * shared > sum(speech.words for speech in scene)
