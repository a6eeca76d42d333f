"""The register, indexed by name, constituency and government post, in the words of one profile."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from linkers.debate import GOVERNMENT_ROLES
from linkers.register import Register, Term
from linkers.register.entry import RegisterEntry
from linkers.register.names import Fit, NameIndex, Words, words
from linkers.specialist.profiles.profile import Profile


class Holding(NamedTuple):
    record: RegisterEntry
    term: Term


class RegisterIndex:
    def __init__(self, register: Register, profile: Profile) -> None:
        self.register, self.profile = register, profile
        self.name_start = lru_cache(maxsize=1 << 16)(self._name_start)

    def namesakes(self, form: Words) -> dict[RegisterEntry, Fit]:
        return self.register.namesakes(form) | self._titled.find(form)

    def untitled(self, name: str, surname: str) -> tuple[str, str]:
        """A name and surname without the titles before them. All that follows a peer's title is a surname."""
        title, _, rest = name.partition(" ")
        title = title.lower()
        if rest and title in self.profile.addresses.peers:
            return rest, rest
        if rest and (title in self.profile.addresses.genders or title in self.profile.addresses.degrees):
            return self.untitled(rest, surname)
        return name, surname

    def seat_key(self, name: Words) -> Words:
        """A key that ignores word order, since registers have both "Durham North" and "North Durham"."""
        return tuple(sorted(word for word in name if word not in self.profile.fillers))

    @cached_property
    def seats(self) -> dict[Words, list[Holding]]:
        seats: dict[Words, list[Holding]] = {}
        for record in self.register.records:
            for term in record.terms:
                if term.constituency:
                    seats.setdefault(self.seat_key(words(term.constituency)), []).append(Holding(record, term))
        return seats

    @cached_property
    def posts(self) -> list[Holding]:
        records = self.register.records
        return [Holding(record, term) for record in records for term in record.terms if term.role in GOVERNMENT_ROLES]

    @cached_property
    def _titled(self) -> NameIndex[RegisterEntry]:
        names = ((record, self.untitled(record.entity.label, "")) for record in self.register.records)
        return NameIndex((*name, record) for record, name in names if name[0] != record.entity.label)

    def _name_start(self, word: str) -> bool | None:
        """Whether a word is a whole name or only the start of one; None if it is neither."""
        if word.lower() in self.profile.words.not_people:
            return None
        plain, names = "".join(words(word)), self.register.names
        if any(names.find((plain.removesuffix(ending),)) for ending in ("", *self.profile.words.possessives)):
            return True
        return False if (plain,) in names.first_words else None
