"""The register: terms grouped by person or party, and indexed by URI, name and date."""

import datetime
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import cached_property

from linkers.debate import Debate, Speaker
from linkers.identity import spelling_key, spelling_keys
from linkers.links import Entity
from linkers.register.entry import RegisterEntry
from linkers.register.foreign_sources import SourceClassifier
from linkers.register.matching import SpeakerMatcher
from linkers.register.merging import merge
from linkers.register.names import LONGEST_PARTICLE, Fit, NameIndex, Words, words
from linkers.register.term import Origin, Term


class WordIndex:
    """Finds people and parties by what someone types, or by the words of a phrase."""

    def __init__(self, records: Iterable[RegisterEntry]) -> None:
        self._by_word: dict[str, set[RegisterEntry]] = {}
        self._particles: set[str] = set()
        for record in records:
            for name in {term.name for term in record.terms}:
                short = [part for part in name.split() if part.islower() and len(part) <= LONGEST_PARTICLE]
                self._particles.update(*map(words, short))
            for term in record.terms:
                for word in words(term.name) + words(term.surname) + words(term.party if record.is_party else ""):
                    self._by_word.setdefault(word, set()).add(record)
        self._sorted = sorted(self._by_word)

    def search(self, text: str, day: datetime.date | None) -> list[RegisterEntry]:
        """The records that have most words of the text. Other words, such as a form of address, do no harm."""
        typed = list(dict.fromkeys(words(text)))
        main_words = [word for word in typed if word not in self._particles] or typed
        whole = self._count(main_words)
        particles = self._count(word for word in typed if word not in main_words)
        found = whole.copy()
        if main_words:  # the last word may be unfinished
            found.update(self._completions(main_words[-1]))
        most = max(found.values(), default=0)
        return sorted(
            (record for record, count in found.items() if count == most),
            key=lambda record: (
                -whole[record],
                not record.sits(day),
                -particles[record],
                record.entity.label,
                record.entity.uri,
            ),
        )

    def _count(self, wanted: Iterable[str]) -> Counter[RegisterEntry]:
        return Counter(record for word in wanted for record in self._by_word.get(word, ()))

    def _completions(self, start: str) -> set[RegisterEntry]:
        longer = self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\U0010ffff")]
        return {record for word in longer for record in self._by_word[word]} - self._by_word.get(start, set())


class Register:
    """Takes the terms of any number of sources, and merges them into `records`: one for each person or party."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._terms = list(terms)
        self._parts: dict[frozenset[Origin], Register] = {}
        self.records = merge(self._terms)
        self._by_uri = {key: record for record in self.records for key in spelling_keys(record.entity)}

    def with_terms(self, terms: Sequence[Term]) -> "Register":
        return Register([*self._terms, *terms]) if terms else self

    def part_for(self, debate: Debate, parties: Set[Words]) -> "Register":
        """The register without the sources of other parliaments than the debate's, which has these `parties`."""
        if not (foreign := self._foreign(debate, parties)):
            return self
        if foreign not in self._parts:  # merged anew, since a foreign namesake or premier changes a record
            self._parts[foreign] = Register(term for term in self._terms if term.origin not in foreign)
        return self._parts[foreign]

    def sources_for(self, debate: Debate, parties: Set[Words]) -> set[str]:
        """The names of the sources that `part_for` keeps."""
        return {source for source, _ in self._origins - self._foreign(debate, parties)}

    def entity(self, uri: str, day: datetime.date | None = None) -> Entity | None:
        """The person or party behind any of its URIs, described as on that day."""
        record = self.record(uri)
        return record.on(day) if record else None

    def terms(self, uri: str) -> list[Term]:
        """Someone's terms, the earliest first."""
        record = self.record(uri)
        return sorted(record.terms if record else (), key=Term.sort_key)

    def search(self, text: str, day: datetime.date | None = None, limit: int = 10) -> list[Entity]:
        """People and parties by a name or part of one. Of equal matches, those in office on that day come first."""
        return [record.on(day) for record in self._words.search(text, day)[:limit]]

    def find(self, text: str, day: datetime.date | None = None) -> list[RegisterEntry]:
        """All that `search` finds. Without a text, everyone in office on that day, or everyone."""
        if text:
            return self._words.search(text, day)
        return sorted((each for each in self.records if each.sits(day)), key=lambda each: words(each.entity.label))

    def identify(self, speaker: Speaker, debate: Debate) -> Entity | None:
        """The register's person for a file's speaker, if there is no doubt."""
        record = self.record(speaker.uri, *speaker.same_as)
        if not record or (record.is_local and not record.is_dated):  # merging lacked the date that the debate has
            record = self._matcher.match(speaker, debate.date, debate.house) or record
        return record.on(debate.date) if record else None

    def record(self, *uris: str) -> RegisterEntry | None:
        """The record of the first of these URIs that has one."""
        return next(filter(None, (self._by_uri.get(spelling_key(uri)) for uri in uris if uri)), None)

    def namesakes(self, form: Words) -> dict[RegisterEntry, Fit]:
        """The people with this form of a name. Those without dates are left out if any other has dates."""
        return self._matcher.namesakes(form)

    @cached_property
    def parties(self) -> list[RegisterEntry]:
        return [record for record in self.records if record.is_party]

    @property
    def names(self) -> NameIndex[RegisterEntry]:
        return self._matcher.names

    def _foreign(self, debate: Debate, parties: Set[Words]) -> frozenset[Origin]:
        is_single_source = len(self._origins) < 2 and not any(parliament for _, parliament in self._origins)
        if is_single_source or not self._classifier.may_have_foreign(debate.parliament):
            return frozenset()
        speakers = debate.speakers
        known = {
            self.record(each.uri, *each.same_as) or self._matcher.match(each, debate.date, debate.house)
            for each in speakers
        }
        parties = parties | {words(each.party) for each in speakers if each.party}
        return self._classifier.foreign(debate.parliament, list(filter(None, known)), parties)

    @cached_property
    def _origins(self) -> set[Origin]:
        return {term.origin for term in self._terms}

    @cached_property
    def _classifier(self) -> SourceClassifier:
        return SourceClassifier(self.records)

    @cached_property
    def _matcher(self) -> SpeakerMatcher:
        return SpeakerMatcher(self.records)

    @cached_property
    def _words(self) -> WordIndex:
        return WordIndex(self.records)
