"""The places in a text where a person may be meant, and the words after them that may be a name or a portfolio."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from linkers.register.names import LONGEST_PARTICLE, Words, words
from linkers.specialist.dictionary import Dictionary, Entry
from linkers.specialist.posts import title_entries
from linkers.specialist.profile import Office, Profile

LONGEST_NAME = 6  # capitalised words
LONGEST_PORTFOLIO = 12  # words
LOOK_BACK = 60  # characters: room for a determiner and some modifiers

_CAPITAL = "[" + "".join(letter for letter in map(chr, range(0x2000)) if letter.isupper()) + "]"
_LETTER = r"[^\W\d_]"
_PARTICLE = rf"['’]?(?!{_CAPITAL}){_LETTER}{{1,{LONGEST_PARTICLE}}}[ '’-]"
_NAME_WORD = rf"(?:{_PARTICLE}){{0,3}}{_CAPITAL}{_LETTER}*"
_NAME = re.compile(rf"{_NAME_WORD}(?:(?: ['’]?|[-'’]){_NAME_WORD}){{0,{LONGEST_NAME}}}")
_INITIALS = re.compile(rf"(?:(?:{_CAPITAL}{_LETTER}?\.)+ )*")
_WORD = re.compile(rf"{_LETTER}+")
_CAPITALISED = re.compile(rf"{_CAPITAL}{_LETTER}+")
_PHRASE = re.compile(rf"{_LETTER}+(?:(?:[,.-]? | ?& ?|[-'’]){_LETTER}+){{0,{LONGEST_PORTFOLIO}}}")
_NEXT_WORD = re.compile(rf" ({_LETTER}+)")


class Kind(Enum):
    ADDRESS = auto()  # "Mrs", before a name
    NAMED_AFTER = auto()  # "motion", before a hyphen and a name
    LISTED = auto()  # "members", before several names
    NAME = auto()  # with nothing before it
    OFFICE = auto()
    SEAT = auto()  # "Member for", before a constituency
    REFERENCE = auto()  # "hon. Gentleman"
    NOBODY = auto()  # what only looks like one of these


class Cue(NamedTuple):
    kind: Kind
    gender: str = ""
    side: str = ""
    peer: bool = False
    plural: bool = False
    office: Office | None = None
    portfolio: Words = ()  # within a compound: "Health Secretary"


class Reading(NamedTuple):
    """One guess at where a name or portfolio stops. What is known decides, so no next word is swallowed."""

    words: Words
    length: int
    capitalised: bool = True
    cut_short: bool = False  # a capitalised word follows


@dataclass(slots=True)
class Mention:
    text: str  # the whole speech
    start: int
    end: int  # of the cue; a name without one has no length yet
    cue: Cue

    def words_before(self) -> list[str]:
        return self.text[max(0, self.start - LOOK_BACK) : self.start].split()


BARE_NAME = Cue(Kind.NAME)


def find_mentions(text: str, profile: Profile, starts_a_name: Callable[[str], bool] | None) -> list[Mention]:
    """In the order of the text. They may overlap, since a mention's end is only known once it is resolved."""
    mentions = [Mention(text, start, end, cues[0]) for start, end, cues in _cues(profile).find(text)]
    if starts_a_name and (names := set(filter(starts_a_name, set(_CAPITALISED.findall(text))))):
        starts = (match.start() for match in _CAPITALISED.finditer(text) if match[0] in names)
        mentions += [Mention(text, at, at, BARE_NAME) for at in starts if not text[at - 1 : at].isalnum()]
        mentions.sort(key=lambda mention: mention.start)
    return mentions


@lru_cache(maxsize=32)
def _cues(profile: Profile) -> Dictionary[Cue]:
    def each(names: Iterable[str], cue: Cue) -> Iterator[Entry[Cue]]:
        return (Entry(name, cue) for name in names)

    entries = [
        Entry(address, Cue(Kind.ADDRESS, gender, peer=address in profile.peers))
        for address, gender in profile.addresses.items()
    ]
    entries += each(profile.plurals, Cue(Kind.LISTED, plural=True))
    entries += each(profile.named_after, Cue(Kind.NAMED_AFTER, plural=True))
    for seats, plural in (profile.seat, False), (profile.seats, True):
        # Also with the words of a reference before it, which would else be the leftmost match.
        titles = {name.rpartition(" ")[0].lower() for each in profile.references for name in each.names}
        entries += each(
            [f"{title} {seat}".strip() for seat in seats for title in {"", *titles}], Cue(Kind.SEAT, plural=plural)
        )
    for reference in profile.references:
        entries += each(reference.names, Cue(Kind.REFERENCE, reference.gender, reference.side))
    for name, (office, portfolio), _ in title_entries(profile):
        entries.append(Entry(name, Cue(Kind.OFFICE, office=office, portfolio=profile.subjects(portfolio))))
    return Dictionary([*entries, *each(profile.not_people, Cue(Kind.NOBODY))])


def cue_at(text: str, position: int, profile: Profile) -> bool:
    """Whether another mention starts here, perhaps after a determiner and modifiers."""
    ahead = text[position : position + LOOK_BACK]
    hits = _cues(profile).find(ahead)
    if not hits or hits[0].values[0].kind is Kind.NOBODY:
        return False
    return {*ahead[: hits[0].start].lower().split()} <= profile.determiners | profile.modifiers | profile.former


def name_start(text: str, position: int, profile: Profile) -> int:
    """Past any degrees and initials."""
    while (space := text.find(" ", position, position + 12)) > 0 and text[position:space].lower() in profile.degrees:
        position = space + 1
    initials = _INITIALS.match(text, position)
    return initials.end() if initials else position


def names_at(text: str, position: int) -> tuple[Reading, ...]:
    """Each run of the next words that ends in a capitalised one, the longest first."""
    run = _NAME.match(text, position)
    return _name_readings(run[0]) if run else ()


@lru_cache(maxsize=1 << 14)
def _name_readings(run: str) -> tuple[Reading, ...]:
    parts = list(_WORD.finditer(run))
    return tuple(
        Reading(words(run[: part.end()]), part.end(), cut_short=bool(following and following[0][0].isupper()))
        for part, following in zip(parts, [*parts[1:], None], strict=True)
        if part[0][0].isupper()
    )[::-1]


def phrases_at(text: str, position: int, profile: Profile) -> list[Reading]:
    """Each run of the next words, without fillers, the longest first."""
    run = _PHRASE.match(text, position)
    readings: list[Reading] = []
    so_far: Words = ()
    for part in _WORD.finditer(run[0] if run else ""):
        if part[0].lower() not in profile.fillers:
            so_far += words(part[0])
            readings.append(Reading(so_far, part.end(), part[0][0].isupper()))
        elif readings and part[0].lower() in profile.ministry:  # "the Home Department"
            readings[-1] = readings[-1]._replace(length=part.end())
    return readings[::-1]


def capitalised_run(readings: list[Reading]) -> Reading:
    """The longest of `phrases_at` in which each word has a capital."""
    return [readings[-1], *takewhile(lambda reading: reading.capitalised, reversed(readings))][-1]


def next_word(text: str, position: int) -> str:
    following = _NEXT_WORD.match(text, position)
    return following[1] if following else ""


def next_in_list(mention: Mention, position: int, profile: Profile) -> Mention | None:
    """The item after the one that ends here, in "A, B and C" or "A/B"."""
    gap = _list_gap(profile, mention.cue.kind is Kind.SEAT).match(mention.text, position)
    return Mention(mention.text, gap.end(), gap.end(), mention.cue) if gap else None


@lru_cache(maxsize=64)
def _list_gap(profile: Profile, of_seats: bool) -> re.Pattern[str]:
    conjunction, connector = ("|".join(map(re.escape, each)) for each in (profile.conjunctions, profile.connectors))
    again = f"(?:(?:{connector}) )?" if of_seats else ""
    return re.compile(rf"(?: \([^()]{{1,60}}\))?(?:,? (?:{conjunction}) |, | ?/ ?|-){again}")
