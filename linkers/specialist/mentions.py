"""Forms of address and offices in a text, with the words after them that may be a name or a portfolio."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from linkers.register.names import Words, words
from linkers.specialist.dictionary import Dictionary, Entry
from linkers.specialist.profile import Office, Profile

LONGEST_NAME = 7  # words
LONGEST_PORTFOLIO = 12
LOOK_BACK = 40  # characters: room for a determiner and a modifier

_INITIALS = re.compile(r"(?: (?:[^\W\d_]\.)+(?= ))*")
_NAME_WORD = re.compile(r"(?: ['’]?|[-'’])([^\W\d_]+)")
_PORTFOLIO_WORD = re.compile(r"(?:,? | & |-)([^\W\d_]+)")


class Reading(NamedTuple):
    """One guess at where a name or portfolio stops. What is known decides, so no next word is swallowed."""

    words: Words
    end: int
    capitalised: bool
    cut_short: bool = False  # a capitalised word follows


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int  # of the form of address or the office
    office: Office | None
    gender: str
    definite: bool  # one present holder is meant, and not any, a former or a foreign one
    names: list[Reading]  # the longest first
    portfolios: list[Reading]

    @property
    def names_a_portfolio(self) -> bool:
        return bool(self.portfolios) and self.portfolios[-1].capitalised


def find_mentions(text: str, profile: Profile) -> Iterator[Mention]:
    for start, end, (cue, *_) in _cues(profile).find(text):
        if not isinstance(cue, Office):
            yield Mention(start, end, None, cue, False, _names(text, end), [])
        elif not text.startswith("-", end):  # else only the first half of a compound
            definite = _has_determiner(text, start, profile) or _is_vocative(text, start, end)
            yield Mention(start, end, cue, "", definite, _names(text, end), _portfolios(text, end, profile))


@cache
def _cues(profile: Profile) -> Dictionary[Office | str]:
    """Offices, and forms of address with their genders."""
    addresses = [Entry[Office | str](address, gender) for address, gender in profile.addresses.items()]
    return Dictionary(addresses + [Entry(name, office) for office in profile.offices for name in office.names])


def _is_vocative(text: str, start: int, end: int) -> bool:
    """The office is a clause of its own at the start or the end of a sentence."""
    before, after = text[max(0, start - 2) : start].strip(" ")[-1:], text[end : end + 1]
    return (before in ".?!\n" and after == ",") or (before == "," and after in ".?!")


def _has_determiner(text: str, start: int, profile: Profile) -> bool:
    before = text[max(0, start - LOOK_BACK) : start].lower().split()
    while before and before[-1] in profile.modifiers:
        before.pop()
    return bool(before) and before[-1].lstrip("\"'‘“„(—") in profile.determiners


def _following(word: re.Pattern[str], text: str, position: int, most: int) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    while len(found) < most and (match := word.match(text, position)):
        found.append(match)
        position = match.end()
    return found


def _names(text: str, position: int) -> list[Reading]:
    """Each run of the next words that ends in a capitalised one."""
    initials = _INITIALS.match(text, position)
    following = _following(_NAME_WORD, text, initials.end() if initials else position, LONGEST_NAME)
    readings = []
    so_far: Words = ()
    for at, match in enumerate(following, 1):
        so_far += words(match[1])
        if match[1][0].isupper():
            cut_short = at < len(following) and following[at][1][0].isupper()
            readings.append(Reading(so_far, match.end(), True, cut_short))
    return readings[::-1]


def _portfolios(text: str, position: int, profile: Profile) -> list[Reading]:
    """Each run of the next words, without fillers, if they start with a connector or a capital."""
    first = _PORTFOLIO_WORD.match(text, position)
    if not first or text[position] != " " or not (first[1].lower() in profile.connectors or first[1].istitle()):
        return []
    connected = first[1].lower() in profile.connectors
    readings = []
    so_far: Words = ()
    for match in _following(_PORTFOLIO_WORD, text, position, LONGEST_PORTFOLIO):
        if match[1].lower() not in profile.fillers:
            so_far += words(match[1])
            readings.append(Reading(so_far, match.end(), connected and match[1][0].isupper()))
    return readings[::-1]
