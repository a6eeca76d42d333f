"""One parliament's language as data. docs/profiles.md explains each field, and `schema` checks the files."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property

from linkers.debate import Role
from linkers.links import Entity
from linkers.register.names import Words, words


@dataclass(frozen=True, eq=False)
class Office:
    names: tuple[str, ...]
    roles: tuple[Role, ...] = ()  # the register's roles that go by this name
    sole: bool = False  # one person holds it, so it needs no portfolio
    includes: tuple[str, ...] = ()  # other offices, by their first names, whose holders also go by this name
    rarely: tuple[str, ...] = ()  # the same, for holders who mostly go by their own title
    compounds: tuple[str, ...] = ()  # with {} for the portfolio


@dataclass(frozen=True, eq=False)
class Department:
    name: str
    names: tuple[str, ...] = ()  # acronyms, short forms and earlier names
    portfolios: tuple[str, ...] = ()  # of its junior ministers


@dataclass(frozen=True)
class Party:
    entity: Entity
    names: tuple[str, ...]
    exact: tuple[str, ...]  # names that are also common words
    start: int = datetime.MINYEAR
    end: int = datetime.MAXYEAR


@dataclass(frozen=True, eq=False)
class Reference:
    """Words for someone in the conversation, without a name."""

    names: tuple[str, ...]
    gender: str = ""
    side: str = ""  # "own" or "other": the speaker's party or not


@dataclass(frozen=True, eq=False)
class Profile:
    parliament: str = ""
    language: str = ""
    surnames_alone: bool = False
    addresses: dict[str, str] = field(default_factory=dict)  # in lower case, each with the gender that it implies
    first_names: dict[Words, str] = field(default_factory=dict)  # each with its gender
    # Sets of words, in lower case. A new one becomes a key of [words] in the files, with no other change.
    peers: frozenset[str] = frozenset()
    plurals: frozenset[str] = frozenset()
    degrees: frozenset[str] = frozenset()
    named_after: frozenset[str] = frozenset()
    seat: frozenset[str] = frozenset()
    seats: frozenset[str] = frozenset()
    chair: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    former: frozenset[str] = frozenset()
    connectors: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    ministry: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    giving_way: frozenset[str] = frozenset()
    looking_back: frozenset[str] = frozenset()
    groups: frozenset[str] = frozenset()
    not_people: frozenset[str] = frozenset()
    not_parties: frozenset[str] = frozenset()
    offices: tuple[Office, ...] = ()
    references: tuple[Reference, ...] = ()
    departments: tuple[Department, ...] = ()
    parties: tuple[Party, ...] = ()

    @cached_property
    def fillers(self) -> frozenset[str]:
        """The words of a portfolio that only introduce or join its subjects."""
        return frozenset(words(" ".join(self.conjunctions | self.connectors | self.determiners | self.ministry)))

    @cached_property
    def introductions(self) -> frozenset[str]:
        """The words that may lead up to a mention, as in "my right hon. Friend the"."""
        titles = (word.lower() for each in self.references for name in each.names for word in name.split())
        return self.determiners.union(self.modifiers, titles)

    def gender_of(self, name: str) -> str:
        first = words(name)[:1]
        return self.addresses.get("".join(first)) or self.first_names.get(first, "")

    def subjects(self, portfolio: str) -> Words:
        return tuple(word for word in words(portfolio) if word not in self.fillers)

    @cached_property
    def department_called(self) -> dict[Words, Department]:
        return {self.subjects(name): each for each in self.departments for name in (each.name, *each.names)}

    @cached_property
    def department_over(self) -> dict[Words, Department]:
        return {self.subjects(portfolio): each for each in self.departments for portfolio in each.portfolios}

    @cached_property
    def party_names(self) -> dict[Words, tuple[Words, ...]]:
        """For each name of a party, all of its names."""
        every = [tuple(map(words, party.names + party.exact)) for party in self.parties]
        return {name: names for names in every for name in names}


NO_PROFILE = Profile()
