"""One parliament's language as data: forms of address, offices and parties."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from linkers.debate import Debate, Role
from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity, EntityType

FOLDER = Path(__file__).parent / "profiles"


@dataclass(frozen=True, eq=False)
class Office:
    names: tuple[str, ...]
    roles: tuple[Role, ...]  # who is called so, the usual one first
    sole: bool  # one person holds it, so it needs no portfolio


@dataclass(frozen=True)
class Party:
    entity: Entity
    names: tuple[str, ...]
    exact: tuple[str, ...]  # names that are also common words


@dataclass(frozen=True, eq=False)
class Profile:
    parliament: str = ""
    language: str = ""
    addresses: dict[str, str] = field(default_factory=dict)  # in lower case, each with the gender that it implies
    offices: tuple[Office, ...] = ()
    chair: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    connectors: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    parties: tuple[Party, ...] = ()


NO_PROFILE = Profile()


def profile_for(debate: Debate) -> Profile:
    """The profile of the debate's parliament, or else one of its language."""
    fitting = [profile for profile in _shipped() if profile.parliament == debate.parliament]
    fitting += [profile for profile in _shipped() if profile.language == debate.language]
    return fitting[0] if fitting else NO_PROFILE


@cache
def _shipped() -> list[Profile]:
    return [_profile(tomllib.loads(path.read_text(encoding="utf-8"))) for path in sorted(FOLDER.glob("*.toml"))]


def _profile(table: dict[str, Any]) -> Profile:
    return Profile(
        parliament=table["parliament"],
        language=table["language"],
        addresses={
            address.lower(): gender if gender != "any" else ""
            for gender, addresses in table["addresses"].items()
            for address in addresses
        },
        offices=tuple(map(_office, table["offices"])),
        chair=frozenset(table["chair"]),
        determiners=frozenset(table["determiners"]),
        modifiers=frozenset(table["modifiers"]),
        connectors=frozenset(table["connectors"]),
        conjunctions=frozenset(table["conjunctions"]),
        parties=tuple(_party(party, table["language"]) for party in table["parties"]),
    )


def _office(table: dict[str, Any]) -> Office:
    return Office(tuple(table["names"]), tuple(map(Role, table.get("roles", ()))), table.get("sole", False))


def _party(table: dict[str, Any], language: str) -> Party:
    page = table["page"]
    same_as = (WIKIDATA + table["wikidata"],) if "wikidata" in table else ()
    entity = Entity(wikipedia_uri(language, page), page.partition(" (")[0], EntityType.ORGANISATION, same_as)
    exact = tuple(table.get("exact", ()))
    names = [name for name in (entity.label, *table.get("names", ())) if name not in exact]
    return Party(entity, tuple(names), exact)
