"""Reading profiles from TOML, and choosing a debate's."""

import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from linkers.debate import Role, one_line
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity, EntityType
from linkers.register.names import words
from linkers.specialist.profiles.profile import NO_PROFILE, Department, Office, Party, Profile, Reference

FOLDER = Path(__file__).parent
MAX_MEGABYTES = 1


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
            (each for each in map(_shipped, _language_defaults()) if each.language == language),
        )
        return next(fitting, NO_PROFILE)


@cache
def _shipped_names() -> list[str]:
    """Each file is named after its parliament, so that a command reads only the one that it needs."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _language_defaults() -> list[str]:
    """The shipped profiles that are based on no other. They also serve other parliaments of their language."""
    return [name for name in _shipped_names() if "\nbased_on" not in (FOLDER / f"{name}.toml").read_text("utf-8")]


@cache
def _shipped(name: str) -> Profile:
    return _profile(_values(FOLDER / f"{name}.toml"))


def read_profile(path: Path) -> Profile:
    """The profile in a user's TOML file. Any mistake in it raises BadFile."""
    from linkers.specialist.profiles.schema import check_profile  # slow to import

    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_MEGABYTES} MB for a profile")
        check_profile(values := _values(path))
        return _profile(values)
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise BadFile(path, "the text is not UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"not valid TOML: {error}") from None
    except ValueError as error:
        raise BadFile(path, str(error)) from None


def _values(path: Path) -> dict[str, Any]:
    """A file's keys, added to those of the shipped profile that it is based on."""
    values: dict[str, Any] = _tidy(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    if "based_on" not in values:
        return values
    shipped = _shipped_names()
    name = str(values.pop("based_on")).lower()
    if name not in shipped:
        raise ValueError(f"based_on is {name!r}; choose from: {', '.join(shipped)}")
    base = _values(FOLDER / f"{name}.toml")
    sections = {key: base[key] | value for key, value in values.items() if type(base.get(key)) is type(value) is dict}
    return base | values | sections


def _tidy(value: Any) -> Any:
    """A TOML value with the white space of each text normalised."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_tidy, value))
    return one_line(value) if isinstance(value, str) else value


def _profile(values: dict[str, Any]) -> Profile:
    """The profile for values that fit the schema."""
    language, first_names = values["language"].lower(), values.get("first_names", {})
    lists = values.get("addresses", {}) | values.get("words", {})
    genders = {"male": "male", "female": "female", "any": ""}
    addresses = {address.lower(): gender for key, gender in genders.items() for address in lists.pop(key, ())}
    word_sets: dict[str, Any] = {key: frozenset(map(str.lower, texts)) for key, texts in lists.items()}

    def entries(key: str) -> Iterable[dict[str, Any]]:
        for entry in values.get(key, ()):
            yield {name: tuple(value) if isinstance(value, list) else value for name, value in entry.items()}

    return Profile(
        parliament=values.get("parliament", "").upper(),
        language=language,
        surnames_alone=values.get("surnames_alone", False),
        addresses=addresses,
        first_names={words(name): gender for gender in genders for name in first_names.get(gender, "").split()},
        offices=tuple(_office(**entry) for entry in entries("offices")),
        references=tuple(Reference(**entry) for entry in entries("references")),
        departments=tuple(Department(**entry) for entry in entries("departments")),
        parties=tuple(_party(language, **entry) for entry in entries("parties")),
        **word_sets,
    )


def _office(roles: Iterable[str] = (), **rest: Any) -> Office:
    return Office(roles=tuple(Role(role.lower()) for role in roles), **rest)


def _party(
    language: str, page: str, wikidata: str = "", names: Iterable[str] = (), exact: tuple[str, ...] = (), **years: int
) -> Party:
    same_as = (WIKIDATA + wikidata,) if wikidata else ()
    entity = Entity(wikipedia_uri(language, page), page.partition(" (")[0], EntityType.ORGANISATION, same_as)
    return Party(entity, tuple(name for name in (entity.label, *names) if name not in exact), exact, **years)
