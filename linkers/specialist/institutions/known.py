"""The institutions and countries that a debate may mention: the shipped lists, and those of the user's profile."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity, EntityType
from linkers.specialist.profiles.institution import NO_WORDS, Institution, InstitutionWords
from linkers.specialist.profiles.schema import read_table

FOLDER = Path(__file__).parent / "lists"

_TYPES = {
    "place": EntityType.PLACE,
    "person": EntityType.PERSON,
    "law": EntityType.OTHER,
    "programme": EntityType.OTHER,
}


@dataclass(frozen=True, eq=False)
class CountryNames:
    code: str
    page: str = ""
    names: tuple[str, ...] = ()
    adjectives: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ShippedList:
    language: str
    institutions: tuple[Institution, ...] = ()
    countries: tuple[CountryNames, ...] = ()
    institution_words: InstitutionWords = NO_WORDS


@dataclass(frozen=True, eq=False)
class Known:
    institution: Institution
    entity: Entity
    is_national: bool = False  # another country may have one of the same name
    is_users: bool = False


def of_language(language: str) -> ShippedList:
    return _shipped(f"language-{language}")


def of_parliament(parliament: str) -> ShippedList:
    return _shipped(f"parliament-{parliament.lower()}")


def known(institution: Institution, language: str, *, is_national: bool = False, is_users: bool = False) -> Known:
    entity = Entity(
        wikipedia_uri(language, institution.page),
        label_of(institution.page),
        _TYPES.get(institution.kind, EntityType.ORGANISATION),
        (WIKIDATA + institution.wikidata,) if institution.wikidata else (),
        institution.kind,
    )
    return Known(institution, entity, is_national, is_users)


def label_of(page: str) -> str:
    """A title without the qualifier in brackets at its end."""
    return page.rpartition(" (")[0] or page if page.endswith(")") else page


@cache
def country_ids() -> dict[str, str]:
    return tomllib.loads((FOLDER / "countries.toml").read_text("utf-8"))


@cache
def countries(language: str) -> tuple[Known, ...]:
    """The countries, under Babel's names. Their pages are known in the shipped languages; elsewhere only their ids."""
    from babel import Locale, UnknownLocaleError

    try:
        names = Locale.parse(language).territories
    except (UnknownLocaleError, ValueError):
        return ()
    more = {each.code: each for each in of_language(language).countries}
    found = []
    for code, item in country_ids().items():
        if not (name := label_of(names.get(code, "")).replace("’", "'")):
            continue
        extra = more.get(code, CountryNames(code))
        country = Institution(extra.page or name, "place", item, (name, *extra.names), adjectives=extra.adjectives)
        uri, *same_as = [wikipedia_uri(language, country.page), WIKIDATA + item] if more else [WIKIDATA + item]
        found.append(Known(country, Entity(uri, name, EntityType.PLACE, tuple(same_as), "country or territory")))
    return tuple(found)


def joined(one: InstitutionWords, other: InstitutionWords) -> InstitutionWords:
    return InstitutionWords(*(getattr(one, key.name) + getattr(other, key.name) for key in fields(one)))


@cache
def _shipped(name: str) -> ShippedList:
    path = next((path for path in FOLDER.iterdir() if path.stem == name), None)
    shipped: ShippedList = read_table(ShippedList, tomllib.loads(path.read_text("utf-8"))) if path else ShippedList("")
    return shipped
