"""The register CSV, one term a row, as spreadsheets and people save it."""

import csv
import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO, TypeVar

from linkers.dates import day_comes_first, read_period
from linkers.debate import House, Role, one_line
from linkers.errors import BadFile
from linkers.register.term import Term

COLUMNS = ("uri", "name", "surname", "role", "house", "party", "portfolio", "constituency", "start", "end", "same_as")
_SEPARATORS = ",;\t|"
_FORMULA_SIGNS = "=+-@ "  # no name starts with these, and a spreadsheet would run the cell
_LINES_ABOVE_HEADER = 20
_HEAD_BYTES = 1 << 14

Choice = TypeVar("Choice", bound=StrEnum)


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]


def find_header(path: Path) -> Header | None:
    """The row that names the columns `uri` and `name`, which is what makes a file a register."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
    for number, line in enumerate(re.split(r"\r\n?|\n", head)[: _LINES_ABOVE_HEADER + 1], 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            columns = [_words(cell).replace(" ", "_").replace("sameas", "same_as") for cell in cells]
            if "uri" in columns and "name" in columns:
                return Header(number, separator, columns)
    return None


def read_table(path: Path, header: Header) -> list[Term]:
    """All terms, or a BadFile for the first row that cannot be read for certain."""
    for column in COLUMNS:
        if header.columns.count(column) > 1:
            raise BadFile(path, f"there are two columns {column!r}", header.line)
    rows = dict(_rows(path, header))
    day_first = day_comes_first(row[side] for row in rows.values() for side in ("start", "end"))
    terms = []
    for line, row in rows.items():
        try:
            terms.append(_term(row, day_first, path.name))
        except ValueError as error:
            raise BadFile(path, str(error), line) from None
    return terms


def write_table(terms: Iterable[Term], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for term in terms:
        *cells, same_as = (getattr(term, column) for column in COLUMNS)
        writer.writerow([*(str(cell or "").lstrip(_FORMULA_SIGNS) for cell in cells), " ".join(same_as)])


def _rows(path: Path, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = islice(file, header.line, None)
            reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
            line = header.line + 1
            for raw_cells in reader:
                cells = [one_line(cell) for cell in raw_cells]
                if any(cells[len(header.columns) :]):
                    cause = f"more cells than columns; put quotes around a value with {header.separator!r} in it"
                    raise BadFile(path, cause, line)
                if any("\0" in cell for cell in cells):
                    raise BadFile(path, "binary data in the text", line)
                if any(cell.count("\n") > 1 and header.separator in cell for cell in raw_cells):
                    raise BadFile(path, "a quote is not closed, and swallows the rows after it", line)
                if any(cells):
                    yield line, dict.fromkeys(COLUMNS, "") | dict(zip(header.columns, cells, strict=False))
                line = header.line + reader.line_num + 1
    except UnicodeDecodeError:
        raise BadFile(path, "the text is not UTF-8; save it as “CSV UTF-8”") from None
    except csv.Error as error:
        raise BadFile(path, f"a quote is not closed ({error})", line) from None


def _term(row: dict[str, str], day_first: bool | None, source: str) -> Term:
    for column in ("uri", "name"):
        if not row[column]:
            raise ValueError(f"the {column} is empty")
    start = read_period(row["start"], day_first)[0] if row["start"] else None
    end = read_period(row["end"], day_first)[1] if row["end"] else None
    return Term(
        uri=row["uri"],
        name=row["name"],
        surname=row["surname"],
        role=_choose(Role, row["role"]),
        house=_choose(House, row["house"]),
        party=row["party"],
        portfolio=row["portfolio"],
        constituency=row["constituency"],
        start=start,
        end=end,
        same_as=tuple(row["same_as"].split()),
        source=source,
    )


def _choose(choices: type[Choice], cell: str) -> Choice:
    try:
        return choices(_words(cell))
    except ValueError:
        names = ", ".join(choice for choice in choices if choice)
        raise ValueError(f"{cell!r} is not a {choices.__name__.lower()}; choose from: {names}") from None


def _words(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").replace("-", " ").split())
