"""Keeps learned combinations in the data folder. Each is named by its contents, so a run can always resume."""

import hashlib
import re

from pydantic import TypeAdapter

from annotator.site.home import HOME
from linkers.combined_linker import SavedCombination
from linkers.errors import UserError
from linkers.file_system import write_once

NAME = re.compile(r"learned-[0-9a-f]{10}")
_FOLDER = HOME / "systems"


def save_combination(saved: SavedCombination) -> str:
    """Returns the name by which it is a system."""
    content = TypeAdapter(SavedCombination).dump_json(saved)
    name = f"learned-{hashlib.sha256(content).hexdigest()[:10]}"
    write_once(_FOLDER / f"{name}.json", content)
    return name


def read_combination(name: str) -> SavedCombination:
    try:
        return TypeAdapter(SavedCombination).validate_json((_FOLDER / f"{name}.json").read_bytes())
    except FileNotFoundError:
        raise UserError(f"There is no combination {name!r}. The dashboard's page for it gives its name.") from None
