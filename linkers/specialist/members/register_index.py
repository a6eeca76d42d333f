"""The register, indexed by name, constituency and government post, in the words of one profile."""

import datetime
import re
from functools import cache, cached_property, lru_cache
from itertools import chain, combinations, takewhile
from typing import NamedTuple

from linkers.debate import GOVERNMENT_ROLES
from linkers.register import Register, Term
from linkers.register.entry import RegisterEntry
from linkers.register.names import Fit, NameIndex, Words, first_name, words
from linkers.specialist.posts import Post, read_posts
from linkers.specialist.profiles.profile import Office, Profile

MOST_NAME_PARTS = 8  # the short forms grow with their cube

_NAME_PART = re.compile(r"(?:[a-z]{1,3} )*\S+")  # a word with its particles


class Holding(NamedTuple):
    record: RegisterEntry
    term: Term


def _has_a_place(record: RegisterEntry) -> bool:
    return any(term.role or term.party or term.start or term.end for term in record.terms)


def _shortened(name: str) -> list[tuple[str, str]]:
    """A long name's first or second word with one or two later ones, with and without the particles before them."""
    parts = [part.split() for part in _NAME_PART.findall(name.replace("-", " "))][:MOST_NAME_PARTS]
    if len(parts) < 3:
        return []
    chosen = (
        (parts[at][-1:], *later) for at in (0, 1) for count in (1, 2) for later in combinations(parts[at + 1 :], count)
    )
    names = (" ".join(chain(*(part[cut:] for part in each))) for each in chosen for cut in (0, -1))
    return [(each, name.split()[-1]) for each in dict.fromkeys(names)]


class RegisterIndex:
    def __init__(self, register: Register, profile: Profile) -> None:
        self.register, self.profile = register, profile
        self.gender_of = lru_cache(maxsize=1 << 16)(self._gender_of)
        self.gender = cache(lambda record: record.gender or self.gender_of(record.entity.label))
        self.namesakes = lru_cache(maxsize=1 << 16)(self._namesakes)
        self.spellings = lru_cache(maxsize=1 << 14)(self._spellings)
        self.name_start = lru_cache(maxsize=1 << 16)(self._name_start)
        self.ended_posts = cache(self._ended_posts)

    def with_words_of(self, profile: Profile) -> "RegisterIndex":
        """For a profile that was learned from one debate. It shares the tables, which take long to build."""
        index = RegisterIndex(self.register, profile)
        tables = [name for name, member in vars(RegisterIndex).items() if isinstance(member, cached_property)]
        vars(index).update({name: getattr(self, name) for name in tables})
        return index

    def _namesakes(self, form: Words) -> dict[RegisterEntry, Fit]:
        return self.register.namesakes(form) | self._respelt.find(form)

    def untitled(self, name: str, surname: str) -> tuple[str, str]:
        """A name and surname without the titles before them. All that follows a peer's title is a surname."""
        title, _, rest = name.partition(" ")
        title = title.lower()
        if rest and title in self.profile.addresses.peers:
            return rest, rest
        if rest and (title in self.profile.addresses.genders or title in self.profile.addresses.degrees):
            return self.untitled(rest, surname)
        return name, surname

    def _spellings(self, name: str, surname: str) -> list[tuple[str, str]]:
        """The names and surnames under which to index someone, where the language has more than the listed one."""
        name, surname = self.untitled(name, surname)
        spellings = [(name, surname)]
        if self.profile.first_surname and surname and name.endswith(surname):
            parts = surname.split()
            particles = takewhile(lambda part: part.lower() in self.profile.fillers or part.islower(), parts)
            short = " ".join(parts[: len(list(particles)) + 1])
            given = name.removesuffix(surname).split()
            spellings += [(f"{' '.join(given[at:])} {short}", short) for at in range(len(given))]
            spellings += [(f"{' '.join(given[at:])} {surname}", surname) for at in range(1, len(given))]
        if self.profile.middle_names:
            spellings += _shortened(name)
        return spellings

    def seat_key(self, name: Words) -> Words:
        """A key that ignores word order, since registers have both "Durham North" and "North Durham"."""
        return tuple(sorted(word for word in name if word not in self.profile.fillers))

    def _gender_of(self, name: str) -> str:
        """By the profile's first names, or else by the register's people of that first name, if they agree."""
        genders = self._genders.get(words(name)[:1], set())
        return self.profile.gender_of(name) or (min(genders) if len(genders) == 1 else "")

    @cached_property
    def _genders(self) -> dict[Words, set[str]]:
        genders: dict[Words, set[str]] = {}
        for record in self.register.records:
            if record.gender and (first := first_name(record.terms[0].name, record.terms[0].surname)):
                genders.setdefault(first, set()).add(record.gender)
        return genders

    def is_outsider(self, record: RegisterEntry) -> bool:
        """Whether a corpus lists them only as a guest: with no office, party or date, where most people have one."""
        return record in self._outsiders

    @cached_property
    def _outsiders(self) -> set[RegisterEntry]:
        placeless = [record for record in self.register.records if not _has_a_place(record)]
        are_few = 2 * len(placeless) < len(self.register.records)
        return {record for record in placeless if are_few and record.is_local}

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
    def open_posts(self) -> list[Holding]:
        """The posts to which their own source gives no end."""
        return [each for each in self.posts if each.term.is_outdated or not each.term.end]

    @cached_property
    def last_updated(self) -> dict[str, datetime.date]:
        """The day on which each source's latest post starts."""
        return dict(sorted((term.source, term.start) for _, term in self.posts if term.start))

    @cached_property
    def presumable_posts(self) -> list[Holding]:
        """The posts that may outlast their dates: those seen in a debate, and those that end with their source."""
        last_days = dict(sorted((term.source, term.end or datetime.date.max) for _, term in self.posts))
        return [each for each in self.posts if each.term.is_seen or each.term.end == last_days[each.term.source]]

    def _ended_posts(self, office: Office) -> list[tuple[datetime.date, RegisterEntry, Post]]:
        """The posts with this office that have a last day, each with that day and its holder, the latest first."""
        ended = [
            (term.end, record, post)
            for record, term in self.posts
            if term.end
            for post in read_posts(term.role, term.portfolio, self.profile)
            if post.rank(office) is not None
        ]
        return sorted(ended, key=lambda each: each[0], reverse=True)

    @cached_property
    def shadow_posts(self) -> list[Holding]:
        """The opposition's posts: terms outside the government whose portfolio has a word such as "Shadow"."""
        terms = (Holding(record, term) for record in self.register.records for term in record.terms if term.portfolio)
        return [each for each in terms if not self.profile.words.shadow.isdisjoint(words(each.term.portfolio))]

    @cached_property
    def _respelt(self) -> NameIndex[RegisterEntry]:
        people = (record for record in self.register.records if not record.is_party)
        if self.profile.first_surname:
            names = {(term.name, term.surname, record): None for record in people for term in record.terms}
        else:
            names = {(record.entity.label, "", record): None for record in people}
        return NameIndex(
            (*spelling, record)
            for name, surname, record in names
            for spelling in self.spellings(name, surname)
            if spelling[0] != name or self.profile.first_surname
        )

    def _name_start(self, word: str) -> bool | None:
        """Whether a word is a whole name or only the start of one; None if it is neither."""
        if word.lower() in self.profile.words.not_people:
            return None
        plain, indexes = "".join(words(word)), (self.register.names, self._respelt)
        bases = self.profile.inflection.bases(plain) if self.profile.inflection else (plain,)
        wholes = (*bases, *(plain.removesuffix(ending) for ending in self.profile.words.possessives))
        if any(names.find((whole,)) for names in indexes for whole in wholes):
            return True
        return False if any(not names.first_words.isdisjoint(bases) for names in indexes) else None
