"""A table of names and URIs, as spreadsheets and people save it."""

import re
from collections.abc import Iterator
from pathlib import Path

from linkers.debate import one_line
from linkers.errors import BadFile, as_bad_file
from linkers.identity import canonical
from linkers.links import Entity, EntityType, entity_type
from linkers.readers.files.cells import keyword
from linkers.readers.files.fillers import identifiers_in, is_filler, shared_fillers
from linkers.readers.files.tables import Header, TableLayout, first_rows
from linkers.readers.files.text import decode, unfenced
from linkers.specialist.name_search import NameEntry

MAX_MEGABYTES = 50
LONGEST_NAME = 200  # characters

_TABLE = TableLayout(
    ("name", "uri"),
    ("aliases", "label", "type", "description", "same_as", "exact"),
    {"uri": ("url",), "same_as": ("sameas",), "aliases": ("alias",)},
)
_URI = re.compile(r"[a-z][\w+.-]*:\S.*|Q[1-9]\d*", re.IGNORECASE)
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


def read_name_table(path: Path) -> list[NameEntry[Entity]]:
    """All names, or a BadFile for the first row that cannot be read for certain."""
    text = _text(path)
    if not (header := _TABLE.header(text) or _implied_header(text)):
        raise BadFile(path, "not a table with the columns name and uri")
    entries: list[NameEntry[Entity]] = []
    rows = list(_TABLE.rows(text, header, path))
    fillers = shared_fillers((row["uri"].strip(), identifiers_in(row["same_as"])) for _, row in rows)
    for line, row in rows:
        with as_bad_file(path, line):
            entries += _entries({column: one_line(row[column]) for column in header.names if column in row}, fillers)
    if not entries:
        raise BadFile(path, "the table has no rows")
    return entries


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_MEGABYTES} MB for a table of names")
        return unfenced(decode(path.read_bytes(), path))
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None


def _implied_header(text: str) -> Header | None:
    """A header for a table that has none, but has just one column of names and one of URIs."""
    for row in first_rows(text):
        if "uri" in _TABLE.names(row.names):  # it has a header, in which the names are missing
            break
        kinds = ["uri" if _URI.fullmatch(cell.strip()) else "name" for cell in row.names]
        if sorted(kinds) == ["name", "uri"]:
            return row._replace(line=row.line - 1, names=kinds)
    return None


def _entries(row: dict[str, str], fillers: set[str]) -> Iterator[NameEntry[Entity]]:
    for column in ("name", "uri"):
        if not row.get(column):
            raise ValueError(f"the {column} is empty")
    if not _URI.fullmatch(uri := canonical(row["uri"])) or is_filler(uri):
        raise ValueError(f"{uri[:80]!r} is not a URI, such as https://example.org/1, urn:example:1 or Q42")
    exact = _YES_OR_NO.get(keyword(row.get("exact", "")))
    if exact is None:
        raise ValueError(f"exact is {row['exact']!r}, but must be yes or no")
    same_as = tuple(canonical(other) for other in identifiers_in(row.get("same_as", "")) if other not in fillers)
    type = (entity_type(row["type"]) or EntityType.OTHER) if row.get("type") else EntityType.UNKNOWN
    entity = Entity(uri, row.get("label") or row["name"], type, same_as, row.get("description", ""))
    for name in filter(None, map(str.strip, [row["name"], *row.get("aliases", "").split("|")])):
        if len(name) > LONGEST_NAME:
            raise ValueError(f"a name is longer than the limit of {LONGEST_NAME} characters")
        # Without the column: a single word may well be a common one, which only its capitals tell apart.
        yield NameEntry(name, entity, exact if "exact" in row else name.isalpha() and not name.islower())
