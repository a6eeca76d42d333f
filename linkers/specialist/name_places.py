"""Finds where known people are named, without a profile's words. Coverage and learning both start from these places."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from linkers.debate import Debate, Speaker
from linkers.register import Register
from linkers.register.names import LONGEST_PARTICLE, NameIndex, folded, is_capitalised, surname_in, words
from linkers.specialist.profiles.profile import Profile

SHORTEST_SURNAME = 3  # letters
SHORTEST_STEM = 4
LONGEST_CHANGE = 2  # letters at the end of a surname that a case ending may replace
LONGEST_ENDING = 4

TOKEN = re.compile(r"[^\W\d_]+")


class NamePlace(NamedTuple):
    """A name that ends in a known surname, from its first given name on."""

    start: int
    end: int
    before: str  # the word before it in lower case, with its full stop if it is an abbreviation; or empty
    after: str
    is_speakers: bool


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


class NameFinder:
    def __init__(self, debate: Debate, register: Register, profile: Profile) -> None:
        speakers = [each for each in debate.speakers if profile.words.chair.isdisjoint(words(each.name))]
        self._own = NameIndex((each.name, each.surname, each) for each in speakers if each.name)
        self._surnames = {word for each in speakers for word in surname_words(each)}
        self._listed, self._profile = register.names, profile
        self._tokens = [list(TOKEN.finditer(speech.text)) for speech in debate.speeches]
        self.written = [token[0] for tokens in self._tokens for token in tokens]
        self._distinct = set(self.written)
        self._kind = lru_cache(maxsize=None)(self._kind_of)

    def places(self, at: int) -> Iterator[NamePlace]:
        """The names in the speech with this position."""
        tokens, covered = self._tokens[at], 0
        for position, token in enumerate(tokens):
            if position < covered or self._kind(token[0]) not in ("speaker", "surname"):
                continue
            first = last = position
            while (
                first > covered and _are_adjacent(tokens[first - 1], tokens[first]) and self._leads(tokens[first - 1])
            ):
                first -= 1
            while (
                last + 1 < len(tokens) and _are_adjacent(*tokens[last : last + 2]) and self._kind(tokens[last + 1][0])
            ):
                last += 1
            covered = last + 1
            kinds = [self._kind(each[0]) for each in tokens[position:covered]]
            before = _word_before(tokens[first - 1], tokens[first]) if first else ""
            has_next = covered < len(tokens) and _gap(tokens[last], tokens[covered]) == " "
            after = tokens[covered][0].lower() if has_next else ""
            yield NamePlace(tokens[first].start(), tokens[last].end(), before, after, "speaker" in kinds)

    def _kind_of(self, word: str) -> str:
        """ "speaker" for a speaker's surname, "surname" for another's, "given" for a first name, or nothing."""
        if not is_capitalised(word) or word.lower() in self._profile.words.not_people:
            return ""
        bases = self._profile.inflection.bases(word) if self._profile.inflection else (folded(word),)
        may_be_surname = len(word) >= SHORTEST_SURNAME and not word.isupper()
        if may_be_surname and not self._surnames.isdisjoint(bases):
            return "speaker"
        if any((base,) in names.first_names for base in bases for names in (self._own, self._listed)):
            return "given"
        is_common = word != word.lower() and word.lower() in self._distinct
        is_listed = may_be_surname and not is_common and any(self._listed.find((base,)) for base in bases)
        return "surname" if is_listed else ""

    def _leads(self, token: re.Match[str]) -> bool:
        """Whether a word before a surname is part of the name: a first name, or a particle such as "Van"."""
        word = token[0]
        is_particle = word.istitle() and any(word.lower() in names.particles for names in (self._own, self._listed))
        return is_particle or word in self._own.particles or self._kind(word) == "given"


def _gap(one: re.Match[str], following: re.Match[str]) -> str:
    return one.string[one.end() : following.start()]


def _are_adjacent(one: re.Match[str], following: re.Match[str]) -> bool:
    return _gap(one, following) in (" ", "-")


def _word_before(word: re.Match[str], name: re.Match[str]) -> str:
    gap = _gap(word, name)
    if gap == ". " and len(word[0]) <= LONGEST_PARTICLE:
        return f"{word[0].lower()}."
    if gap != " ":
        return ""
    joined = re.search(r"\b[^\W\d_]-$", word.string[max(0, word.start() - 3) : word.start()])  # as in "г-н"
    return ((joined[0] if joined else "") + word[0]).lower()
