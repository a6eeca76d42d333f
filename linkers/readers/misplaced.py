"""Collects the phrases that are not at their offsets, so that a file's flaws are all reported at once."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from linkers.errors import BadFile
from linkers.links import HOW_OFFSETS_COUNT, Link, MisplacedSpan

MOST_LISTED = 200
SKIP_MISPLACED = "go on without the gold's phrases that are not at their offsets, which the scores then state"

PhraseRecord = TypeVar("PhraseRecord")


class MisplacedPhrases(BadFile):
    """`flaws` has a line for each phrase, and `can_skip` says whether the file may be read without them."""

    def __init__(self, file: str, found: list[tuple[int | None, str]], can_skip: bool) -> None:
        places = (f"line {line}: {cause}" if line else cause for line, cause in found[:MOST_LISTED])
        self.flaws = [place.removesuffix(f"; {HOW_OFFSETS_COUNT}") for place in places]
        if len(found) > MOST_LISTED:
            self.flaws.append(f"and {len(found) - MOST_LISTED:,} more")
        self.count, self.can_skip = len(found), can_skip
        remedy = ". To go on without, give --skip-misplaced (skip_misplaced in Python and the API)" * can_skip
        self._heading = f"{len(found):,} of its phrases are misplaced; {HOW_OFFSETS_COUNT}{remedy}"
        if len(found) == 1:
            super().__init__(file, found[0][1] + remedy, found[0][0])
        else:
            super().__init__(file, " | ".join([self._heading, *self.flaws]))

    @property
    def printed(self) -> str:
        return "\n  ".join([f"{self.file}: {self._heading}", *self.flaws]) if self.count > 1 else str(self)


class Misplacements:
    """Those of one file. Its reader keeps `line` up to date, if the format has lines."""

    def __init__(self) -> None:
        self.line: int | None = None
        self.found: list[tuple[int | None, str]] = []


def placed_links(
    records: Iterable[PhraseRecord], read: Callable[[PhraseRecord], Link], misplaced: Misplacements | None
) -> list[Link]:
    """The records' links, without those that are misplaced. With nowhere to note such a one, it raises."""
    links = []
    for record in records:
        try:
            links.append(read(record))
        except MisplacedSpan as error:
            if misplaced is None:
                raise
            misplaced.found.append((misplaced.line, str(error)))
    return links
