"""A language's case endings and prefixes, and the dictionary forms that they give for a word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from linkers.register.names import folded

SHORTEST_STEM = 2  # letters
NO_ENDING = "-"


@dataclass(frozen=True, eq=False)
class Paradigm:
    """Endings that follow the same changes of stem. Both are texts with spaces between their items."""

    endings: str
    stems: str = ">"  # "ek>k": a word that ends in "ek" has "k" there before these endings

    def __post_init__(self) -> None:
        if wrong := [change for change in self.stems.split() if change.count(">") != 1]:
            raise ValueError(f'stems has {wrong[0]!r}, but each must be like "ek>k"')


@dataclass(frozen=True, eq=False)
class Inflection:
    paradigms: tuple[Paradigm, ...] = ()
    prefixes: str = ""

    def __bool__(self) -> bool:
        return bool(self.paradigms or self.prefixes)

    @cached_property
    def bases(self) -> Callable[[str], tuple[str, ...]]:
        """Gives a word itself, and each word that it may be a form of, all without case and accents.

        Most of these do not exist. The caller keeps those that it knows.
        """
        return lru_cache(maxsize=1 << 17)(self._bases)

    def _bases(self, word: str) -> tuple[str, ...]:
        word = folded(word)
        unprefixed = [word, *(word.removeprefix(prefix) for prefix in self._prefixes if word.startswith(prefix))]
        stripped = (
            each[:cut] + ending
            for each in unprefixed
            for cut in range(len(each), -1, -1)
            for ending in self._base_endings.get(each[cut:], ())
        )
        return tuple(dict.fromkeys([word, *(each for each in (*unprefixed, *stripped) if len(each) >= SHORTEST_STEM)]))

    @cached_property
    def _prefixes(self) -> list[str]:
        return folded(self.prefixes).split()

    @cached_property
    def _base_endings(self) -> dict[str, list[str]]:
        """For the end of an inflected word, the ends that its dictionary form can have."""
        table: dict[str, list[str]] = {}
        for paradigm in self.paradigms:
            for change in folded(paradigm.stems).split() or [">"]:
                base, _, stem = change.partition(">")
                for ending in folded(paradigm.endings).split():
                    table.setdefault(stem + ending.removeprefix(NO_ENDING), []).append(base)
        return table
