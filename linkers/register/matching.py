"""Matches a speaker to a person in the register by name, date and office, where they share no identifier."""

import datetime
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from linkers.debate import GOVERNMENT_ROLES, House, Speaker
from linkers.register.entry import CAREER_GAP_DAYS, RegisterEntry
from linkers.register.names import Fit, NameIndex, Words, first_name, forms, may_abbreviate, surname_in, words

T = TypeVar("T")
Day = datetime.date | None


class SpeakerMatcher:
    def __init__(self, records: Iterable[RegisterEntry]) -> None:
        self.names = NameIndex(
            (name, surname, record)
            for record in records
            if not record.is_party
            for name, surname in dict.fromkeys((term.name, term.surname) for term in record.terms)
        )

    def namesakes(self, form: Words) -> dict[RegisterEntry, Fit]:
        """Someone without dates would seem always in office, so is left out if any namesake has dates."""
        namesakes = self.names.find(form)
        if any(record.is_dated for record in namesakes):
            return {record: fit for record, fit in namesakes.items() if record.is_dated}
        return namesakes

    def match(self, speaker: Speaker, day: Day, house: House) -> RegisterEntry | None:
        """The one person that fits, if there is no doubt."""
        candidates = narrow(
            self._by_full_name(speaker, day) or self._by_surname(speaker, day, house),
            lambda record: record.sits(day),
            lambda record: _has_role(record, speaker, day, house),
            lambda record: may_be_one_party(record.party_on(day), speaker.party),
            lambda record: any(term.role and term.start for term in record.terms_on(day)),
        )
        return candidates[0] if len(candidates) == 1 else None

    def _by_full_name(self, speaker: Speaker, day: Day) -> list[RegisterEntry]:
        full_names = [form for form, fit in forms(speaker.name, speaker.surname) if fit is Fit.FULL]
        for form in sorted(full_names, key=len, reverse=True):
            namesakes = [record for record, fit in self.names.find(form).items() if fit is Fit.FULL]
            if near := [record for record in namesakes if record.days_from(day) <= CAREER_GAP_DAYS]:
                return near
        return []

    def _by_surname(self, speaker: Speaker, day: Day, house: House) -> list[RegisterEntry]:
        """A surname proves less, so the date must be known and nothing else may disagree."""
        if not day:
            return []
        namesakes, first = self.namesakes(words(speaker.name)), ""
        if not namesakes:
            namesakes = self.namesakes(words(speaker.surname or surname_in(speaker.name)))
            first = "".join(first_name(speaker.name, speaker.surname))
        fitting = [
            record
            for record in namesakes
            if _has_role(record, speaker, day, house)
            and not _in_other_party(record, speaker, day)
            and (not first or (namesakes[record] > Fit.PART and _may_be_called(record, first, day)))
        ]
        return narrow(fitting, lambda record: namesakes[record] > Fit.PART)


def narrow(candidates: Sequence[T], *preferences: Callable[[T], bool]) -> list[T]:
    """Apply each preference in turn, unless it would leave nobody."""
    left = list(candidates)
    for preferred in preferences:
        if len(left) > 1:
            left = list(filter(preferred, left)) or left
    return left


def may_be_one_party(one: str, other: str) -> bool:
    """Whether one party name may abbreviate the other, or be its last part, as in a joint group."""
    short, long = sorted((words(one), words(other)), key=lambda name: len("".join(name)))
    return may_abbreviate(one, other) or any("".join(long[at:]) == "".join(short) for at in range(1, len(long)))


def _has_role(record: RegisterEntry, speaker: Speaker, day: Day, house: House) -> bool:
    if speaker.role in GOVERNMENT_ROLES:
        return any(term.role in GOVERNMENT_ROLES or not term.role for term in record.terms_on(day))
    return record.sits(day, house)


def _in_other_party(record: RegisterEntry, speaker: Speaker, day: Day) -> bool:
    parties = [term.party for term in record.terms_on(day) if term.party]
    return bool(speaker.party and parties) and not any(may_be_one_party(party, speaker.party) for party in parties)


def _may_be_called(record: RegisterEntry, first: str, day: Day) -> bool:
    """Whether `first` may be this person's first name. Lists differ: Robert or Rob, Teun or Tony.

    The initial is enough during a term with an end date. During an open term, Tony may be Teun's successor.
    """
    short, long = sorted((first, "".join(words(record.entity.label)[:1])), key=len)
    is_known_to_sit = any(term.role and term.end for term in record.terms_on(day))
    return long.startswith(short[:1] if is_known_to_sit else short)
