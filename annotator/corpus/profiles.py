"""The profiles that an administrator installs, which go before the shipped ones."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from annotator.corpus.resources import home_profiles
from annotator.site.home import PROFILES
from linkers.errors import BadFile, UserError
from linkers.file_system import is_device_name
from linkers.readers.files.text import decode
from linkers.specialist.profiles.loading import FOLDER, MAX_MEGABYTES, read_profile
from linkers.systems import NAME

AFTERWARDS = "New runs follow this; a project does when you refresh it."


@dataclass(frozen=True)
class ProfileFile:
    name: str
    is_shipped: bool
    parliament: str = ""
    language: str = ""
    error: str = ""  # of a file that was put in the folder by hand


@dataclass(frozen=True)
class NewProfile:
    """A profile to try or to install."""

    text: str
    name: str = ""  # by default its parliament, or else its language

    @classmethod
    def read(cls, file: IO[bytes], file_name: str, name: str = "") -> "NewProfile":
        content = file.read(MAX_MEGABYTES * 1_000_000 + 1)
        if len(content) > MAX_MEGABYTES * 1_000_000:
            raise BadFile(file_name, f"larger than the limit of {MAX_MEGABYTES} MB for a profile")
        return cls(decode(content, Path(file_name)), name)

    @contextmanager
    def as_file(self, folder: Path | None = None) -> Iterator[Path]:
        """A temporary file that is known to hold a sound profile."""
        with tempfile.TemporaryDirectory(dir=folder) as temporary:
            path = Path(temporary) / "trial.toml"
            path.write_text(self.text, "utf-8", newline="")
            try:
                read_profile(path)
            except BadFile as error:
                raise UserError(f"The profile cannot be used: {error.cause}") from None
            yield path


def installed_profiles() -> list[ProfileFile]:
    return [_described(path) for path in home_profiles()]


def shipped_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def all_profiles() -> list[ProfileFile]:
    return [*installed_profiles(), *map(_described, sorted(FOLDER.glob("*.toml")))]


def profile_text(name: str) -> str:
    """Of the installed profile with this name, or else of the shipped one."""
    for path in (*home_profiles(), *FOLDER.glob("*.toml")):
        if path.stem == name:
            return decode(path.read_bytes(), path)
    raise UserError(f"There is no profile {name[:80]!r}.")


def install_profile(new: NewProfile, *, replace: bool = False) -> str:
    PROFILES.mkdir(parents=True, exist_ok=True)
    with new.as_file(PROFILES) as path:
        profile = read_profile(path)
        serves = profile.parliament or profile.language
        name = new.name.strip().lower() or serves.lower()
        if not NAME.fullmatch(name):
            raise UserError("A profile's name has up to 40 letters, digits, hyphens and underscores.")
        if is_device_name(name):
            raise UserError(f"Windows allows no file named {name}. Choose another name.")
        for other in installed_profiles():
            if other.name == name and not replace:
                raise UserError(f"A profile named {name} is installed already. Say that it is to be replaced.")
            if other.name != name and (other.parliament or other.language) == serves:
                raise UserError(f"The profile {other.name} serves {serves} already. Replace or remove that one.")
        path.replace(PROFILES / f"{name}.toml")
    return f"Installed the profile {name}. {AFTERWARDS}"


def describe_removal(name: str) -> str:
    return f"This deletes the profile {_installed(name).stem}. Runs that used it keep their links."


def remove_profile(name: str) -> str:
    _installed(name).unlink()
    return f"Removed the profile {name}. {AFTERWARDS}"


def _installed(name: str) -> Path:
    if not (path := next((each for each in home_profiles() if each.stem == name), None)):
        raise UserError(f"No profile named {name[:80]!r} is installed. A shipped one cannot be removed.")
    return path


def _described(path: Path) -> ProfileFile:
    try:
        profile = read_profile(path)
    except BadFile as error:
        return ProfileFile(path.stem, False, error=error.cause)
    return ProfileFile(path.stem, path.parent == FOLDER, profile.parliament, profile.language)
