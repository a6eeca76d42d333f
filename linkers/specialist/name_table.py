"""A table of names and URIs, as spreadsheets and people save it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.identity import canonical
from linkers.links import Entity, EntityType
from linkers.specialist.dictionary import Entry

MAX_MEGABYTES = 50
LONGEST_NAME = 200  # characters

_SEPARATORS = "\t;,|"
_LINES_ABOVE_HEADER = 20
_SYNONYMS = {"url": "uri", "sameas": "same_as", "alias": "aliases"}
_URI = re.compile(r"[a-z][\w+.-]*:\S.*|Q[1-9]\d*", re.IGNORECASE)
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0", ""), False)


def read_name_table(path: Path) -> list[Entry[Entity]]:
    """All names, or a BadFile for the first row that cannot be read for certain."""
    lines = io.StringIO(_text(path), newline="").readlines()
    skip, separator, columns = _layout(lines, path)
    reader = csv.reader(lines[skip:], delimiter=separator, skipinitialspace=True)
    entries: list[Entry[Entity]] = []
    line = skip + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise ValueError(f"more cells than columns; put quotes around a value with {separator!r} in it")
            if any("\n" in cell and separator in cell for cell in cells):
                raise ValueError("a quote is not closed, and swallows the rows after it")
            if any(map(str.strip, cells)):
                entries += _entries(dict(zip(columns, map(one_line, cells), strict=False)))
            line = skip + reader.line_num + 1
    except (ValueError, csv.Error) as error:
        raise BadFile(path, str(error), line) from None
    if not entries:
        raise BadFile(path, "the table has no rows")
    return entries


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise BadFile(path, f"larger than the limit of {MAX_MEGABYTES} MB for a table of names")
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise BadFile(path, "the text is not UTF-8; save it as “CSV UTF-8”") from None


def _layout(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The number of lines before the first row, the separator and the columns. Two columns need no header."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER + 1)):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
            columns = [re.sub("[ -]", "_", one_line(cell).lower()) for cell in cells]
            columns = [_SYNONYMS.get(column, column) for column in columns]
            if "name" in columns and "uri" in columns:
                if twice := [column for column in columns if column and columns.count(column) > 1]:
                    raise BadFile(path, f"there are two columns {twice[0]!r}", number + 1)
                return number + 1, separator, columns
            if sorted(kinds := ["uri" if _URI.fullmatch(cell.strip()) else "name" for cell in cells]) == [
                "name",
                "uri",
            ]:
                return number, separator, kinds
    raise BadFile(path, "not a table with the columns name and uri")


def _entries(row: dict[str, str]) -> Iterator[Entry[Entity]]:
    for column in ("name", "uri"):
        if not row.get(column):
            raise ValueError(f"the {column} is empty")
    if not _URI.fullmatch(uri := canonical(row["uri"])):
        raise ValueError(f"{uri[:80]!r} is not a URI, such as https://example.org/1, urn:example:1 or Q42")
    exact = _YES_OR_NO.get(row.get("exact", "").lower())
    if exact is None:
        raise ValueError(f"exact is {row['exact']!r}, but must be yes or no")
    same_as = tuple(map(canonical, row.get("same_as", "").split()))
    entity = Entity(
        uri, row.get("label") or row["name"], _type(row.get("type", "")), same_as, row.get("description", "")
    )
    for name in filter(None, map(str.strip, [row["name"], *row.get("aliases", "").split("|")])):
        if len(name) > LONGEST_NAME:
            raise ValueError(f"a name is longer than the limit of {LONGEST_NAME} characters")
        # Without the column: a single word may well be a common one, which only its capitals tell apart.
        yield Entry(name, entity, exact if "exact" in row else name.isalpha() and not name.islower())


def _type(cell: str) -> EntityType:
    name = cell.lower().replace("organization", "organisation").replace("location", "place")
    return EntityType(name) if name in list(EntityType) else EntityType.OTHER
