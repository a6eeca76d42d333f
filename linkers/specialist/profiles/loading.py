"""Reading profiles from TOML, and choosing a debate's."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, wikipedia_uri
from linkers.links import Entity, EntityType
from linkers.readers.files.text import read_toml
from linkers.specialist.profiles.multilingual import with_language
from linkers.specialist.profiles.profile import NO_PROFILE, Party, Profile
from linkers.specialist.profiles.schema import read_table

FOLDER = Path(__file__).parent
MAX_MEGABYTES = 1


class Profiles:
    """The user's own profiles, and after them the shipped ones."""

    def __init__(self, own: Iterable[Path] = ()) -> None:
        self._own = {read_profile(path): path for path in own}
        self._files = self._own | {profile.for_councils: path for profile, path in self._own.items()}

    def choose(self, parliament: str, language: str) -> Profile:
        """The profile of a parliament, or else one of its language."""
        parliament, language = parliament.upper(), language.lower()
        fitting = chain(
            (profile for profile in self._own if parliament and profile.parliament == parliament),
            (profile for profile in self._own if not profile.parliament and profile.language == language),
            (_shipped(name) for name in _shipped_names() if name.upper() == parliament),
            (profile for profile in self._own if profile.language == language),
            (_shipped(name) for name, own in _shipped_languages() if own == language),
        )
        profile = next(fitting, NO_PROFILE)
        return profile if parliament else profile.for_councils

    def file_of(self, profile: Profile) -> Path | None:
        """None unless it is one of the user's own."""
        return self._files.get(profile)

    def describe(self, profile: Profile) -> str:
        """Which file a chosen profile is."""
        if profile in self._files:
            return f"{self._files[profile].stem} (your own)"
        return "none" if profile is NO_PROFILE else f"{(profile.parliament or profile.language).lower()} (shipped)"


@cache
def _shipped_names() -> list[str]:
    """Each file is named after its parliament, so that a command reads only the one that it needs."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def _shipped_languages() -> list[tuple[str, str]]:
    """The shipped profiles that state a language, which serve its other parliaments. Those based on none go first."""
    texts = {name: (FOLDER / f"{name}.toml").read_text("utf-8") for name in _shipped_names()}
    stated = ((name, re.search(r'^language = "(\w+)"', text, re.MULTILINE)) for name, text in texts.items())
    return sorted(((name, line[1]) for name, line in stated if line), key=lambda each: "\nbased_on" in texts[each[0]])


@cache
def _shipped(name: str) -> Profile:
    return read_profile(FOLDER / f"{name}.toml")


def read_profile(path: Path) -> Profile:
    """The profile in a TOML file. Any mistake in it raises BadFile."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_MEGABYTES} MB for a profile")
        profile: Profile = read_table(Profile, _values(path))
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"not valid TOML: {error}") from None
    except ValueError as error:
        raise BadFile(path, str(error)) from None
    language = profile.language.lower()
    parties = tuple(_with_entity(party, language) for party in profile.parties)
    return replace(profile, parliament=profile.parliament.upper(), language=language, parties=parties)


def _values(path: Path) -> dict[str, Any]:
    """A file's keys, added to those of the shipped profile that it is based on, with its other languages' words."""
    values = read_toml(path)
    if "based_on" in values:
        base = _shipped_values("based_on", values.pop("based_on"))
        sections = {key: base[key] | each for key, each in values.items() if type(base.get(key)) is type(each) is dict}
        values = base | values | sections
    others = values.pop("also", [])
    if not isinstance(others, list):
        raise ValueError("also must be a list in [ ]")
    if others:
        read_table(Profile, values)  # joining relies on the types
    for name in others:
        values = with_language(values, _shipped_values("also", name))
    return values


def _shipped_values(key: str, name: object) -> dict[str, Any]:
    shipped, name = _shipped_names(), one_line(str(name)).lower()
    if name not in shipped:
        raise ValueError(f"{key} is {name!r}; choose from: {', '.join(shipped)}")
    return _values(FOLDER / f"{name}.toml")


def _with_entity(party: Party, language: str) -> Party:
    """The party with its entity, and with its page's title as its first name."""
    label, same_as = party.page.partition(" (")[0], (WIKIDATA + party.wikidata,) if party.wikidata else ()
    entity = Entity(wikipedia_uri(language, party.page), label, EntityType.ORGANISATION, same_as, "political party")
    return replace(party, entity=entity, names=tuple(name for name in (label, *party.names) if name not in party.exact))
