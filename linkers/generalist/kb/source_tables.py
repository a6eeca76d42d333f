"""Reads the tables that a knowledge base is built from, each recognised by its header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.generalist.context_model import PLACEHOLDER, context_words
from linkers.generalist.kb.facts import AnchorContext, AnchorCount, Fact, PageFacts, Redirect
from linkers.generalist.words import page_title, straighten
from linkers.identity import WIKIDATA, canonical, wikipedia_page
from linkers.links import EntityType
from linkers.readers.files.cells import keyword, read_count, read_number
from linkers.readers.files.compression import first_bytes, unpacked
from linkers.readers.files.fillers import is_filler, is_missing, is_no_title
from linkers.readers.files.tables import Header, TableLayout, unquoted
from linkers.readers.files.text import HEAD_BYTES, as_head, decode, lines_of, unfenced

MAX_LINE = 100_000  # characters
READ_WHOLE = 50_000_000  # bytes; a larger table comes from a program, and is read line by line as UTF-8

_COLUMN_SYNONYMS = {"entity": ("page",)}
_REQUIRED = ("mention", "redirect", "entity")  # a row in which one of these is empty is left out
_EMPTY: dict[str, Callable[[str], bool]] = {
    "entity": is_no_title,
    "wikidata": is_filler,
    "type": is_filler,
    "description": is_missing,
    "redirect": is_missing,
}
_TYPES = {type.value: type for type in EntityType} | {
    "organization": EntityType.ORGANISATION,
    "location": EntityType.PLACE,
}
_PLACEHOLDER = re.compile(rf"(?<!\w){PLACEHOLDER}(?!\w)")


def read_table(path: Path, language: str, tell: Callable[[str], None]) -> Iterator[Fact]:
    text = _small_text(path)
    columns, (header_line, separator, header, _) = _header(path, text)
    required = [column for column in columns if column in _REQUIRED]
    skipped = []
    for number, line in islice(_lines(path, text), header_line, None):
        try:
            cells = _cells(line, separator)
            # A row may leave off its empty cells, but a short one with an open quotation runs on in the next line.
            if any(cells[len(header) :]) or (len(cells) < len(header) and line.count('"') % 2):
                raise ValueError(f"the row has {len(cells)} cells, and the header {len(header)}")
            row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
            row.update((column, "") for column, is_empty in _EMPTY.items() if column in row and is_empty(row[column]))
            if all(row[column] for column in required):
                yield _FACT_OF_ROW[columns](row, language)
            elif any(cells):
                skipped.append(number)
        except ValueError as error:
            raise BadFile(path, f"{error}.", number) from None
    if skipped:
        lacking = " or ".join(required)
        tell(f"{path}: rows left out for an empty {lacking}: {len(skipped):,}, the first on line {skipped[0]}.")


def _small_text(path: Path) -> str | None:
    with unpacked(path) as (content, _):
        whole = content.read(READ_WHOLE)
    return unfenced(decode(whole, path)) if len(whole) < READ_WHOLE else None


def _lines(path: Path, text: str | None) -> Iterator[tuple[int, str]]:
    try:
        with unpacked(path) as (content, _), io.TextIOWrapper(content, encoding="utf-8-sig") as file:
            lines = iter(partial(file.readline, MAX_LINE + 1), "") if text is None else lines_of(text)
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE:
                    raise BadFile(path, f"the line has more than {MAX_LINE:,} characters.", number)
                yield number, line
    except UnicodeDecodeError:
        raise BadFile(path, "not UTF-8 text. Save it as UTF-8, plain or as .gz, .bz2 or .xz.") from None


def _header(path: Path, text: str | None) -> tuple[tuple[str, ...], Header]:
    head = as_head(first_bytes(path)) if text is None else text[:HEAD_BYTES]
    for columns in _FACT_OF_ROW:
        table = TableLayout(columns, synonyms=_COLUMN_SYNONYMS)
        if header := table.header(head):
            table.check(header, path)
            if "page" in header.names:  # beside "entity": either could hold the titles
                raise BadFile(path, "the header has two columns for the entity.", header.line)
            return columns, header
    known = "; ".join(map(", ".join, _FACT_OF_ROW))
    raise BadFile(path, f"no Wikipedia dump in UTF-8, and no header with the columns of a known table ({known}).")


def _cells(line: str, separator: str) -> list[str]:
    if separator != "\t":
        try:
            return [one_line(cell) for cell in next(csv.reader([line], delimiter=separator, strict=True))]
        except csv.Error as error:
            raise ValueError(f"a quoted cell must end with its quotation mark, on the same line ({error})") from None
    cells = [one_line(cell) for cell in line.split("\t")]
    return [unquoted(cell).strip() for cell in cells] if '"' in line else cells


@lru_cache(maxsize=1 << 16)
def _title(cell: str, language: str) -> str:
    page_language, name = wikipedia_page(cell) or (language, cell.partition("#")[0])
    title = page_title(name, language)
    if page_language != language or not title or "://" in title:
        raise ValueError(f"{cell!r} is no title or address of a page in the {language!r} Wikipedia")
    return title


def _wikidata(row: dict[str, str]) -> str | None:
    if not (cell := row.get("wikidata")):
        return None
    if not (uri := canonical(cell)).startswith(WIKIDATA):
        raise ValueError(f"{cell!r} is not a Wikidata id such as Q55")
    return uri.removeprefix(WIKIDATA)


def _anchor(column: str, row: dict[str, str], language: str) -> AnchorCount:
    cell = row[column]
    number = read_count(cell) if column == "count" else read_number(cell)
    if number is None and column == "count":
        raise ValueError(f"the count {cell!r} is not a whole number in plain digits")
    if number is None or (column == "prob" and not 0 <= number <= 1):
        raise ValueError(f"the prob {cell!r} is not a number from 0 to 1")
    return AnchorCount(straighten(row["mention"]), _title(row["entity"], language), float(number), _wikidata(row))


def _context(row: dict[str, str], language: str) -> AnchorContext:
    if not (place := _PLACEHOLDER.search(row["context"])):
        raise ValueError(f"the context needs an {PLACEHOLDER} in the mention's place")
    words = " ".join(context_words(row["context"], *place.span()))
    return AnchorContext(straighten(row["mention"]), _title(row["entity"], language), words)


def _page(row: dict[str, str], language: str) -> PageFacts:
    if (type := _TYPES.get(keyword(row["type"]))) is None:
        raise ValueError(f"the type {row['type']!r} is none of {', '.join(filter(None, EntityType))}")
    return PageFacts(_title(row["entity"], language), row["description"], type, _wikidata(row))


def _redirect(row: dict[str, str], language: str) -> Redirect:
    return Redirect(_title(row["redirect"], language), _title(row["entity"], language))


# By the columns that a table's header has: what makes a fact from a row and the language.
_FACT_OF_ROW: dict[tuple[str, ...], Callable[[dict[str, str], str], Fact]] = {
    ("mention", "entity", "context"): _context,
    ("mention", "entity", "count"): partial(_anchor, "count"),
    ("mention", "entity", "prob"): partial(_anchor, "prob"),
    ("entity", "description", "type"): _page,
    ("redirect", "entity"): _redirect,
}
