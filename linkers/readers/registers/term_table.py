"""The register CSV, one term a row, as spreadsheets and people save it."""

import csv
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, TextIO

from linkers.debate import House, Role, one_line
from linkers.errors import as_bad_file
from linkers.readers.files.dates import FIRST_DAY, LAST_DAY, day_comes_first, read_period
from linkers.readers.files.fillers import identifiers_in, is_filler, shared_fillers
from linkers.readers.files.tables import CsvRow, Header, TableLayout
from linkers.readers.files.text import decode
from linkers.register.term import Term

COLUMNS = ("uri", "name", "surname", "role", "house", "party", "portfolio", "constituency", "start", "end", "same_as")
_SYNONYMS = {
    "same_as": ("sameas",),
    "start": ("start_date", "startdate", "date_start", "from", "date_from", "valid_from", "begin", "since"),
    "end": ("end_date", "enddate", "date_end", "to", "date_to", "valid_to", "until"),
}
TABLE = TableLayout(COLUMNS[:2], COLUMNS[2:], _SYNONYMS)

_FORMULA_SIGNS = "=+-@ "  # no name starts with these, and a spreadsheet would run the cell


def read_table(path: Path, header: Header) -> list[Term]:
    """All terms, or a BadFile for the first row that cannot be read for certain."""
    typed = TABLE.rows(decode(path.read_bytes(), path), header, path)
    rows = {line: {column: one_line(cell) for column, cell in row.items()} for line, row in typed}
    day_first = day_comes_first(row[side] for row in rows.values() for side in ("start", "end"))
    fillers = shared_fillers((row["uri"], identifiers_in(row["same_as"])) for row in rows.values())
    terms = []
    for line, row in rows.items():
        with as_bad_file(path, line):
            terms.append(_term(row, day_first, fillers, path.name))
    return terms


def write_table(terms: Iterable[Term], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for term in terms:
        *cells, same_as = (getattr(term, column) for column in COLUMNS)
        writer.writerow([*(str(cell or "").lstrip(_FORMULA_SIGNS) for cell in cells), " ".join(same_as)])


def _term(row: CsvRow, day_first: bool | None, fillers: set[str], source: str) -> Term:
    for column in ("uri", "name"):
        if not row[column]:
            raise ValueError(f"the {column} is empty")
    if is_filler(row["uri"]):
        raise ValueError(f"the uri is empty: {row['uri'][:80]!r} is no identifier")
    fields: dict[str, Any] = row | {
        "start": read_period(row["start"], day_first)[FIRST_DAY] if row["start"] else None,
        "end": read_period(row["end"], day_first)[LAST_DAY] if row["end"] else None,
        "role": _choose(Role, row["role"]),
        "house": _choose(House, row["house"]),
        "same_as": tuple(uri for uri in identifiers_in(row["same_as"]) if uri not in fillers),
    }
    return Term(**fields, source=source)


def _choose(choices: type[StrEnum], cell: str) -> StrEnum:
    try:
        return choices(" ".join(cell.lower().replace("_", " ").replace("-", " ").split()))
    except ValueError:
        names = ", ".join(choice for choice in choices if choice)
        raise ValueError(f"{cell[:80]!r} is not a {choices.__name__.lower()}; choose from: {names}") from None
