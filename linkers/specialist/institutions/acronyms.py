"""Acronyms that a debate spells out, as in "Centraal Bureau voor de Statistiek (CBS)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkers.specialist.profiles.institution import InstitutionWords

REACH = 160  # characters before the bracket

_IN_BRACKETS = re.compile(r" \((?:[a-z]{2,3} )?([^\W\d_][\w&]{1,7})\)")
_WORD = re.compile(r"[\w&'’-]+")
_CLAUSE = re.compile(r"[\w&'’ -]*$")


class SpelledOutAcronym(NamedTuple):
    name: str
    acronym: str


def definitions(text: str, words: InstitutionWords) -> Iterator[SpelledOutAcronym]:
    for found in _IN_BRACKETS.finditer(text):
        acronym = found[1]
        clause = _CLAUSE.search(text[max(0, found.start() - REACH) : found.start()])
        if not clause or not acronym[0].isupper():
            continue
        for word in reversed(list(_WORD.finditer(clause[0]))):
            name = clause[0][word.start() :]
            is_law = name.startswith(tuple(f"{opener} " for opener in words.law_openers))
            if (is_law or sum(map(str.isupper, acronym)) > 1) and _abbreviates(acronym, name, is_law, words):
                yield SpelledOutAcronym(name, acronym)
                break


def _abbreviates(acronym: str, name: str, is_law: bool, words: InstitutionWords) -> bool:
    """Whether the acronym has the initial of each main word, in order, and otherwise only letters of those words."""
    parts = name.replace("-", " ").lower().split()
    small = {*words.connectors, *words.stop_words}
    if len(parts) < 2 or not name[0].isupper() or parts[0] in small or parts[-1] in small:
        return False
    if not is_law and not set(words.stop_words).difference(words.connectors).isdisjoint(name.split()):
        return False
    rest = {acronym.lower()}  # what may be left of it after each word
    for part in parts:
        skipped = rest if part in small or (not small and len(part) <= 3) else set()
        rest = skipped | {
            letters[taken:]
            for letters in rest
            for taken in range(1, len(letters) + 1)
            if letters[0] == part[0] and _in_order(letters[1:taken], part[1:])
        }
    return "" in rest


def _in_order(letters: str, word: str) -> bool:
    remaining = iter(word)
    return all(letter in remaining for letter in letters)
