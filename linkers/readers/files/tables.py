"""CSV as people and spreadsheets save it: any usual separator, a title above the header, empty rows, a total below."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.readers.files.cells import plain
from linkers.readers.files.fillers import is_missing
from linkers.readers.files.text import HEAD_BYTES, lines_of, unfenced

LINES_ABOVE_HEADER = 20
LONGEST_CELL = 10_000_000  # characters
CUT_OFF = "the last row seems cut off; if it is whole, end it with a line break"

_SEPARATORS = ",;\t|"
_TOTAL = re.compile(r"(?:grand |eind)?(?:totaa?l|sum|summe|gesamt)s?:?(?: [-\d.,]+)*", re.I)
_LITERAL = ("text", "phrase", "parliament")  # columns in which "NA" can be a real value: it is Namibia's code
_RULE = re.compile(r"[\s:]*-[\s:-]*")  # all cells of the line under the header of a Markdown table
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

CsvRow = dict[str, str]


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]
    is_spaced: bool  # a space follows each separator, and is no part of the next cell


@dataclass(frozen=True)
class TableLayout:
    """One kind of table, known by its required columns. Other columns than its own are ignored."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    is_verbatim: bool = False  # any cell may start with a space or span lines; otherwise only "text" may span lines
    chosen: Mapping[str, str] = field(default_factory=dict)  # the names that the user gave to headers

    def choosing(self, columns: Mapping[str, str]) -> "TableLayout":
        """This layout, with the user's own word on which header is which column."""
        proper = {synonym: name for name, synonyms in self.synonyms.items() for synonym in synonyms}
        own = (*self.required, *self.optional)
        names = {
            column_key(header): name if name in own else proper.get(name, name) for header, name in columns.items()
        }
        return replace(self, chosen=names)

    def names(self, cells: Iterable[str]) -> list[str]:
        """The columns' proper names. A synonym counts only where the proper name is absent."""
        names = list(map(column_key, headers_of(cells) if self.chosen else cells))
        taken = {self.chosen[name] for name in names if name in self.chosen}
        names = [self.chosen.get(name, "" if name in taken else name) for name in names]
        for proper, synonyms in self.synonyms.items():
            if proper not in names and (synonym := next((each for each in synonyms if each in names), None)):
                names[names.index(synonym)] = proper
        return names

    def header(self, text: str) -> Header | None:
        """Finds this table's header in the start of a file. None if the file is no such table."""
        for row in first_rows(text):
            if set(names := self.names(row.names)).issuperset(self.required):
                return row._replace(names=names)
        return None

    def check(self, header: Header, file: str | Path) -> None:
        for name in (*self.required, *self.optional):
            if header.names.count(name) > 1:
                raise BadFile(file, f"there are two columns {name!r}", header.line)

    def rows(self, text: str, header: Header, file: str | Path) -> Iterator[tuple[int, CsvRow]]:
        """Each row with its line, and with a cell for each of the table's own columns."""
        self.check(header, file)
        text = unfenced(text)
        width, separator = len(header.names), header.separator
        empty = dict.fromkeys((*self.required, *self.optional), "")
        places = {name: place for place, name in enumerate(header.names) if name in empty}
        skips_spaces = header.is_spaced or not self.is_verbatim
        is_literal = not self.is_verbatim and _is_a_row_a_line(text, header)
        records = _literal_records(text, header) if is_literal else _records(text, header, skips_spaces, file)
        widths: set[int] = set()
        has_party_na = (
            "party" in places and not is_literal and _has_party_called_na(text, header, skips_spaces, places, file)
        )
        for (line, cells), (next_line, _) in pairwise(chain(records, [(0, [])])):
            if not next_line and is_total(cells):
                return
            if not next_line and len(cells) < width and is_cut_off(text, cells, widths):
                raise BadFile(file, CUT_OFF, line)
            if len(cells) == 1 < width:
                cause = f"no {separator!r} in this line; take out a note, or put quotes around a text of several lines"
                raise BadFile(file, cause, line)
            if any(map(str.strip, cells[width:])):
                cause = f"more cells than columns; put quotes around a value with {separator!r} in it"
                raise BadFile(file, cause, line)
            row = empty | {name: cells[place] for name, place in places.items() if place < len(cells)}
            if not self.is_verbatim and _swallows_a_row(row, cells, header):
                raise BadFile(file, "a quote is not closed, and swallows the row after it", line)
            widths.add(len(cells))
            yield line, self.emptied(row, has_party_na)

    def emptied(self, row: CsvRow, has_party_na: bool) -> CsvRow:
        """The row with marks for a missing value, such as "NA" or "None", cleared from its optional cells."""
        literal = (*_LITERAL, "party") if has_party_na and row["party"].strip() == "NA" else _LITERAL
        return row | {name: "" for name in self.optional if is_missing(row[name]) and name not in literal}


def column_key(header: str) -> str:
    """The same for all spellings of a header."""
    return re.sub(r"[\s._-]+", "_", one_line(plain(header)).lower())


def headers_of(cells: Iterable[str]) -> list[str]:
    """A header row as the user is shown it. A column whose header is empty or used already goes by its number."""
    headers: dict[str, str] = {}
    for number, cell in enumerate(cells, 1):
        header = one_line(cell) if cell.strip() and column_key(cell) not in headers else f"column {number}"
        headers[column_key(header) + str(number) * (column_key(header) in headers)] = header
    return list(headers.values())


def first_rows(text: str) -> Iterator[Header]:
    """Each of the first lines as a possible header, once for each separator that it contains."""
    for number, line in enumerate(islice(lines_of(text[:HEAD_BYTES]), LINES_ABOVE_HEADER + 1), 1):
        for separator in filter(line.__contains__, _SEPARATORS):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            yield Header(number, separator, cells, f"{separator} " in line)


def lone_headers(text: str) -> Iterator[Header]:
    """The first lines that have just one filled cell. Each may be the header of a table with one column."""
    head = text[:HEAD_BYTES]
    separator = next(filter(head.__contains__, _SEPARATORS), ",")  # so that a row with a second cell is refused
    for number, line in enumerate(islice(lines_of(head), LINES_ABOVE_HEADER + 1), 1):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if sum(bool(cell.strip()) for cell in cells) == 1:
            yield Header(number, separator, cells, False)


def is_total(cells: list[str]) -> bool:
    """Whether it is the row of sums that a spreadsheet has at its foot."""
    return bool(_TOTAL.fullmatch(" ".join(" ".join(cells).split())))


def is_cut_off(text: str, last_row: list[str], widths: set[int]) -> bool:
    """Whether the file breaks off in a row that has fewer cells than any above it."""
    return len(last_row) < min(widths, default=0) and not text.endswith(("\n", "\r"))


def unquoted(cell: str) -> str:
    """Strips the quotes around one cell. For TSV in which a stray quote would make `csv` swallow the next rows."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _is_a_row_a_line(text: str, header: Header) -> bool:
    """Whether it is TSV with stray quotes, in which each line has all its cells. No quote then spans lines."""
    if header.separator != "\t" or '"' not in text:
        return False
    has_stray = False
    for _, cells in _literal_records(text, header, str):
        if len(cells) != len(header.names):
            return False
        has_stray = has_stray or any(cell.startswith('"') and not _QUOTED.fullmatch(cell) for cell in cells)
    return has_stray


def _literal_records(
    text: str, header: Header, read: Callable[[str], str] = unquoted
) -> Iterator[tuple[int, list[str]]]:
    for number, line in islice(enumerate(lines_of(text), 1), header.line, None):
        if line.strip():
            yield number, [read(cell.strip()) for cell in line.split(header.separator)]


def _swallows_a_row(row: CsvRow, cells: list[str], header: Header) -> bool:
    """Whether a cell runs on into a row. A text has separators of its own, so there the row must resemble this one."""
    width = len(header.names)
    for name, cell in row.items():
        if "\n" not in cell or cell.count(header.separator) < width - 1:
            continue
        if name != "text":
            return True
        for parts in (line.split(header.separator) for line in cell.splitlines()[1:]):
            is_like = header.separator == "\t" or any(a and a == b for a, b in zip(parts, cells, strict=False))
            if len(parts) >= width and is_like:
                return True
    return False


def _has_party_called_na(
    text: str, header: Header, skips_spaces: bool, places: Mapping[str, int], file: str | Path
) -> bool:
    """Whether "NA" in the party column is a party, as in Latvia. The file must write empty cells in another way."""
    if "NA" not in text:
        return False
    edge = re.escape(header.separator) + r"\r\n"
    is_bare = re.search(rf"(?<![^{edge}]) ?NA(?![^{edge}])", text)
    if is_bare and next(islice(lines_of(text), header.line - 1, None)).startswith('"'):
        return False  # R puts quotes around all text, and none around a missing value
    others = [place for name, place in places.items() if name not in (*_LITERAL, "party", "name", "label")]
    has_empty = False
    for _, cells in _records(text, header, skips_spaces, file):
        if any(cells[place].strip() == "NA" for place in others if place < len(cells)):
            return False
        has_empty = has_empty or not all(map(str.strip, cells[: len(header.names)]))
    return has_empty or not is_bare


def _records(text: str, header: Header, skips_spaces: bool, file: str | Path) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(LONGEST_CELL)
    lines = islice(lines_of(text), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=skips_spaces, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not (line == header.line + 1 and _RULE.fullmatch("".join(cells))):
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise BadFile(file, f"a cell is longer than the limit of {LONGEST_CELL:,} characters", line) from None
        raise BadFile(file, "a quote is not closed, or one inside a quoted text is not doubled", line) from None
