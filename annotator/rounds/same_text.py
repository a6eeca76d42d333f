"""Recognises the same speeches in another project, another version of a debate, or an imported benchmark."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.corpus.models import Speech

TELLING_WORDS = 50  # fewer can be a formula that recurs in other debates, such as "I thank the minister"


class Passage(NamedTuple):
    """A speech, reduced to what survives a change of format."""

    place: tuple[datetime.date | None, str, str]  # its date, and the ids of its debate and itself
    wording: int  # a hash, of use only within one process
    words: int

    @classmethod
    def of(cls, date: datetime.date | None, debate: str, speech: str, text: str) -> "Passage":
        words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
        return cls((date, debate, speech), hash("".join(words)), len(words))


FIELDS = ("debate__date", "debate__key", "key", "text")  # of a `Speech`, for `Passage.of`


def passages(speeches: QuerySet[Speech]) -> list[Passage]:
    return [Passage.of(*row) for row in speeches.values_list(*FIELDS).iterator()]


class Text:
    """Speeches on which something is shown."""

    def __init__(self, shown: Iterable[Passage]) -> None:
        shown = list(shown)
        self._places = {passage.place for passage in shown}
        self._wordings = {passage.wording for passage in shown}

    def covers(self, scene: list[Passage]) -> bool:
        """It has one of the scene's speeches, corrected or not, or else enough of its words under other ids."""
        if any(passage.place in self._places for passage in scene):
            return True
        shared = sum(passage.words for passage in scene if passage.wording in self._wordings)
        return shared >= TELLING_WORDS or 2 * shared > sum(passage.words for passage in scene)
