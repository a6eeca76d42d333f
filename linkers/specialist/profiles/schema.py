"""Builds dataclasses from TOML values by the types of their fields, with a one-line message for each mistake.

Pydantic could do this, but importing it would slow the start of `tellers link` by a quarter.
"""

import difflib
import re
from dataclasses import MISSING, fields, is_dataclass
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from linkers.debate import one_line

NOT_A_KEY = {"is_key": False}  # the metadata of a field that no file may set

_TOML_TYPES = {str: "text in quotes", bool: "true or false", int: "a year", list: "a list in [ ]", dict: "a table"}


class Like(NamedTuple):
    """Annotates a text that, unless it is empty, must match a pattern."""

    pattern: str
    example: str


def read_table(kind: Any, values: dict[str, Any], place: str = "") -> Any:
    """An instance of the dataclass `kind`. A mistake raises a ValueError like "parties, entry 2: page is missing"."""
    keys = {key.name: key for key in fields(kind) if key.metadata != NOT_A_KEY}
    given = {}
    for name, value in values.items():
        if name not in keys:
            close = difflib.get_close_matches(name, keys, n=1)
            hint = f"did you mean {close[0]}?" if close else f"choose from: {', '.join(keys)}"
            raise ValueError(f"{place}{one_line(name)} is not a key here; {hint}")
        given[name] = _read_value(keys[name].type, value, place + name)
    for name, key in keys.items():
        if key.default is key.default_factory is MISSING and not given.get(name):
            raise ValueError(f"{place}{name} is missing")
    try:
        return kind(**given)
    except ValueError as error:  # from the class's own checks
        raise ValueError(f"{place}{error}") from None


def _read_value(kind: Any, value: Any, place: str) -> Any:
    if get_origin(kind) is Annotated:
        kind, like = get_args(kind)
        text = _read_value(kind, value, place)
        if text and not re.fullmatch(like.pattern, text):
            raise ValueError(f"{place} is {text!r}, but must be like {like.example}")
        return text
    expected: Any = list if get_origin(kind) else dict if is_dataclass(kind) else kind
    if type(value) is not expected:
        raise ValueError(f"{place} must be {_TOML_TYPES[expected]}")
    if expected is list:
        items = _read_list(get_args(kind)[0], value, place)
        return frozenset(map(str.lower, items)) if get_origin(kind) is frozenset else tuple(items)
    if expected is dict:
        return read_table(kind, value, f"{place}.")
    return one_line(value) if expected is str else value


def _read_list(kind: Any, items: list[Any], place: str) -> list[Any]:
    if is_dataclass(kind):
        if not all(isinstance(item, dict) for item in items):
            raise ValueError(f"{place} must hold only tables in {{ }}")
        return [read_table(kind, item, f"{place}, entry {number}: ") for number, item in enumerate(items, 1)]
    if not all(isinstance(item, str) and any(map(str.isalnum, item)) for item in items):
        raise ValueError(f"{place} must hold only words in quotes")
    return list(map(one_line, items))
