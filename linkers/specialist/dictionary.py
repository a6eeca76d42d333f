"""Finding many names in a text at once, with the Aho-Corasick algorithm."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

import ahocorasick

T = TypeVar("T")


class Entry(NamedTuple, Generic[T]):
    name: str
    value: T
    exact: bool = False  # also a common word, so it matches only as written


class Hit(NamedTuple, Generic[T]):
    start: int
    end: int
    values: list[T]  # several if the name is ambiguous


class Dictionary(Generic[T]):
    def __init__(self, entries: Iterable[Entry[T]]) -> None:
        by_key: dict[str, list[Entry[T]]] = {}
        for entry in entries:
            by_key.setdefault(fold(entry.name), []).append(entry)
        self._automaton = ahocorasick.Automaton()
        for key, homonyms in by_key.items():
            self._automaton.add_word(key, (len(key), homonyms))
        self._automaton.make_automaton()

    def find(self, text: str) -> list[Hit[T]]:
        """The leftmost-longest matches that are not part of a longer token."""
        if not len(self._automaton):
            return []
        # Not `iter_long`: a longest match that is then rejected would hide the shorter ones inside it.
        matches = []
        for last, (length, homonyms) in self._automaton.iter(fold(text)):
            start, end = last + 1 - length, last + 1
            if text[end : end + 1].isalnum() or text[start - 1 : start].isalnum():
                continue
            if values := [value for name, value, exact in homonyms if not exact or text.startswith(name, start)]:
                matches.append(Hit(start, end, list(dict.fromkeys(values))))
        hits: list[Hit[T]] = []
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            if not hits or hits[-1].end <= match.start:
                hits.append(match)
        return hits


def fold(text: str) -> str:
    """Lower case with one kind of apostrophe, and of the same length: only "İ" would become two characters."""
    return text.replace("İ", "i").replace("’", "'").lower()
