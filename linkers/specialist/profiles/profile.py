"""One parliament's language as data. docs/profiles.md explains each field.

Each field is a key of the TOML files, so a new key needs no change elsewhere. One without a default is required.
A `frozenset` is read in lower case.
"""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

from linkers.debate import GOVERNMENT_ROLES, Debate
from linkers.links import Entity
from linkers.register.names import Words, folded, words
from linkers.specialist.profiles.inflection import Inflection
from linkers.specialist.profiles.institution import NO_WORDS, Institution, InstitutionWords
from linkers.specialist.profiles.schema import NOT_A_KEY, Like


@dataclass(frozen=True, eq=False)
class Office:
    names: tuple[str, ...]
    roles: frozenset[str] = frozenset()  # the register's roles that go by this name
    sole: bool = False  # one person holds it, so it needs no portfolio
    includes: tuple[str, ...] = ()  # other offices, by their first names, whose holders also go by this name
    rarely: tuple[str, ...] = ()  # the same, for holders who mostly go by their own title
    compounds: tuple[str, ...] = ()  # with {} for the portfolio
    male: tuple[str, ...] = ()  # more names, which only a man has
    female: tuple[str, ...] = ()
    definite: tuple[str, ...] = ()  # more names, which have their article in them
    exclusive: bool = False  # its holders are never meant by another office's bare name

    def __post_init__(self) -> None:
        if unknown := self.roles - GOVERNMENT_ROLES:
            raise ValueError(f"roles has {min(unknown)!r}; choose from: {', '.join(sorted(GOVERNMENT_ROLES))}")
        if any("{}" not in compound for compound in self.compounds):
            raise ValueError("compounds must each have {} where the portfolio stands")

    @cached_property
    def all_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.names, *self.male, *self.female, *self.definite)))

    def name_in(self, title: str) -> str:
        """The longest of its names that a title holds, in lower case. A compound has that name's gender."""
        return max((name for name in map(str.lower, self.all_names) if name in title.lower()), key=len, default="")


@dataclass(frozen=True, eq=False)
class Department:
    name: str
    names: tuple[str, ...] = ()  # acronyms, short forms and earlier names
    portfolios: tuple[str, ...] = ()  # of its junior ministers
    heads: tuple[str, ...] = ()  # titles of its minister that do not name it


@dataclass(frozen=True)
class Party:
    page: Annotated[str, Like("(?!https?:).*", "the title of a Wikipedia page")]
    wikidata: Annotated[str, Like(r"Q[1-9]\d*", '"Q42"')] = ""
    names: tuple[str, ...] = ()
    exact: tuple[str, ...] = ()  # names that are also common words
    start: int = datetime.MINYEAR
    end: int = datetime.MAXYEAR
    entity: Entity = field(default=Entity(""), metadata=NOT_A_KEY)  # from `page` and `wikidata`, or from a register

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("end is before start")


@dataclass(frozen=True, eq=False)
class Reference:
    """Words for someone in the conversation, without a name."""

    names: tuple[str, ...]
    gender: Annotated[str, Like("male|female", '"male" or "female"')] = ""
    side: Annotated[str, Like("own|other", '"own" or "other"')] = ""  # the speaker's party or not


@dataclass(frozen=True, eq=False)
class FirstNames:
    male: str = ""
    female: str = ""

    @cached_property
    def genders(self) -> dict[Words, str]:
        return {words(name): gender for gender in ("male", "female") for name in getattr(self, gender).split()}


@dataclass(frozen=True, eq=False)
class Addresses:
    male: frozenset[str] = frozenset()
    female: frozenset[str] = frozenset()
    any: frozenset[str] = frozenset()
    local: frozenset[str] = frozenset()
    local_plurals: frozenset[str] = frozenset()
    after: frozenset[str] = frozenset()
    peers: frozenset[str] = frozenset()
    plurals: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()
    named_after: frozenset[str] = frozenset()
    seat: frozenset[str] = frozenset()
    seats: frozenset[str] = frozenset()

    @cached_property
    def genders(self) -> dict[str, str]:
        """Each form of address, with the gender that it implies."""
        gendered = dict.fromkeys(self.male, "male") | dict.fromkeys(self.female, "female")
        return dict.fromkeys(self.after, "") | gendered | dict.fromkeys(self.any, "")


@dataclass(frozen=True, eq=False)
class WordLists:
    chair: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    former: frozenset[str] = frozenset()
    previous: frozenset[str] = frozenset()
    shadow: frozenset[str] = frozenset()
    indefinite: frozenset[str] = frozenset()
    connectors: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    ministry: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    giving_way: frozenset[str] = frozenset()
    looking_back: frozenset[str] = frozenset()
    groups: frozenset[str] = frozenset()
    not_people: frozenset[str] = frozenset()
    not_parties: frozenset[str] = frozenset()
    openers: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Profile:
    language: Annotated[str, Like("[A-Za-z]{2,3}", '"nl"')]
    parliament: Annotated[str, Like(r"[A-Za-z]{2}(-\w+)?", '"NL" or "ES-CT"')] = ""
    surnames_alone: bool = False
    capitalised_nouns: bool = False
    first_surname: bool = False
    middle_names: bool = False
    surname_first: bool = False
    first_names_alone: bool = False
    offices_alone: bool = False
    object_after_office: bool = False
    inflection: Inflection = field(default_factory=Inflection)
    first_names: FirstNames = FirstNames()
    addresses: Addresses = Addresses()
    words: WordLists = WordLists()
    offices: tuple[Office, ...] = ()
    references: tuple[Reference, ...] = ()
    departments: tuple[Department, ...] = ()
    parties: tuple[Party, ...] = ()
    institutions: tuple[Institution, ...] = ()
    institution_words: InstitutionWords = NO_WORDS

    def __post_init__(self) -> None:
        first_names = {office.names[0] for office in self.offices}
        for number, office in enumerate(self.offices, 1):
            if unknown := [name for name in office.includes + office.rarely if name not in first_names]:
                raise ValueError(f"offices, entry {number}: {unknown[0]!r} is the first name of no office")

    @cached_property
    def fillers(self) -> frozenset[str]:
        """The words of a portfolio that only introduce or join its subjects. ParlaMint has portfolios in English."""
        lists = self.words
        own = words(" ".join(lists.conjunctions | lists.connectors | lists.determiners | lists.ministry))
        return frozenset((*own, "and", "the"))

    @cached_property
    def introductions(self) -> frozenset[str]:
        """The words that may lead up to a mention, as in "my right hon. Friend the"."""
        titles = (word.lower() for each in self.references for name in each.names for word in name.split())
        return self.words.determiners.union(self.words.modifiers, self.addresses.degrees, titles)

    @cached_property
    def before_cues(self) -> frozenset[str]:
        """The words that may stand before an office or a form of address."""
        return self.words.determiners | self.words.modifiers | self.words.former | self.words.previous

    @cached_property
    def _before_offices(self) -> dict[str, str]:
        lists = self.words
        listed = lists.determiners | lists.modifiers | lists.former | lists.previous | lists.shadow | lists.indefinite
        return {folded(word): word for word in sorted(listed | self.addresses.genders.keys())}

    def as_listed(self, word: str) -> str:
        """A word that stands before an office, in the form that the profile's lists have."""
        if not self.inflection:
            return word
        bases = self.inflection.bases(word)
        return next((self._before_offices[base] for base in bases if base in self._before_offices), word)

    @cached_property
    def office_names(self) -> frozenset[Words]:
        return frozenset(words(name) for office in self.offices for name in office.all_names)

    @cached_property
    def for_councils(self) -> "Profile":
        """For debates that name no parliament. In a parliament, "Councillor Lee" is not the member called Lee."""
        own = self.addresses
        if not (own.local or own.local_plurals):
            return self
        return replace(self, addresses=replace(own, any=own.any | own.local, plurals=own.plurals | own.local_plurals))

    def is_borrowed_by(self, parliament: str) -> bool:
        return bool(parliament and self.parliament) and parliament.upper() != self.parliament

    def has_parties_of(self, debate: Debate) -> bool:
        """Whether its parties are the debate's. If either names no parliament, the speakers' parties decide."""
        if debate.parliament and self.parliament:
            return not self.is_borrowed_by(debate.parliament)
        parties = {words(speaker.party) for speaker in debate.speakers if speaker.party}
        return not parties or not parties.isdisjoint(self.party_names)

    def gender_of(self, name: str) -> str:
        first = words(name)[:1]
        return self.addresses.genders.get("".join(first)) or self.first_names.genders.get(first, "")

    def subjects(self, portfolio: str) -> Words:
        return tuple(word for word in words(portfolio) if word not in self.fillers)

    @cached_property
    def department_called(self) -> dict[Words, Department]:
        return {self.subjects(name): each for each in self.departments for name in (each.name, *each.names)}

    @cached_property
    def lower_case_portfolios(self) -> frozenset[Words]:
        """The names of departments that the language writes without a capital."""
        names = (name for each in self.departments for name in (each.name, *each.names, *each.portfolios))
        return frozenset(self.subjects(name) for name in names if name[:1].islower())

    def may_start_portfolio(self, word: str) -> bool:
        """Whether one of the `lower_case_portfolios` can begin at this word."""
        return "".join(words(word)) in self._portfolio_starts

    @cached_property
    def _portfolio_starts(self) -> frozenset[str]:
        starts = frozenset(word for name in self.lower_case_portfolios for word in name[:1])
        return starts and starts | self.fillers

    @cached_property
    def department_over(self) -> dict[Words, Department]:
        return {self.subjects(portfolio): each for each in self.departments for portfolio in each.portfolios}

    @cached_property
    def party_names(self) -> dict[Words, tuple[Words, ...]]:
        """For each name of a party, all of its names."""
        every = [tuple(map(words, party.names + party.exact)) for party in self.parties]
        return {name: names for names in every for name in names}


NO_PROFILE = Profile(language="", surname_first=True)
