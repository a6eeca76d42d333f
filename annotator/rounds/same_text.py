"""Recognises the same speeches in another project, another version of a debate, or an imported benchmark."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.corpus.models import Speech

MIN_SHARED_WORDS = 50  # fewer can be a formula that recurs in other debates, such as "I thank the minister"


class SpeechFingerprint(NamedTuple):
    """Identifies a speech by its ids and by its words, which stay the same in another file format."""

    place: tuple[datetime.date | None, str, str]  # its date, and the ids of its debate and itself
    wording: int  # a hash, of use only within one process
    words: int

    @classmethod
    def of(cls, date: datetime.date | None, debate: str, speech: str, text: str) -> "SpeechFingerprint":
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
        return cls((date, debate, speech), hash("".join(words)), len(words))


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
