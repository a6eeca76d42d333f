"""What this installation gives its linkers. It needs no database, so that `tellers link` gets the same."""

from collections.abc import Callable
from pathlib import Path

from annotator.site.home import CACHE, MODELS, PROFILES
from linkers.register import Register
from linkers.systems import Resources


def home_resources(register: Register, kb: Path | None, tell: Callable[[str], None]) -> Resources:
    profiles = tuple(sorted(PROFILES.glob("*.toml")))
    return Resources(register, kb=kb, models=MODELS, profiles=profiles, cache=CACHE, tell=tell)
