"""Finds where known people are named, without a profile's words. Coverage and learning both start from these places."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from linkers.debate import Debate, Speaker
from linkers.register import Register
from linkers.register.names import LONGEST_PARTICLE, NameIndex, folded, is_capitalised, surname_in, words
from linkers.specialist.profiles.profile import Profile

SHORTEST_SURNAME = 3  # letters
SHORTEST_STEM = 4
LONGEST_CHANGE = 2  # letters at the end of a surname that a case ending may replace
LONGEST_ENDING = 4

TOKEN = re.compile(r"([^\W\d_]+)")
_JOINED_LETTER = re.compile(r"\b[^\W\d_]-$")  # as in "г-н"
_JOINTS = (" ", "-")


class NamePlace(NamedTuple):
    """A name that ends in a known surname, from its first given name on."""

    name: str
    start: int
    before: str  # the word before it in lower case, with its full stop if it is an abbreviation; or empty
    after: str

    @property
    def end(self) -> int:
        return self.start + len(self.name)


def surname_words(speaker: Speaker) -> list[str]:
    """The words of a surname that can stand for it, which its particles cannot."""
    parts = words(speaker.surname or surname_in(speaker.name))
    return [part for part in parts if len(part) > LONGEST_PARTICLE] or list(parts[-1:])


def stem_of(name: str) -> str:
    return name[: max(SHORTEST_STEM, len(name) - LONGEST_CHANGE)]


def may_be_form_of(word: str, name: str) -> bool:
    """Whether a word is this name, perhaps with a case ending of any language. Both are folded."""
    is_near = len(name) >= SHORTEST_STEM and len(word) <= len(name) + LONGEST_ENDING
    return word == name or (is_near and word.startswith(stem_of(name)))


class SplitDebate:
    """A debate's text as words, and the gaps between them."""

    def __init__(self, debate: Debate) -> None:
        self.speakers = debate.speakers
        self.pieces = [TOKEN.split(speech.text) for speech in debate.speeches]  # the words are at the odd positions
        self.written = list(chain.from_iterable(pieces[1::2] for pieces in self.pieces))
        self.counts = Counter(self.written)
        self.capitalised = set(filter(is_capitalised, self.counts))

    @cached_property
    def counts_in_lower_case(self) -> Counter[str]:
        return Counter(map(str.lower, self.written))


class NameFinder:
    def __init__(self, debate: SplitDebate, register: Register, profile: Profile) -> None:
        speakers = [each for each in debate.speakers if profile.words.chair.isdisjoint(words(each.name))]
        self._own = NameIndex((each.name, each.surname, each) for each in speakers if each.name)
        self._surnames = {word for each in speakers for word in surname_words(each)}
        self._debate, self._listed, self._profile = debate, register.names, profile
        self._kinds = {word: kind for word in debate.capitalised if (kind := self._kind_of(word))}
        self._last_words = {word for word, kind in self._kinds.items() if kind != "given"}

    @cached_property
    def places(self) -> list[list[NamePlace]]:
        """The names in each speech."""
        return [list(self._places(pieces)) for pieces in self._debate.pieces]

    def _places(self, pieces: list[str]) -> Iterator[NamePlace]:
        surnames = [at for at in range(1, len(pieces), 2) if pieces[at] in self._last_words]
        offsets, free = [0, *accumulate(map(len, pieces))] if surnames else [], 1
        for at in surnames:
            if at < free:
                continue
            first = last = at
            while first > free and pieces[first - 1] in _JOINTS and self._leads(pieces[first - 2]):
                first -= 2
            while last + 2 < len(pieces) and pieces[last + 1] in _JOINTS and pieces[last + 2] in self._kinds:
                last += 2
            free = last + 2
            after = pieces[free].lower() if free < len(pieces) and pieces[last + 1] == " " else ""
            yield NamePlace("".join(pieces[first : last + 1]), offsets[first], _word_before(pieces, first), after)

    def _kind_of(self, word: str) -> str:
        """What a capitalised word is: "surname", "given" for a first name, or nothing."""
        if word.lower() in self._profile.words.not_people:
            return ""
        bases = self._profile.inflection.bases(word) if self._profile.inflection else (folded(word),)
        may_be_surname = len(word) >= SHORTEST_SURNAME and not word.isupper()
        if may_be_surname and not self._surnames.isdisjoint(bases):
            return "surname"
        forms = [(base,) for base in bases]
        if not (self._own.first_names.isdisjoint(forms) and self._listed.first_names.isdisjoint(forms)):
            return "given"
        is_common = word != word.lower() and word.lower() in self._debate.counts
        is_listed = may_be_surname and not is_common and any(map(self._listed.find, forms))
        return "surname" if is_listed else ""

    def _leads(self, word: str) -> bool:
        """Whether a word before a surname is part of the name: a first name, or a particle such as "Van"."""
        is_particle = word.istitle() and any(word.lower() in names.particles for names in (self._own, self._listed))
        return is_particle or word in self._own.particles or self._kinds.get(word) == "given"


def _word_before(pieces: list[str], at: int) -> str:
    word, gap = pieces[at - 2 : at] if at > 1 else ("", "")
    if gap == ". " and len(word) <= LONGEST_PARTICLE:
        return f"{word.lower()}."
    if gap != " ":
        return ""
    joined = _JOINED_LETTER.search("".join(pieces[max(0, at - 5) : at - 2])[-3:])
    return ((joined[0] if joined else "") + word).lower()
