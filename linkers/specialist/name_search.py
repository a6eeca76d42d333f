"""Finding many names in a text at once, with the Aho-Corasick algorithm."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import ahocorasick

T = TypeVar("T", covariant=True)


class NameEntry(NamedTuple, Generic[T]):
    name: str
    value: T
    exact: bool = False  # also a common word, so it matches only as written


NameHit = tuple[int, int, list[T]]  # start, end, and several values if the name is ambiguous


class Dictionary(Generic[T]):
    def __init__(self, entries: Iterable[NameEntry[T]]) -> None:
        self.entries = list(entries)
        by_key: dict[str, list[NameEntry[T]]] = {}
        for entry in self.entries:
            by_key.setdefault(fold(entry.name), []).append(entry)
        self._automaton = ahocorasick.Automaton()
        for key, homonyms in by_key.items():
            as_written = {
                entry.name.replace("’", "'"): _values(homonyms, entry.name) for entry in homonyms if entry.exact
            }
            self._automaton.add_word(key, (len(key), _values(homonyms, ""), as_written))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[NameHit[T]]:
        """The leftmost-longest matches that are not part of a longer token."""
        if not len(self._automaton):
            return []
        # Not `iter_long`: a longest match that is then rejected would hide the shorter ones inside it.
        matches, padded = [], f" {text} "
        for last, (length, values, as_written) in self._automaton.iter(fold(text)):
            if padded[last + 2].isalnum() or padded[last + 1 - length].isalnum():
                continue
            start = last + 1 - length
            if as_written:
                values = as_written.get(text[start : last + 1].replace("’", "'"), values)
            if values:
                matches.append((start, -length, values))
        matches.sort()
        hits, end = [], 0
        for start, minus_length, values in matches:
            if end <= start:
                end = start - minus_length
                hits.append((start, end, values))
        return hits

    def find_in_each(self, texts: Sequence[str]) -> list[list[NameHit[T]]]:
        """`find` for many texts in one scan, which is quicker when they are short."""
        found: list[list[NameHit[T]]] = [[] for _ in texts]
        starts = starts_when_joined(texts)
        for start, end, values in self.find("\n".join(texts)):
            at = bisect_right(starts, start) - 1
            found[at].append((start - starts[at], end - starts[at], values))
        return found


def starts_when_joined(texts: Iterable[str]) -> list[int]:
    return [0, *accumulate(len(text) + 1 for text in texts)]


def _values(homonyms: list[NameEntry[T]], written: str) -> list[T]:
    return list(dict.fromkeys(value for name, value, exact in homonyms if not exact or name == written))


def fold(text: str) -> str:
    """Lower-case a text and straighten its apostrophes, keeping its length ("İ" would become two characters)."""
    return text.replace("İ", "i").replace("’", "'").lower()
