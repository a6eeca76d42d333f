"""Finding many names in a text at once, with the Aho-Corasick algorithm."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

from linkers.register.names import WORD, folded
from linkers.specialist.profiles.inflection import Inflection

SHORTEST_INFLECTED = 3  # letters of a word in a longer name; shorter ones are prepositions and conjunctions
MOST_FOR_A_DFA = 20_000  # names; a DFA searches twice as fast, but takes far more memory

T = TypeVar("T", covariant=True)


class NameEntry(NamedTuple, Generic[T]):
    name: str
    value: T
    exact: bool = False  # also a common word, so it matches only as written


NameHit = tuple[int, int, list[T]]  # start, end, and several values if the name is ambiguous


class Dictionary(Generic[T]):
    def __init__(self, entries: Iterable[NameEntry[T]], inflection: Inflection | None = None) -> None:
        self.entries, self.inflection = list(entries), inflection
        self._inflected = _InflectedNames(self.entries, inflection) if inflection else None
        by_key: dict[str, list[NameEntry[T]]] = {}
        for entry in self.entries:
            if entry.name:
                by_key.setdefault(fold(entry.name), []).append(entry)
        self._meanings = [(_values(homonyms, ""), _as_written(homonyms)) for homonyms in by_key.values()]
        kind = Implementation.DFA if len(by_key) <= MOST_FOR_A_DFA else Implementation.ContiguousNFA
        self._automaton = AhoCorasick(by_key, store_patterns=False, implementation=kind)

    def find(self, text: str) -> list[NameHit[T]]:
        """The leftmost-longest matches that are not part of a longer token."""
        if not self._meanings:
            return []
        # All matches are needed: a longest match that is then rejected would hide the shorter ones inside it.
        matches, padded = [], f" {text} "
        for name, start, end in self._automaton.find_matches_as_indexes(fold(text), overlapping=True):
            if padded[end + 1].isalnum() or padded[start].isalnum():
                continue
            values, as_written = self._meanings[name]
            if as_written:
                values = as_written.get(text[start:end].replace("’", "'"), values)
            if values:
                matches.append((start, start - end, values))
        if self._inflected:
            listed = {match[:2] for match in matches}  # a name as it is listed goes before a form of another
            matches += (match for match in self._inflected.matches(text) if match[:2] not in listed)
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


class _InflectedNames(Generic[T]):
    """Matches word by word, since any word of a name can have an ending and their combinations are too many to list."""

    def __init__(self, entries: list[NameEntry[T]], inflection: Inflection) -> None:
        self._bases = inflection.bases
        self._by_first_word: dict[str, list[tuple[NameEntry[T], list[str], list[str]]]] = {}
        for entry in entries:
            parts, gaps = WORD.findall(entry.name), WORD.split(fold(entry.name))
            if parts and not gaps[0] and not gaps[-1]:
                self._by_first_word.setdefault(folded(parts[0]), []).append((entry, parts, gaps[1:-1]))
        self._starting_with = lru_cache(maxsize=1 << 17)(self._candidates)

    def matches(self, text: str) -> Iterator[tuple[int, int, list[T]]]:
        """The start, the negated length and the values of each match."""
        end = 0
        for word in filter(self._starting_with, WORD.findall(text)):  # few words start a name, so only they are placed
            start = find_word(text, word, end)
            end = start + len(word)
            by_stop: dict[int, dict[T, None]] = {}
            for entry, parts, gaps in self._starting_with(word):
                if stop := self._end(text, end, entry, parts, gaps):
                    by_stop.setdefault(stop, {})[entry.value] = None
            for stop, values in by_stop.items():
                yield start, start - stop, list(values)

    def _candidates(self, word: str) -> list[tuple[NameEntry[T], list[str], list[str]]]:
        named = (each for base in self._bases(word) for each in self._by_first_word.get(base, ()))
        return [(entry, parts, gaps) for entry, parts, gaps in named if self._is_form(word, parts[0], entry)]

    def _end(self, text: str, end: int, entry: NameEntry[T], parts: list[str], gaps: list[str]) -> int | None:
        for gap, part in zip(gaps, parts[1:], strict=True):
            word = WORD.match(text, end + len(gap)) if fold(text[end : end + len(gap)]) == gap else None
            if not word or not self._is_form(word[0], part, entry):
                return None
            end = word.end()
        return end

    def _is_form(self, word: str, listed: str, entry: NameEntry[T]) -> bool:
        """An acronym keeps its capitals before an ending, and an exact name its first letter."""
        if listed[1:] != listed[1:].lower():
            if not word.startswith(listed) or word[len(listed) :].isupper():
                return False
        elif entry.exact and word[0].isupper() != listed[0].isupper():
            return False
        elif len(listed) < SHORTEST_INFLECTED and listed != entry.name and listed.lower() != listed.upper():
            return word.lower() == listed.lower()
        return folded(listed) in self._bases(word)


def find_word(text: str, word: str, position: int) -> int:
    """Where a word of the text next stands by itself, and not as part of a longer one."""
    start = text.index(word, position)
    while text[start - 1 : start].isalnum() or text[start + len(word) : start + len(word) + 1].isalnum():
        start = text.index(word, start + 1)
    return start


def starts_when_joined(texts: Iterable[str]) -> list[int]:
    return [0, *accumulate(len(text) + 1 for text in texts)]


def _as_written(homonyms: list[NameEntry[T]]) -> dict[str, list[T]]:
    return {entry.name.replace("’", "'"): _values(homonyms, entry.name) for entry in homonyms if entry.exact}


def _values(homonyms: list[NameEntry[T]], written: str) -> list[T]:
    return list(dict.fromkeys(value for name, value, exact in homonyms if not exact or name == written))


def fold(text: str) -> str:
    """Lower-case a text and straighten its apostrophes, keeping its length ("İ" would become two characters).

    Turkish has two i's and Greek two s's, which their capitals do not tell apart.
    """
    return text.replace("İ", "i").replace("’", "'").lower().replace("ı", "i").replace("ς", "σ")
