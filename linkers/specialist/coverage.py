"""How well the specialists cover a parliament, judged without labels. docs/coverage.md explains each figure."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from linkers.debate import Debate, Role, Speaker, Speech
from linkers.links import EntityType, Link
from linkers.register import Register
from linkers.register.names import folded, is_capitalised, words
from linkers.specialist.name_places import TOKEN, NameFinder, SplitDebate, may_be_form_of, surname_words
from linkers.specialist.own_parliament import parties_of
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import Profile
from linkers.wording import counted

CALL_LENGTH = 300  # characters at the end of the chair's speech
LEAST_CALLS = 10  # for a verdict
GOOD_SHARE = 0.9
# Of a word's occurrences, the share beside a name. Below it are "and", "that" and the verbs that follow a subject.
LEAST_NAME_SHARE = {"before": 0.05, "after": 0.3}
MOST_WORDS = 12


@dataclass(frozen=True)
class UnlinkedWord:
    word: str
    count: int  # how often it stands unlinked beside a known name
    names_missed: int  # how often that name has no link either


@dataclass(frozen=True)
class Coverage:
    """The report on the debates of one parliament in one language. It holds no link, name or passage."""

    parliament: str
    language: str
    profile: str  # in words
    warning: str  # about a missing language or profile
    debates: int
    words: int
    people_links: int
    party_links: int
    abstentions: int
    calls: int  # in which the chair names the next speaker
    calls_linked: int  # to that speaker
    calls_mislinked: int  # to someone else
    words_before: list[UnlinkedWord]
    words_after: list[UnlinkedWord]  # only where titles seem to follow the name

    @property
    def title(self) -> str:
        return setting_name(self.parliament, self.language)

    @property
    def unlinked_words(self) -> list[tuple[str, list[UnlinkedWord]]]:
        return [(side, each) for side, each in (("before", self.words_before), ("after", self.words_after)) if each]

    @property
    def verdict(self) -> str:
        if self.calls < LEAST_CALLS:
            return f"The chair names the next speaker fewer than {LEAST_CALLS} times, which is too few to judge by."
        if self.calls_linked >= GOOD_SHARE * self.calls:
            return "Members are found by name here. This says nothing of offices, such as “the minister”."
        return "Many members are missed. Add the forms of address among the unlinked words to a profile, or a register."

    def __str__(self) -> str:
        share = f" ({self.calls_linked / self.calls:.0%})" if self.calls else ""
        lines = [
            f"Debates: {self.debates:,}, with {counted(self.words, 'word')}",
            f"Profile: {self.profile}",
            f"Links: {self.people_links:,} to people, {self.party_links:,} to parties; {self.abstentions:,} undecided",
            f"The member whom the chair calls is linked: {self.calls_linked:,} of {self.calls:,}{share}; "
            f"to someone else: {self.calls_mislinked:,}",
        ]
        for side, listed in self.unlinked_words:
            counts = ", ".join(f"{each.word} {each.count} ({each.names_missed})" for each in listed)
            lines.append(f"Unlinked words {side} a known surname (with the name unlinked too): {counts}")
        return "\n  ".join([f"Coverage of {self.title}", *filter(None, [self.warning, *lines, self.verdict])])


def setting_name(parliament: str, language: str) -> str:
    return f"{parliament or 'an unnamed parliament'}, {f'language {language}' if language else 'in no stated language'}"


def uses_profiles(systems: str) -> bool:
    """Whether a preference order, written with commas, has a system that finds little without a profile."""
    return any(
        name.strip().lower() in ("specialist", "members", "paper", "institutions") for name in systems.split(",")
    )


def profile_warning(parliament: str, language: str, profiles: Profiles) -> str:
    """What the user must know if debates have no language, or no profile of their own."""
    profile = profiles.choose(parliament, language)
    if profile.is_borrowed_by(parliament):
        return (
            f"There is no profile for {parliament}, so that of {profile.parliament} is borrowed: "
            "its parties are not used, and an office without a name is not linked."
        )
    if profile.language:
        return ""
    cause = f"There is no profile for {setting_name(parliament, language)}"
    cause = cause if language else "The debates do not state their language, so they have no profile"
    return f"{cause}. Forms of address are learned from each debate, and an office without a name is not linked."


@dataclass
class _Tally:
    counts: Counter[str] = field(default_factory=Counter)
    occurrences: Counter[str] = field(default_factory=Counter)  # of every word, in lower case
    unlinked: Counter[tuple[str, str]] = field(default_factory=Counter)  # by side and word
    missed: Counter[tuple[str, str]] = field(default_factory=Counter)

    def words_on(self, side: str) -> list[UnlinkedWord]:
        found = (
            UnlinkedWord(word, count, self.missed[side, word])
            for (own_side, word), count in self.unlinked.items()
            if own_side == side and count >= max(2, LEAST_NAME_SHARE[side] * self.occurrences[word.removesuffix(".")])
        )
        return sorted(found, key=lambda each: (-each.count, each.word))[:MOST_WORDS]


class CoverageCounter:
    """Takes linked debates one at a time, and keeps only counts."""

    def __init__(self, register: Register, profiles: Profiles) -> None:
        self._register, self._profiles = register, profiles
        self._tallies: dict[tuple[str, str], _Tally] = {}

    def add(self, debate: Debate, links: Sequence[Sequence[Link]]) -> None:
        tally = self._tallies.setdefault((debate.parliament, debate.language), _Tally())
        profile = self._profiles.choose(debate.parliament, debate.language)
        register = self._register.part_for(debate, parties_of(debate, self._profiles))
        split = SplitDebate(debate)
        tally.occurrences.update(map(str.lower, split.written))
        tally.counts.update(debates=1, words=sum(len(speech.text.split()) for speech in debate.speeches))
        tally.counts.update(_kind(link) for own in links for link in own)
        tally.counts.update(_calls(debate, links, register, profile))
        known = profile.addresses.genders.keys() | profile.addresses.degrees | profile.addresses.plurals
        known |= profile.addresses.named_after | profile.words.conjunctions
        for own, places in zip(links, NameFinder(split, register, profile).places, strict=True):
            linked = {offset for link in own if places for offset in range(link.start, link.end)}
            for place in places:
                sides = ("before", place.before, place.start - 2), ("after", place.after, place.end + 1)
                for side, word, offset in sides:
                    if word and offset not in linked and profile.as_listed(word) not in known:
                        tally.unlinked[side, word] += 1
                        tally.missed[side, word] += place.end - 1 not in linked

    def reports(self) -> list[Coverage]:
        return [self._report(*setting, tally) for setting, tally in sorted(self._tallies.items())]

    def _report(self, parliament: str, language: str, tally: _Tally) -> Coverage:
        counts, before, after = tally.counts, tally.words_on("before"), tally.words_on("after")
        follows = after and after[0].count >= max(LEAST_CALLS, before[0].count if before else 0)
        return Coverage(
            parliament,
            language,
            self._profiles.describe(self._profiles.choose(parliament, language)),
            profile_warning(parliament, language, self._profiles),
            debates=counts["debates"],
            words=counts["words"],
            people_links=counts["person"],
            party_links=counts["party"],
            abstentions=counts["abstention"],
            calls=counts["linked"] + counts["mislinked"] + counts["missed"],
            calls_linked=counts["linked"],
            calls_mislinked=counts["mislinked"],
            words_before=before,
            words_after=after if follows else [],
        )


def _kind(link: Link) -> str:
    if not link.entity:
        return "abstention" if link.abstains else "other"
    return "party" if link.system == "parties" else "person" if link.entity.type is EntityType.PERSON else "other"


def _calls(debate: Debate, links: Iterable[Sequence[Link]], register: Register, profile: Profile) -> Iterator[str]:
    """The outcome for each speech of the chair whose end has the next speaker's surname."""
    for (speech, following), own in zip(pairwise(debate.speeches), links, strict=False):
        called = following.speaker
        if _is_chair(speech.speaker, profile) and not _is_chair(called, profile) and (spans := _named(speech, called)):
            known = register.identify(called, debate)
            uris = {called.uri_in(debate.sitting), *called.same_as, *(known.uris if known else ())}
            entities = [
                link.entity
                for link in own
                if link.entity and any(link.start < end and start < link.end for start, end in spans)
            ]
            is_right = any(not uris.isdisjoint(entity.uris) or entity.label == called.name for entity in entities)
            yield "linked" if is_right else "mislinked" if entities else "missed"


def _is_chair(speaker: Speaker, profile: Profile) -> bool:
    return speaker.role is Role.CHAIR or not profile.words.chair.isdisjoint(words(speaker.name))


def _named(speech: Speech, called: Speaker) -> list[tuple[int, int]]:
    surnames = surname_words(called)
    tokens = TOKEN.finditer(speech.text, max(0, len(speech.text) - CALL_LENGTH))
    capitalised = (token for token in tokens if is_capitalised(token[0]))
    return [token.span() for token in capitalised if any(may_be_form_of(folded(token[0]), each) for each in surnames)]
