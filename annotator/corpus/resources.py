"""What this installation gives its linkers. It needs no database, so that `tellers link` gets the same."""

import os
from collections.abc import Callable
from pathlib import Path

from annotator.site.home import CACHE, MODELS, PROFILES
from linkers.register import Register
from linkers.systems import Resources


def home_resources(register: Register, kb: Path | None, tell: Callable[[str], None]) -> Resources:
    return Resources(register, kb=kb, models=MODELS, profiles=home_profiles(), cache=CACHE, tell=tell)


def home_profiles() -> tuple[Path, ...]:
    return tuple(sorted(PROFILES.glob("*.toml")))


def dask_address() -> str:
    """The scheduler of the cluster that links long runs. Without one, this machine's cores do."""
    return os.environ.get("TELLERS_DASK", "").strip()
