"""Any conversation as a CSV or JSON Lines table of speaker and text."""

import csv
import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import orjson

from linkers.dates import day_comes_first, read_day, read_period
from linkers.debate import House, Role, Speaker, one_line, spoken_text
from linkers.errors import BadFile
from linkers.proceedings.contents import Contents
from linkers.proceedings.conversations import Heading, Turn, as_debate, read_lines
from linkers.proceedings.languages import language_code
from linkers.proceedings.offices import in_office, is_chair

Row = tuple[int, dict[str, str]]  # with its line

_SYNONYMS = {
    "speaker": ("speaker_name", "speakername", "name", "spreker"),
    "text": ("speech", "utterance", "transcript", "content", "tekst"),
    "date": ("datum",),
    "title": ("titel", "topic", "agenda"),
    "debate": ("debate_id", "conversation", "conversation_id", "meeting", "interview"),
    "party": ("speaker_party", "partij"),
    "role": ("speaker_role",),
    "uri": ("speaker_uri",),
    "portfolio": ("speaker_portfolio",),
    "language": ("lang",),
}
_CARRIED_DOWN = ("debate", "title", "date", "house", "language", "parliament", "scene")
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LONGEST_CELL = 10_000_000
_JSON_KEY = re.compile(r'"(\w+)"\s*:')


def is_table(head: str) -> bool:
    """Whether a file that starts like this has a speaker and a text in its rows."""
    return _is_json(head) or _header(head) is not None


def read(path: Path, head: str) -> Contents:
    header = None if _is_json(head) else _header(head)
    rows = list(_csv_rows(path, *header) if header else _json_rows(path))
    day_first = day_comes_first(row.get("date", "").strip() for _, row in rows)
    conversations: defaultdict[Heading, list[Turn]] = defaultdict(list)
    above = dict.fromkeys(_CARRIED_DOWN, "")
    for line, row in rows:
        stated = {column: cell for column in _CARRIED_DOWN if (cell := one_line(row.get(column, "")))}
        if above["debate"] and stated.get("debate", above["debate"]) != above["debate"]:
            above = dict.fromkeys(_CARRIED_DOWN, "")  # another debate must state its own date
        above |= stated
        try:
            heading = _heading(above, day_first)
        except ValueError as error:
            raise BadFile(path, str(error), line) from None
        if text := spoken_text(row.get("text", "").splitlines()):
            speaker = _speaker(*(row.get(column, "") for column in ("speaker", "uri", "role", "party", "portfolio")))
            conversations[heading].append(Turn(speaker, text, above["scene"]))
    return Contents([as_debate(heading, turns, path) for heading, turns in conversations.items()])


def _columns(names: Iterable[str]) -> list[str]:
    """The names under which this module knows them. A synonym counts only where the proper name is absent."""
    columns = [re.sub(r"[\s.-]+", "_", name.strip().lower()) for name in names]
    for proper, synonyms in _SYNONYMS.items():
        if proper not in columns and (synonym := next((each for each in synonyms if each in columns), None)):
            columns[columns.index(synonym)] = proper
    return columns


def _is_json(head: str) -> bool:
    first = head.lstrip().partition("\n")[0]
    columns = _columns(_JSON_KEY.findall(first))
    is_cut_off = "\n" not in head.strip() and not first.rstrip().endswith("}")  # the speaker may follow a long text
    return first.startswith("{") and "text" in columns and ("speaker" in columns or is_cut_off)


def _header(head: str) -> tuple[int, str, list[str]] | None:
    """Its line, its separator and its columns."""
    for number, line in enumerate(re.split(r"\r\n?|\n", head)[: _LINES_ABOVE_HEADER + 1], 1):
        for separator in _SEPARATORS:
            columns = _columns(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if "speaker" in columns and "text" in columns:
                return number, separator, columns
    return None


def _csv_rows(path: Path, header: int, separator: str, columns: list[str]) -> Iterator[Row]:
    for column in ("speaker", "text", *_CARRIED_DOWN):
        if columns.count(column) > 1:
            raise BadFile(path, f"there are two columns {column!r}", header)
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(islice(read_lines(path), header, None), delimiter=separator, skipinitialspace=True, strict=True)
    line = header + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(columns) :])):
                raise BadFile(path, f"more cells than columns; put quotes around a text with {separator!r} in it", line)
            yield line, dict(zip(columns, cells, strict=False))
            line = header + reader.line_num + 1
    except csv.Error:
        raise BadFile(path, "a quote is not closed, or one inside a quoted text is not doubled", line) from None


def _json_rows(path: Path) -> Iterator[Row]:
    for line, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        try:
            row = _cells(orjson.loads(text))
        except orjson.JSONDecodeError as error:
            raise BadFile(path, f"damaged JSON at column {error.colno}: {error.msg}", line) from None
        if line == 1 and not row.keys() >= {"speaker", "text"}:  # other JSON that has these keys further down
            return
        if "text" not in row:
            raise BadFile(path, "each line must be an object with a text", line)
        if any("\0" in cell for cell in row.values()):
            raise BadFile(path, "binary data in the text", line)
        yield line, row


def _cells(record: object) -> dict[str, str]:
    """A speaker may be an object, as in Tellers' own JSON Lines, and a text a list of paragraphs."""
    cells: dict[str, str] = {}
    for name, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            cells |= {f"{name}_{field}": str(part or "") for field, part in value.items()}
        else:
            cells[name] = "\n".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
    return dict(zip(_columns(cells), cells.values(), strict=True))


def _heading(cells: dict[str, str], day_first: bool | None) -> Heading:
    house, language = cells["house"].lower(), language_code(cells["language"])
    if house not in set(House):
        raise ValueError(f"{cells['house']!r} is not a house; write lower or upper")
    if cells["language"] and not language:
        raise ValueError(f"{cells['language']!r} is not a language code, such as nl or en")
    date = _day(cells["date"], day_first, language) if cells["date"] else None
    return Heading(cells["debate"], cells["title"], date, House(house), language, cells["parliament"].upper())


@lru_cache(maxsize=1 << 8)
def _day(text: str, day_first: bool | None, language: str) -> datetime.date:
    if day := read_day(text, language):
        return day
    first, last = read_period(text, day_first)
    if first != last:
        raise ValueError(f"{text!r} is not one day; write YYYY-MM-DD")
    return first


@lru_cache(maxsize=1 << 10)
def _speaker(*cells: str) -> Speaker:
    name, uri, role, party, portfolio = map(one_line, cells)
    speaker = in_office(Speaker(name, uri, party=party), role)
    with suppress(ValueError):
        speaker = Speaker(name, uri, Role(role.lower()), party)
    if not role and is_chair(name):
        speaker = replace(speaker, role=Role.CHAIR)
    return replace(speaker, portfolio=portfolio or speaker.portfolio)
