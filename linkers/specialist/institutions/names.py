"""Every name of the institutions that fit a debate, and which of them a name means on a given day."""

import datetime
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from linkers.debate import Debate
from linkers.specialist.institutions.known import (
    Known,
    countries,
    country_ids,
    joined,
    known,
    label_of,
    of_language,
    of_parliament,
)
from linkers.specialist.name_search import Dictionary, NameEntry, fold
from linkers.specialist.profiles.profile import Profile

LONGEST_ACRONYM = 6
HOUSES = ("lower house", "upper house")


class Use(Enum):
    NAME = "a name of it"
    COMMON = "a name of it, by its capitals"
    SHORT = "short for a name in the same debate"
    ADJECTIVE = "the adjective of this place"
    HOUSE = "the speaker's own house"
    CABINET = "the cabinet of that day"
    NONE = "no name"


class InstitutionSense(NamedTuple):
    use: Use
    known: Known | None = None


class InstitutionNames:
    def __init__(self, profile: Profile, parliament: str, language: str) -> None:
        """`parliament` is empty where the debate only borrows the profile for its language."""
        shared, national = of_language(language), of_parliament(parliament)
        own = profile.institutions if parliament or not profile.parliament else ()
        self.language, self.words = language, joined(profile.institution_words, shared.institution_words)
        listed = national.institutions if national.language == language else ()
        self.known = [
            *(known(each, profile.language, is_national=True, is_users=True) for each in own),
            *(known(each, language, is_national=True) for each in listed),
            *(known(each, language) for each in shared.institutions),
            *countries(language),
        ]
        entries = [entry for each in self.known for entry in self._entries(each)]
        entries += (NameEntry(phrase, InstitutionSense(Use.NONE)) for phrase in self._inflected(self.words.not_names))
        self.dictionary = Dictionary(entries)
        # Searched apart, or the article of "de Kamer" would hide the longer "Kamer van Koophandel".
        ours = (Use.HOUSE, self.words.house), (Use.CABINET, self.words.cabinet)
        self.references = Dictionary(
            NameEntry(phrase, InstitutionSense(use)) for use, phrases in ours for phrase in phrases
        )
        self.offices = tuple(f" {fold(words)} " for words in self.words.not_after)  # as they end the text before a name
        self._houses = [each for each in self.known if each.institution.kind in HOUSES]
        self._cabinet_on = lru_cache(maxsize=1)(self._cabinet)
        home = country_ids().get(parliament[:2])
        places = (each.institution for each in countries(language) if each.institution.wikidata != home)
        self.foreign = {fold(name) for each in places for name in self._inflected(each.names + each.adjectives)}

    def meant(self, meanings: Sequence[InstitutionSense], debate: Debate) -> list[Known]:
        """What a name may mean in this debate: one institution, several if that is unsure, or none."""
        uses, day = {meaning.use for meaning in meanings}, debate.date
        if Use.NONE in uses:
            return []
        if Use.HOUSE in uses:
            kinds = (f"{debate.house} house",) if debate.house else HOUSES
            return _users_first([each for each in self._houses if each.institution.kind in kinds])
        if Use.CABINET in uses:
            return self._cabinet_on(day)
        named = list(dict.fromkeys(meaning.known for meaning in meanings if meaning.known))
        if day:
            named = [each for each in named if each.institution.start <= day.year]
            named = [each for each in named if day.year <= each.institution.end] or named
        return _users_first(named)

    def _cabinet(self, day: datetime.date | None) -> list[Known]:
        cabinets = [each for each in self.known if each.institution.kind == "cabinet"]
        formed = [each for each in cabinets if day and "" < each.institution.since <= day.isoformat()]
        last = max(formed, key=lambda each: each.institution.since, default=None)
        if day and last and day.year <= last.institution.end:
            return [last]
        return [each for each in cabinets if not each.institution.since][:1]

    def _entries(self, each: Known) -> Iterator[NameEntry[InstitutionSense]]:
        institution = each.institution
        label = label_of(institution.page)
        names = self._inflected((label, *institution.names))
        for name in self._inflected(institution.exact):
            yield NameEntry(name, InstitutionSense(Use.COMMON, each), exact=True)
        for name in institution.short:
            yield NameEntry(name, InstitutionSense(Use.SHORT, each), exact=True)
        for name in names - set(institution.exact):
            is_acronym = len(name) <= LONGEST_ACRONYM and sum(map(str.isupper, name)) > 1
            needs_capitals = is_acronym or (institution.kind in ("place", "person") and name[0].isupper())
            yield NameEntry(name, InstitutionSense(Use.NAME, each), exact=needs_capitals)
        for name in self._inflected(institution.adjectives):
            yield NameEntry(name, InstitutionSense(Use.ADJECTIVE, each), exact=True)
        openers = self._inflected(self.words.ministry)
        in_title = (label[len(opener) + 1 :] for opener in openers if fold(label).startswith(f"{fold(opener)} "))
        subjects = [*institution.subjects, *in_title]
        for opener, subject in product(openers, subjects if institution.kind == "ministry" else ()):
            yield NameEntry(f"{opener} {subject}", InstitutionSense(Use.NAME, each))

    def _inflected(self, names: Sequence[str]) -> set[str]:
        """The names, with each * as nothing and as each of the language's endings."""
        forms = set()
        for name in names:
            first, *rest = name.split("*")
            for endings in product(("", *self.words.endings), repeat=len(rest)):
                forms.add(first + "".join(ending + part for ending, part in zip(endings, rest, strict=True)))
        return forms


def _users_first(named: list[Known]) -> list[Known]:
    """The user's own entries replace the shipped ones of the same name."""
    return [each for each in named if each.is_users] or named
