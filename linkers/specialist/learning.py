"""Makes a profile from a debate that has none: its forms of address are the words that stand before known names.

Each debate is learned by itself, so that its links never depend on which others are linked with it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import chain, pairwise

from linkers.debate import Debate
from linkers.register import Register
from linkers.register.names import Words, first_name, folded, is_capitalised, words
from linkers.specialist.name_places import (
    SHORTEST_STEM,
    NameFinder,
    SplitDebate,
    may_be_form_of,
    stem_of,
    surname_words,
)
from linkers.specialist.profiles.inflection import NO_ENDING, Inflection, Paradigm
from linkers.specialist.profiles.profile import NO_PROFILE, Addresses, Profile, WordLists

LEAST_SHARE = 0.25  # of a word's occurrences that are before a name
LEAST_SHARE_AFTER = 0.5  # higher, since a verb often follows its subject
LEAST_REPEATS = 3  # of a word that is only seen with one person's surname


def base_profile(register: Register) -> Profile:
    """What the register alone shows of a language: whether most people have two surnames."""
    surnames = [record.terms[0].surname.split() for record in register.records if not record.is_party]
    double = sum(len(parts) > 1 and all(map(str.istitle, parts)) for parts in surnames)
    return replace(NO_PROFILE, first_surname=2 * double > len(surnames))


def learn_profile(debate: Debate, register: Register, base: Profile) -> Profile:
    split = SplitDebate(debate)
    finder = NameFinder(split, register, base)
    if ordinary := _ordinary_words(split, finder):
        base = replace(base, words=WordLists(not_people=ordinary))
        finder = NameFinder(split, register, base)
    addresses = _addresses(split, finder)
    if changes := set(_case_endings(split, register, addresses.any)):
        base = replace(base, inflection=Inflection((Paradigm(NO_ENDING, " ".join(sorted(changes))),)))
        addresses = _addresses(split, NameFinder(split, register, base))
    has_capitals = any(map(str.istitle, split.counts))  # without them, a surname looks like any other word
    return replace(base, addresses=addresses, surnames_alone=has_capitals)


def _ordinary_words(debate: SplitDebate, finder: NameFinder) -> frozenset[str]:
    """Surnames that mostly follow words such as "in" and "of", as a country does whose name a member has."""
    totals = debate.counts_in_lower_case
    places = list(chain(*finder.places))
    leads = Counter(place.before for place in places)
    named: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for place in places:
        if (name := place.name.lower()).isalpha():
            named[name] += 1
            plain[name] += leads[place.before] < LEAST_SHARE * totals[place.before]
    return frozenset(name for name, count in plain.items() if count >= max(LEAST_REPEATS, named[name] / 2))


def _addresses(debate: SplitDebate, finder: NameFinder) -> Addresses:
    totals = debate.counts_in_lower_case
    before: defaultdict[str, list[Words]] = defaultdict(list)
    after: defaultdict[str, list[Words]] = defaultdict(list)
    for place in chain(*finder.places):
        before[place.before].append(words(place.name))
        after[place.after].append(words(place.name))

    def usual(found: dict[str, list[Words]], share: float) -> frozenset[str]:
        return frozenset(
            word
            for word, names in found.items()
            if len(word) > 1 and len(names) >= share * totals[word.removesuffix(".")] and _is_general(names)
        )

    leading, following = usual(before, LEAST_SHARE), usual(after, LEAST_SHARE_AFTER)
    follows = sum(len(after[word]) for word in following) > sum(len(before[word]) for word in leading)
    return Addresses(any=leading, after=following - leading if follows else frozenset())


def _is_general(names: list[Words]) -> bool:
    """The word before one person's full name may only be the end of their title: "for Transport Ada Vale"."""
    return len({name[-1] for name in names}) > 1 or sum(len(name) == 1 for name in names) >= LEAST_REPEATS


def _case_endings(debate: SplitDebate, register: Register, addresses: Set[str]) -> Iterator[str]:
    """Changes such as "ek>ka", from speakers' surnames that follow their first name or a form of address."""
    by_start: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for speaker in debate.speakers:
        for surname in surname_words(speaker):
            by_start[surname[:SHORTEST_STEM]].add(("".join(first_name(speaker.name, speaker.surname)), surname))
    titles = [folded(address) for address in addresses]
    may_be_inflected = {
        written: word
        for written in debate.capitalised
        if (word := folded(written))[:SHORTEST_STEM] in by_start and word not in register.names.words
    }
    pairs = {pair for pair in pairwise(debate.written) if pair[1] in may_be_inflected} if may_be_inflected else ()
    for previous, written in pairs:
        word = may_be_inflected[written]
        for given, surname in by_start[word[:SHORTEST_STEM]]:
            if word != surname and may_be_form_of(word, surname):
                has_given = given and is_capitalised(previous) and folded(previous).startswith(stem_of(given))
                if has_given or any(may_be_form_of(folded(previous), title) for title in titles):
                    yield _change(surname, word)
                if has_given and folded(previous) != given:
                    yield _change(given, folded(previous))


def _change(name: str, form: str) -> str:
    """It keeps a letter of the stem where the form only drops letters, or it would fit every word."""
    shared = max(at for at in range(len(form)) if name.startswith(form[:at]))
    return f"{name[shared:]}>{form[shared:]}"
