"""Joins the words of several profiles, for a parliament whose sittings change language."""

from collections.abc import Callable
from typing import Any

Table = dict[str, Any]

_WORD_SECTIONS = ("addresses", "words", "first_names", "inflection", "references")


def with_language(own: Table, other: Table) -> Table:
    """A profile's keys with another's words added. Its parties and its switches stay its own."""
    joined = _joined(own, {key: other[key] for key in _WORD_SECTIONS if key in other})
    joined["offices"] = _joined_entries(own.get("offices", []), other.get("offices", []), _is_same_office)
    joined["departments"] = _joined_entries(
        own.get("departments", []),
        [each | {"names": _names(each)} for each in other.get("departments", [])],
        lambda one, another: not set(_names(one)).isdisjoint(_names(another)),
    )
    return joined


def _joined(own: Table, other: Table) -> Table:
    joined = other | own
    for key in own.keys() & other.keys():
        if isinstance(own[key], dict):
            joined[key] = _joined(own[key], other[key])
        elif isinstance(own[key], list):
            joined[key] = own[key] + [each for each in other[key] if each not in own[key]]
        elif isinstance(own[key], str) and key != "name":
            joined[key] = f"{own[key]} {other[key]}"
    return joined


def _joined_entries(own: list[Table], others: list[Table], is_same: Callable[[Table, Table], bool]) -> list[Table]:
    """One entry for an office or department that both languages have, so that either name finds its holder."""
    entries = list(own)
    for other in others:
        at = next((at for at, entry in enumerate(own) if is_same(entry, other)), None)
        if at is None:
            entries.append(other)
        else:
            entries[at] = _joined(entries[at], other)
    return entries


def _is_same_office(one: Table, other: Table) -> bool:
    """Whether both are first of all for the same role, and neither or both have a single holder."""
    first_role = one.get("roles", [])[:1]
    is_alike = first_role == other.get("roles", [])[:1] and one.get("sole", False) == other.get("sole", False)
    return bool(first_role) and is_alike and not (one.get("includes") or other.get("includes"))


def _names(department: Table) -> list[str]:
    return [department["name"], *department.get("names", [])]
