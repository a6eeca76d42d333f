"""The whole names of the laws that a debate mentions, found by their form."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from linkers.specialist.profiles.institution import InstitutionWords

MAX_WORDS = 10
SHORTEST_STEM = 4  # letters before a suffix such as "wet"
REACH = 150  # characters before a name's last word or suffix

_WORD = re.compile(r"[^\W_][\w’'-]*")
_IN_MID_SENTENCE = re.compile(r"(?<=[\w,] )")
_YEAR = re.compile(r" (?:1[6-9]|20)\d\d\b")


def law_names(texts: Sequence[str], words: InstitutionWords) -> dict[str, str]:
    """Each law's name as the debate writes it, with the title that its page would have."""
    text = "\n".join(texts)
    return dict((*_compounds(text, words), *_opened(text, words), *_closed(text, words)))


def _compounds(text: str, words: InstitutionWords) -> Iterator[tuple[str, str]]:
    """Names such as "Jeugdwet" and "Crisis- en herstelwet". A sentence's first capital is no sign of a name."""
    if not words.law_suffixes:
        return
    suffixes, joints = _any_of(words.law_suffixes), _any_of(words.connectors)
    compound = re.compile(rf"(?<=[\w,] )((?:\w+- (?:{joints}) )?\w[\w-]{{{SHORTEST_STEM - 1},60}}?)({suffixes})\Z")
    for ending in re.finditer(rf"(?:{suffixes})(?![\w-])", text):  # far quicker than trying each word as a start
        if not (found := compound.search(text, max(0, ending.start() - REACH), ending.end())):
            continue
        before = text[max(0, found.start() - 20) : found.start()].split()[-1].lower()
        if found[0][0].isupper() and found[0] not in words.law_openers and before not in words.indefinite:
            suffix = min((each for each in words.law_suffixes if found[2].startswith(each)), key=len)
            yield found[0], found[1] + suffix


def _opened(text: str, words: InstitutionWords) -> Iterator[tuple[str, str]]:
    """Names such as "Wet open overheid". No capital shows their end, so a noun's ending or repetition has to."""
    if not words.law_openers:
        return
    runs = [
        (found[1], *found[2].split())
        for found in re.finditer(rf"({_any_of(words.law_openers)})(?=((?: [\w-]+){{1,{MAX_WORDS}}}))", text)
        if _IN_MID_SENTENCE.match(text, found.start())
    ]
    followers: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for run in runs:
        for length in range(2, len(run) + 1):
            followers[run[:length]].add(run[length : length + 1])
    for run in dict.fromkeys(runs):
        lengths = list(_possible_lengths(run, words))
        repeated = [length for length in lengths if len(followers[run[:length]]) > 1]
        nouns = [length for length in lengths if run[length - 1].endswith(words.noun_endings)]
        if ends := repeated or nouns:
            name = " ".join(run[: ends[-1]])
            yield name, name


def _possible_lengths(run: Sequence[str], words: InstitutionWords) -> Iterator[int]:
    """A name runs up to a stop word, but may start with small words ("Wet op de") and hold one between two others."""
    small = {*words.connectors, *words.stop_words}
    has_begun = False
    for at, word in enumerate(run[1:], 1):
        if word not in small:
            has_begun = True
            yield at + 1
        elif word not in words.connectors or (has_begun and not small.isdisjoint(run[at + 1 : at + 2])):
            return


def _closed(text: str, words: InstitutionWords) -> Iterator[tuple[str, str]]:
    """Names such as "Modern Slavery Act 2015". Without its year, a name counts if the debate gives it just one."""
    if not words.law_closers:
        return
    years: dict[str, set[str]] = defaultdict(set)
    for found in re.finditer(rf" (?:{_any_of(words.law_closers)})(?={_YEAR.pattern})", text):
        name: list[str] = []
        for word in reversed(text[max(0, found.start() - REACH) : found.start()].rpartition("\n")[2].split(" ")):
            bare = word.strip("(),")
            is_capital = bare[:1].isupper() and bare.lower() not in words.stop_words and _WORD.fullmatch(bare)
            is_joint = word in words.connectors and word not in words.articles and name
            if not (is_capital or is_joint) or (word.endswith(",") and not name):
                break
            name.insert(0, word)
        while name and name[0] in words.connectors:
            del name[0]
        if name and not name[0].startswith("(") and "".join(name).count("(") == "".join(name).count(")"):
            years[" ".join(name) + found[0]].add(text[found.end() : found.end() + 5])
    for short, given in years.items():
        yield from ((short + year, short + year) for year in sorted(given))
        if len(given) == 1:
            yield short, short + min(given)


def _any_of(words: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
