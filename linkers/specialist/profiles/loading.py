"""Reading profiles from TOML, and choosing a debate's."""

import datetime
import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from linkers.debate import GOVERNMENT_ROLES, Role, one_line
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity, EntityType
from linkers.register.names import words
from linkers.specialist.profiles.profile import NO_PROFILE, Department, Office, Party, Profile, Reference

T = TypeVar("T")

FOLDER = Path(__file__).parent
MAX_MEGABYTES = 1

_WORD_LISTS = {
    "addresses": "peers plurals degrees named_after seat seats",
    "words": "chair determiners articles modifiers former connectors conjunctions ministry possessives giving_way "
    "looking_back groups not_people not_parties",
}
_KINDS = {str: "text in quotes", bool: "true or false", int: "a year", list: "a list in [ ]", dict: "a table"}


class Profiles:
    """The user's own profiles, and after them the shipped ones."""

    def __init__(self, own: Iterable[Path] = ()) -> None:
        self._own = [read_profile(path) for path in own]

    def choose(self, parliament: str, language: str) -> Profile:
        """The profile of a parliament, or else one of its language."""
        parliament, language = parliament.upper(), language.lower()
        fitting = chain(
            (profile for profile in self._own if parliament and profile.parliament == parliament),
            (profile for profile in self._own if not profile.parliament and profile.language == language),
            (_shipped(name) for name in _shipped_names() if name.upper() == parliament),
            (profile for profile in self._own if profile.language == language),
            (each for each in map(_shipped, _standing_alone()) if each.language == language),
        )
        return next(fitting, NO_PROFILE)


@cache
def _shipped_names() -> list[str]:
    """Each is called after its parliament, so that a command reads only the one that it needs."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _standing_alone() -> list[str]:
    """These also serve the other parliaments of their language."""
    return [name for name in _shipped_names() if "\nbased_on" not in (FOLDER / f"{name}.toml").read_text("utf-8")]


@cache
def _shipped(name: str) -> Profile:
    return read_profile(FOLDER / f"{name}.toml")


def read_profile(path: Path) -> Profile:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_MEGABYTES} MB for a profile")
        return _profile(_Table(_values(path)))
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise BadFile(path, "the text is not UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"not valid TOML: {error}") from None
    except ValueError as error:
        raise BadFile(path, str(error)) from None


def _values(path: Path) -> dict[str, Any]:
    """A file's keys, over those of the shipped profile that it is based on."""
    values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if "based_on" not in values:
        return values
    shipped = _shipped_names()
    name = str(values.pop("based_on")).lower()
    if name not in shipped:
        raise ValueError(f"based_on is {name!r}; choose from: {', '.join(shipped)}")
    base = _values(FOLDER / f"{name}.toml")
    sections = {key: base[key] | value for key, value in values.items() if type(base.get(key)) is type(value) is dict}
    return base | values | sections


class _Table:
    """A TOML table that knows its place and the keys that were asked of it, for the sake of error messages."""

    def __init__(self, values: dict[str, Any], place: str = "") -> None:
        self._values, self._place = values, place
        self._known: list[str] = []
        self._missing: list[str] = []
        self._parts: list[_Table] = []

    def mistake(self, key: str, cause: str) -> ValueError:
        return ValueError(f"{self._place}{key} {cause}")

    def get(self, key: str, default: T, required: bool = False) -> T:
        self._known.append(key)
        value: T = self._values.get(key, default)
        if type(value) is not type(default):
            raise self.mistake(key, f"must be {_KINDS[type(default)]}")
        if required and not value:
            self._missing.append(key)
        return value

    def text(self, key: str, pattern: str = ".*", example: str = "", required: bool = False) -> str:
        text = one_line(self.get(key, "", required))
        if text and not re.fullmatch(pattern, text):
            raise self.mistake(key, f"is {text!r}, but must be like {example}")
        return text

    def texts(self, key: str, required: bool = False) -> tuple[str, ...]:
        texts = self.get(key, list[Any](), required)
        if not all(isinstance(text, str) and any(map(str.isalnum, text)) for text in texts):
            raise self.mistake(key, "must hold only words in quotes")
        return tuple(map(one_line, texts))

    def table(self, key: str) -> "_Table":
        self._parts.append(_Table(self.get(key, {}), f"{key}."))
        return self._parts[-1]

    def tables(self, key: str) -> Iterator["_Table"]:
        for number, values in enumerate(self.get(key, list[Any]()), 1):
            if not isinstance(values, dict):
                raise self.mistake(key, "must hold only tables in { }")
            self._parts.append(_Table(values, f"{key}, entry {number}: "))
            yield self._parts[-1]

    def check_keys(self) -> None:
        """A misspelt key is named before the one that it leaves missing."""
        for key in self._values:
            if key not in self._known:
                close = difflib.get_close_matches(key, self._known, n=1)
                hint = f"did you mean {close[0]}?" if close else f"choose from: {', '.join(self._known)}"
                raise self.mistake(one_line(key), f"is not a key here; {hint}")
        if self._missing:
            raise self.mistake(self._missing[0], "is missing")
        for part in self._parts:
            part.check_keys()


def _profile(table: _Table) -> Profile:
    language = table.text("language", "[A-Za-z]{2,3}", '"nl"', required=True).lower()
    sections = {section: table.table(section) for section in _WORD_LISTS}
    word_lists: dict[str, Any] = {
        key: frozenset(map(str.lower, sections[section].texts(key)))
        for section, keys in _WORD_LISTS.items()
        for key in keys.split()
    }
    first_names = table.table("first_names")
    profile = Profile(
        parliament=table.text("parliament", r"[A-Za-z]{2}(-\w+)?", '"NL" or "ES-CT"').upper(),
        language=language,
        surnames_alone=table.get("surnames_alone", False),
        addresses={
            address.lower(): "" if gender == "any" else gender
            for gender in ("male", "female", "any")
            for address in sections["addresses"].texts(gender)
        },
        first_names={words(name): gender for gender in ("male", "female") for name in first_names.text(gender).split()},
        offices=tuple(map(_office, table.tables("offices"))),
        references=tuple(map(_reference, table.tables("references"))),
        departments=tuple(map(_department, table.tables("departments"))),
        parties=tuple(_party(party, language) for party in table.tables("parties")),
        **word_lists,
    )
    table.check_keys()
    _check_includes(profile.offices)
    return profile


def _office(table: _Table) -> Office:
    roles, compounds = [role.lower() for role in table.texts("roles")], table.texts("compounds")
    if unknown := [role for role in roles if role not in GOVERNMENT_ROLES]:
        raise table.mistake("roles", f"has {unknown[0]!r}; choose from: {', '.join(sorted(GOVERNMENT_ROLES))}")
    if any("{}" not in compound for compound in compounds):
        raise table.mistake("compounds", "must each have {} where the portfolio stands")
    names = table.texts("names", required=True)
    return Office(
        names,
        tuple(map(Role, roles)),
        table.get("sole", False),
        table.texts("includes"),
        table.texts("rarely"),
        compounds,
    )


def _check_includes(offices: Sequence[Office]) -> None:
    first_names = {office.names[0] for office in offices}
    for number, office in enumerate(offices, 1):
        if unknown := [name for name in office.includes + office.rarely if name not in first_names]:
            raise ValueError(f"offices, entry {number}: {unknown[0]!r} is the first name of no office")


def _reference(table: _Table) -> Reference:
    return Reference(
        table.texts("names", required=True),
        table.text("gender", "male|female", '"male" or "female"'),
        table.text("side", "own|other", '"own" or "other"'),
    )


def _department(table: _Table) -> Department:
    return Department(table.text("name", required=True), table.texts("names"), table.texts("portfolios"))


def _party(table: _Table, language: str) -> Party:
    page = table.text("page", r"(?!https?:).*", "the title of a Wikipedia page", required=True)
    item = table.text("wikidata", r"Q[1-9]\d*", '"Q42"')
    same_as = (WIKIDATA + item,) if item else ()
    entity = Entity(wikipedia_uri(language, page), page.partition(" (")[0], EntityType.ORGANISATION, same_as)
    exact = table.texts("exact")
    names = tuple(name for name in (entity.label, *table.texts("names")) if name not in exact)
    start, end = table.get("start", datetime.MINYEAR), table.get("end", datetime.MAXYEAR)
    if end < start:
        raise table.mistake("end", "is before start")
    return Party(entity, names, exact, start, end)
