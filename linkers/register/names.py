"""Normalises names and lists their short forms, in any language."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Generic, TypeVar

Words = tuple[str, ...]
T = TypeVar("T")

WORD = re.compile(r"[^\W_]+")
LONGEST_PARTICLE = 3  # "van", "der", "von", "el"

_PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ŧ": "t", "æ": "ae", "œ": "oe", "þ": "th"}
_UNACCENTED = dict.fromkeys(range(0x300, 0x370), "") | {ord(letter): plain for letter, plain in _PLAIN.items()}


class Fit(IntEnum):
    """How much of a person's name a form has."""

    PART = 1  # half of a double surname, or a surname without its particles
    SURNAME = 2
    FULL = 3


def folded(text: str) -> str:
    """Without case or accents, also those that Unicode does not take apart: "Støre" is "store"."""
    text = unicodedata.normalize("NFKD", text).casefold()
    return text if text.isascii() else text.translate(_UNACCENTED)


def passage_words(text: str) -> Words:
    """The words of a text, without case, accents or punctuation."""
    return tuple(WORD.findall(folded(text)))


words = lru_cache(maxsize=1 << 16)(passage_words)  # for names, which are short and recur


def is_capitalised(word: str) -> bool:
    """Whether a word can be a name. In a script without capitals, such as Hebrew, any word can."""
    return word[:1].isalpha() and (not word[0].islower() or word[0] == word[0].title())


def surname_in(name: str) -> str:
    """A guess for sources that give no surname: from the first particle on, or else the last word."""
    parts = name.split()
    first = next((at for at, part in enumerate(parts) if not is_capitalised(part)), -1)
    return " ".join(parts[first:])


def with_particles(name: str, surname: str) -> Words:
    """The words of a stated surname, with the particles that its source put among the given names."""
    if not surname or not name.endswith(f" {surname}"):
        return words(surname)
    before = name.removesuffix(surname).split()[1:]
    particles = takewhile(lambda part: part.islower() and len(part) <= LONGEST_PARTICLE, reversed(before))
    return words(" ".join([*reversed(list(particles)), surname]))


@lru_cache(maxsize=1 << 16)
def first_name(name: str, surname: str) -> Words:
    """The first of the given names, or nothing if the name is only a surname."""
    whole, family = words(name), words(surname or surname_in(name))
    return whole[:1] if whole[:1] != family[:1] else ()


@lru_cache(maxsize=1 << 14)
def forms(name: str, surname: str) -> tuple[tuple[Words, Fit], ...]:
    """Each way to say a name, with how well it fits."""
    surname = surname or surname_in(name)
    whole, family = words(name), words(surname)
    parts = [family[at:] for at in range(1, len(family))]
    parts += [family[:at] for at in range(1, len(family)) if len(family[at - 1]) > LONGEST_PARTICLE]
    parts += [words(half) for half in surname.split("-") if len(half) >= LONGEST_PARTICLE]
    fits = dict.fromkeys([*parts, *(whole[at:] for at in range(1, len(whole)))], Fit.PART)
    fits[family] = Fit.SURNAME
    if first := first_name(name, surname):
        fits |= dict.fromkeys([whole, *(first + form for form in fits)], Fit.FULL)
    return tuple((form, fit) for form, fit in fits.items() if form)


def _spelling_keys(form: Words) -> tuple[str, str]:
    """One slip leaves either the start or the end of a name as it is."""
    text = "".join(form)
    return text[:3], f"{text[0]}…{text[-2:]}"


class NameIndex(Generic[T]):
    """People by every form of their names."""

    def __init__(self, people: Iterable[tuple[str, str, T]]) -> None:
        self._by_form: dict[Words, dict[T, Fit]] = {}
        self._names: list[tuple[str, str]] = []
        for name, surname, person in people:
            self._names.append((name, surname))
            for form, fit in forms(name, surname):
                namesakes = self._by_form.setdefault(form, {})
                if fit > namesakes.get(person, 0):
                    namesakes[person] = fit

    @cached_property
    def first_names(self) -> set[Words]:
        return {first_name(name, surname) for name, surname in self._names}

    @cached_property
    def first_words(self) -> set[str]:
        """The first word of each form."""
        return {form[0] for form in self._by_form}

    @cached_property
    def words(self) -> set[str]:
        return {word for form in self._by_form for word in form}

    @cached_property
    def capitalised(self) -> set[str]:
        """The words of the names as they are written, and as they are at the start of a name."""
        written = set(WORD.findall(" ".join(name for name, _ in self._names)))
        return written | {word.capitalize() for word in written}

    @cached_property
    def particles(self) -> set[str]:
        return {part for name, surname in self._names for part in (surname or name).split()[:-1] if part.islower()}

    def spelt_like(self, form: Words) -> dict[str, Words]:
        """The forms, by their text, that have this one's initial and either its next or its last letters."""
        return {text: other for key in _spelling_keys(form) for text, other in self._by_spelling.get(key, ())}

    @cached_property
    def _by_spelling(self) -> dict[str, list[tuple[str, Words]]]:
        index: dict[str, list[tuple[str, Words]]] = {}
        for form in self._by_form:
            for key in _spelling_keys(form):
                index.setdefault(key, []).append((" ".join(form), form))
        return index

    def find(self, form: Words) -> dict[T, Fit]:
        return self._by_form.get(form, {})


@lru_cache(maxsize=1 << 12)
def may_abbreviate(one: str, other: str) -> bool:
    """Whether two names can be one party's: the shorter has the first letter of the longer, and more in order."""
    short, long = sorted(("".join(words(one)), "".join(words(other))), key=len)
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short)
