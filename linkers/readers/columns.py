"""Finds the columns of a conversation or a register that mean nothing to Tellers, and shows them to the user."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from linkers.debate import one_line
from linkers.readers.files.dates import is_date
from linkers.readers.files.fillers import is_missing
from linkers.readers.files.tables import Header, TableLayout, column_key, first_rows, headers_of
from linkers.readers.files.text import HEAD_BYTES, lines_of
from linkers.readers.questions import IGNORE, MEANINGS, OpenQuestion, TablePreview

ROWS_SHOWN = 5
MOST_COLUMNS = 100  # that are shown or named
_CELLS_JUDGED = 50  # of an unused column
_LONGEST_SHOWN = 120  # characters of a cell
_ABOUT_A_LIFE = ("birth", "born", "death", "died", "dob", "geboorte", "geboren", "overl", "geburt", "naissance")


def any_header(text: str) -> Header | None:
    """The likeliest header of an unknown table: the first of its fullest rows."""
    rows = [row for row in first_rows(text) if sum(map(bool, row.names)) > 1]
    # In a text, commas may outnumber the separators; only the true separator gives most rows one width.
    widths = [(row.separator, len(row.names)) for row in rows]
    return max(
        rows,
        key=lambda row: (widths.count((row.separator, len(row.names))), sum(map(bool, row.names))),
        default=None,
    )


def ask_columns(path: Path, doubt: str, text: str, header: Header, layouts: Sequence[TableLayout]) -> OpenQuestion:
    """The question which column is which, with the table's first rows, and what the layouts make of its headers."""
    headers = _typed_headers(text, header)[:MOST_COLUMNS]
    meanings = [""] * len(headers)
    for layout in layouts:
        for place, name in enumerate(layout.names(headers)):
            name = "name" if name == "speaker" else name
            if name in MEANINGS and not meanings[place] and (name == IGNORE or name not in meanings):
                meanings[place] = name
    rows = [
        [one_line(cell)[:_LONGEST_SHOWN] for cell in [*row, *[""] * len(headers)][: len(headers)]]
        for row in islice(_rows(text, header), ROWS_SHOWN)
    ]
    return OpenQuestion(path, doubt, table=TablePreview(headers=headers, meanings=meanings, rows=rows))


def unused_columns(text: str, header: Header, layout: TableLayout) -> dict[str, list[str]]:
    """The first filled cells of each column that is neither read nor set aside by the user, by its header."""
    known = (*layout.required, *layout.optional, IGNORE)
    headers = _typed_headers(text, header)
    unused: dict[int, list[str]] = {at: [] for at, name in enumerate(header.names[: len(headers)]) if name not in known}
    for row in _rows(text, header) if unused else ():
        for place, cells in unused.items():
            if len(cells) < _CELLS_JUDGED and place < len(row) and row[place].strip() and not is_missing(row[place]):
                cells.append(row[place].strip()[:_LONGEST_SHOWN])
        if all(len(cells) == _CELLS_JUDGED for cells in unused.values()):
            break
    return {headers[place]: cells for place, cells in unused.items() if cells}


def cells_in(text: str, header: Header, column: str) -> set[str]:
    """The different filled cells of a column, if the table has it."""
    if column not in header.names:
        return set()
    place = header.names.index(column)
    return {row[place].strip() for row in _rows(text, header) if place < len(row) and not is_missing(row[place])} - {""}


def typed_header(text: str, header: Header, column: str) -> str:
    """What the file itself calls a column. Empty if it has none."""
    return dict(zip(header.names, _typed_headers(text, header), strict=False)).get(column, "")


def with_dates(columns: Mapping[str, list[str]]) -> list[str]:
    """The headers of the columns that hold mostly dates, other than those of birth and death."""
    return [
        header
        for header, cells in columns.items()
        if 2 * sum(map(is_date, cells)) > len(cells) and not any(word in column_key(header) for word in _ABOUT_A_LIFE)
    ]


def listed(headers: Sequence[str]) -> str:
    more = f" and {len(headers) - 8} more" if len(headers) > 8 else ""
    return ", ".join(repr(header[:40]) for header in headers[:8]) + more


def note_on(unused: Mapping[str, object]) -> str:
    return f"columns that were not used: {listed(list(unused))}" if unused else ""


def _typed_headers(text: str, header: Header) -> list[str]:
    line = next(islice(lines_of(text[:HEAD_BYTES]), header.line - 1, None), "")
    return headers_of(next(csv.reader([line], delimiter=header.separator, skipinitialspace=True), []))


def _rows(text: str, header: Header) -> Iterator[list[str]]:
    """The rows as far as they can be read. What is wrong with them is reported once their columns are known."""
    reader = csv.reader(islice(lines_of(text), header.line, None), delimiter=header.separator, skipinitialspace=True)
    with suppress(csv.Error):
        yield from filter(any, reader)
