"""Finds mentions of people: a cue, such as a form of address or an office, and the name or portfolio after it."""

import re
from bisect import bisect_right, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from itertools import product, takewhile
from operator import add, itemgetter
from typing import NamedTuple

from linkers.register.names import LONGEST_PARTICLE, Words, is_capitalised, words
from linkers.specialist.name_search import Dictionary, NameEntry, NameHit, find_word, starts_when_joined
from linkers.specialist.posts import title_entries
from linkers.specialist.profiles.profile import Office, Profile

LONGEST_NAME = 6  # capitalised words
LONGEST_PORTFOLIO = 12  # words
MOST_PLAIN_WORDS = 4  # of a portfolio or a constituency: those without a capital, fillers aside
LONGEST_GAP = 13  # characters of particles between two capitalised words of a name
MOST_JOINTS = 3  # between the words of a title whose hyphens may vary
LOOK_BACK = 60  # characters: room for a determiner and some modifiers

# Hebrew, Arabic with the letters of Persian and Urdu, and Georgian, where any word may be a name.
_CASELESS = "\u05d0-\u05ea\u0620-\u064a\u0671-\u06d3\u10d0-\u10fa"
_CAPITAL = "[" + "".join(letter for letter in map(chr, range(0x2000)) if letter.isupper()) + _CASELESS + "]"
_LETTER = r"[^\W\d_]"
_PARTICLE = rf"['’]?+(?!{_CAPITAL}){_LETTER}{{1,{LONGEST_PARTICLE}}}+[ '’-]"
_NAME_WORD = rf"(?:{_PARTICLE}){{0,3}}{_CAPITAL}{_LETTER}*"
_AFTER_INITIAL = rf"(?<= {_CAPITAL})\. "
_NAME = rf"{_NAME_WORD}(?:(?: ['’]?|[-'’]|{_AFTER_INITIAL}){_NAME_WORD}){{0,{LONGEST_NAME}}}"
_INITIALS = rf"(?:{_CAPITAL}h?\.)+|[A-NP-Z]"  # an O without a full stop starts an Irish surname
_WORD = re.compile(rf"{_LETTER}+")
_CAPITALISED = re.compile(rf"{_CAPITAL}(?<!\w.)\w+")  # looking back after the capital is quicker than \b before it
_PHRASE = re.compile(rf"{_LETTER}+(?:(?:[,.-]? | ?& ?|[-'’]|[—–](?={_CAPITAL})){_LETTER}+){{0,{LONGEST_PORTFOLIO}}}")
BRACKETS = re.compile(rf" \({_CAPITAL}[^()]{{1,60}}\)")
_NEXT_WORD = re.compile(rf" ({_LETTER}+)")


class CueKind(IntEnum):
    ADDRESS = auto()  # "Mrs", before a name
    NAMED_AFTER = auto()  # "motion", before a hyphen and a name
    LISTED = auto()  # "members", before several names
    NAME = auto()  # with nothing before it
    OFFICE = auto()
    SEAT = auto()  # "Member for", before a constituency
    REFERENCE = auto()  # "hon. Gentleman"
    NOBODY = auto()  # what only looks like one of these


class Cue(NamedTuple):
    """What the words that open a mention say about the person."""

    kind: CueKind
    gender: str = ""
    side: str = ""
    peer: bool = False
    plural: bool = False
    office: Office | None = None
    portfolio: Words = ()  # within a compound: "Health Secretary"
    definite: bool = False  # the word has its article in it
    follows: bool = False  # it can stand after the name


class Reading(NamedTuple):
    """One possible extent of a name or portfolio. The rules take the longest that the register or profile knows."""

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
    is_addressed: bool = False  # a form of address leads up to it: "Madam Minister"
    previous_word: str | None = None  # kept by `word_before`, which most rules ask for

    def words_before(self, most: int = LOOK_BACK) -> list[str]:
        return self.text[max(0, self.start - LOOK_BACK) : self.start].rsplit(None, most)[-most:]


NameStarts = Callable[[set[str]], dict[str, bool]]  # as `DebatePeople.name_starts`

_BARE_NAME = [Cue(CueKind.NAME)]


def add_bare_names(found: list[list[NameHit[Cue]]], texts: Sequence[str], name_starts: NameStarts) -> None:
    """Add to each text's cues the places where a name may start, which can be inside a cue's mention."""
    # Few capitalised words are names. Finding the offsets of only those is faster than `finditer` over all.
    text, offsets = "\n".join(texts), starts_when_joined(texts)
    capitalised = _CAPITALISED.findall(text)
    is_whole, end = name_starts(set(capitalised)), 0
    for word in filter(is_whole.__contains__, capitalised):
        start = find_word(text, word, end)
        end = start + len(word)
        if is_whole[word] or not text[end : end + LONGEST_GAP].islower():
            at = bisect_right(offsets, start) - 1
            insort(found[at], (start - offsets[at], start - offsets[at], _BARE_NAME), key=itemgetter(0))


@lru_cache(maxsize=32)
def cue_dictionary(profile: Profile) -> Dictionary[Cue]:
    def each(names: Iterable[str], cue: Cue) -> Iterator[NameEntry[Cue]]:
        return (NameEntry(name, cue) for name in names)

    peers, after = profile.addresses.peers, profile.addresses.after
    entries = [
        NameEntry(address, Cue(CueKind.ADDRESS, gender, peer=address in peers, follows=address in after))
        for address, gender in profile.addresses.genders.items()
    ]
    entries += each(profile.addresses.plurals, Cue(CueKind.LISTED, plural=True))
    entries += each(profile.addresses.named_after, Cue(CueKind.NAMED_AFTER, plural=True))
    for seats, plural in (profile.addresses.seat, False), (profile.addresses.seats, True):
        # Include "hon. Member for", or the reference "hon. Member" would win as the leftmost match.
        titles = {name.rpartition(" ")[0].lower() for each in profile.references for name in each.names}
        entries += each(
            [f"{title} {seat}".strip() for seat in seats for title in {"", *titles}], Cue(CueKind.SEAT, plural=plural)
        )
    for reference in profile.references:
        entries += each(reference.names, Cue(CueKind.REFERENCE, reference.gender, reference.side))
    for name, (office, portfolio), _ in title_entries(profile):
        entries += each([name] if portfolio else _hyphenations(name), _office_cue(name, office, portfolio, profile))
    entries += each((name for name in profile.words.not_people if " " in name), Cue(CueKind.NOBODY))
    return Dictionary(entries, profile.inflection)


def _hyphenations(title: str) -> list[str]:
    """Reporters put a title's hyphens anywhere or nowhere, and its last word by itself is often another office."""
    first, *others = re.split("[ -]", title)
    if "-" not in title or len(others) > MOST_JOINTS:
        return [title]
    return [first + "".join(map(add, joints, others)) for joints in product(" -", repeat=len(others))]


def _office_cue(title: str, office: Office, portfolio: str, profile: Profile) -> Cue:
    name = office.name_in(title)
    male, female, definite = (name in map(str.lower, names) for names in (office.male, office.female, office.definite))
    gender = "" if male == female else "male" if male else "female"
    subjects, follows = profile.subjects(portfolio), bool(profile.addresses.after)
    return Cue(CueKind.OFFICE, gender, office=office, portfolio=subjects, definite=definite, follows=follows)


def titles_after(text: str, position: int, profile: Profile) -> tuple[int, list[Cue]]:
    """The unbroken run of titles after a name that ends here, and where it ends."""
    if not profile.addresses.after:
        return position, []
    end, cues, ahead = 0, [], text[position : position + LOOK_BACK]
    for start, stop, (cue, *_) in cue_dictionary(profile).find(ahead):
        if ahead[end:start] != " " or not cue.follows:
            break
        end = stop
        cues.append(cue)
    return position + end, cues


def cue_at(text: str, position: int, profile: Profile) -> bool:
    """Whether another mention starts here, perhaps after a determiner and modifiers."""
    ahead = text[position : position + LOOK_BACK]
    hits = cue_dictionary(profile).find(ahead)
    if not hits:
        return False
    start, _, (cue, *_) = hits[0]
    return cue.kind is not CueKind.NOBODY and profile.before_cues.issuperset(ahead[:start].lower().split())


def names_at(text: str, position: int, profile: Profile) -> tuple[int, tuple[Reading, ...]]:
    """Where a name starts, past degrees and initials, and each run of its words that ends in a capitalised one."""
    run = _name_pattern(profile.addresses.degrees).match(text, position)
    return (run.start(1), _name_readings(run[1])) if run else (position, ())


@lru_cache(maxsize=32)
def _name_pattern(known_degrees: frozenset[str]) -> re.Pattern[str]:
    degrees = "".join(f"|(?i:{re.escape(degree)})" for degree in sorted(known_degrees))
    return re.compile(rf"(?:(?:{_INITIALS}{degrees}) ){{0,5}}({_NAME})")


@lru_cache(maxsize=1 << 14)
def _name_readings(run: str) -> tuple[Reading, ...]:
    """The longest first."""
    parts = list(_WORD.finditer(run))
    return tuple(
        Reading(words(run[: part.end()]), part.end(), cut_short=bool(following and following[0][0].isupper()))
        for part, following in zip(parts, [*parts[1:], None], strict=True)
        if is_capitalised(part[0])
    )[::-1]


def phrases_at(text: str, position: int, profile: Profile, origin: int) -> list[Reading]:
    """Each run of the next words, without fillers, the longest first. Their lengths count from `origin`."""
    run = _PHRASE.match(text, position)
    readings: list[Reading] = []
    so_far: Words = ()
    plain = 0
    for part in _WORD.finditer(text, position, run.end() if run else position):
        written = part[0]
        word, has_capital = _plain_word(written)
        if word not in profile.fillers:
            plain += written.islower()
            if plain > MOST_PLAIN_WORDS:
                break
            so_far += (word,)
            readings.append(Reading(so_far, part.end() - origin, has_capital))
        elif readings and written.lower() in profile.words.ministry:  # "the Home Department"
            readings[-1] = readings[-1]._replace(length=part.end() - origin)
    return readings[::-1]


@lru_cache(maxsize=1 << 14)
def _plain_word(written: str) -> tuple[str, bool]:
    """A word without case and accents, and whether it had a capital."""
    return "".join(words(written)), is_capitalised(written)


def capitalised_run(readings: list[Reading]) -> Reading:
    """The longest of `phrases_at` in which each word has a capital."""
    return [readings[-1], *takewhile(lambda reading: reading.capitalised, reversed(readings))][-1]


def next_word(text: str, position: int) -> str:
    following = _NEXT_WORD.match(text, position)
    return following[1] if following else ""


def next_in_list(mention: Mention, position: int, profile: Profile) -> Mention | None:
    """The item after the one that ends here, in "A, B and C" or "A/B"."""
    gap = _list_gap(profile, mention.cue.kind is CueKind.SEAT).match(mention.text, position)
    return Mention(mention.text, gap.end(), gap.end(), mention.cue) if gap else None


@lru_cache(maxsize=64)
def _list_gap(profile: Profile, of_seats: bool) -> re.Pattern[str]:
    conjunction = "|".join(map(re.escape, profile.words.conjunctions))
    connector = "|".join(map(re.escape, profile.words.connectors))
    again = f"(?:(?:{connector}) )?" if of_seats else ""
    return re.compile(rf"(?:{BRACKETS.pattern})?(?:,? (?:{conjunction}) |, | ?/ ?|-){again}")
