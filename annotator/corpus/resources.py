"""The models, profiles and cache that linkers get. It needs no database, so `tellers link` uses it too."""

from collections.abc import Callable
from pathlib import Path

from annotator.site.home import CACHE, KEYS, MODELS, PROFILES
from linkers.register import Register
from linkers.systems import Resources


def home_resources(register: Register, kb: Path | None, tell: Callable[[str], None]) -> Resources:
    return Resources(register, kb=kb, models=MODELS, profiles=home_profiles(), cache=CACHE, keys=KEYS, tell=tell)


def home_profiles() -> tuple[Path, ...]:
    return tuple(sorted(PROFILES.glob("*.toml")))
