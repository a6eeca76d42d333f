"""Any conversation as a CSV or JSON Lines table of speaker and text."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from linkers.debate import Debate, House, Role, Speaker, Speech, one_line, spoken_text
from linkers.errors import BadFile, as_bad_file
from linkers.readers.contents import FileContents
from linkers.readers.files.dates import day_comes_first, read_day, read_period
from linkers.readers.files.tables import CsvRow, TableLayout
from linkers.readers.files.text import decode, lines_of, parse_json
from linkers.readers.languages import parliament_code, require_language
from linkers.readers.offices import in_office, is_chair
from linkers.readers.proceedings.scenes import as_debate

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
_OF_SPEAKER = ("uri", "role", "party", "portfolio")
_TABLE = TableLayout(("speaker", "text"), (*_OF_SPEAKER, *_CARRIED_DOWN), _SYNONYMS)
_JSON_KEY = re.compile(r'"(\w+)"\s*:')


def is_table(head: str) -> bool:
    """Whether a file that starts like this has a speaker and a text in its rows."""
    return _is_json(head) or _TABLE.header(head) is not None


def read(path: Path, head: str) -> FileContents:
    content = decode(path.read_bytes(), path)
    header = None if _is_json(head) else _TABLE.header(head)
    rows = list(_TABLE.rows(content, header, path) if header else _json_rows(content, path))
    day_first = day_comes_first(row.get("date", "").strip() for _, row in rows)
    conversations: defaultdict[Debate, list[Speech]] = defaultdict(list)
    above = dict.fromkeys(_CARRIED_DOWN, "")
    for line, row in rows:
        stated = {column: cell for column in _CARRIED_DOWN if (cell := one_line(row.get(column, "")))}
        if above["debate"] and stated.get("debate", above["debate"]) != above["debate"]:
            above = dict.fromkeys(_CARRIED_DOWN, "")  # another debate must state its own date
        above |= stated
        with as_bad_file(path, line):
            heading = _heading(above, day_first)
        if text := spoken_text(row.get("text", "").splitlines()):
            speaker = _speaker(*(row.get(column, "") for column in ("speaker", *_OF_SPEAKER)))
            conversations[heading].append(Speech("", above["scene"], speaker, text))
    return FileContents([as_debate(heading, turns, path) for heading, turns in conversations.items()])


def _is_json(head: str) -> bool:
    first = head.lstrip().partition("\n")[0]
    columns = _TABLE.names(_JSON_KEY.findall(first))
    is_cut_off = "\n" not in head.strip() and not first.rstrip().endswith("}")  # the speaker may follow a long text
    return first.startswith("{") and "text" in columns and ("speaker" in columns or is_cut_off)


def _json_rows(content: str, path: Path) -> Iterator[tuple[int, CsvRow]]:
    for line, text in enumerate(lines_of(content), 1):
        if not text.strip():
            continue
        cells = _cells(parse_json(text.rstrip("\r\n"), path, line))
        if line == 1 and not cells.keys() >= {"speaker", "text"}:  # other JSON that has these keys further down
            return
        if "text" not in cells:
            raise BadFile(path, "each line must be an object with a text", line)
        with as_bad_file(path, line):
            row = {name: _text(name, cells.get(name)) for name in (*_TABLE.required, *_TABLE.optional)}
        yield line, _TABLE.emptied(row, has_party_na=True)  # JSON has null for what is missing


def _cells(record: object) -> dict[str, object]:
    """Flattens a JSON object to columns. A speaker may be a nested object, as in Tellers' own JSON Lines."""
    cells: dict[str, object] = {}
    for name, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            cells |= {f"{name}_{field}": part for field, part in value.items()}
        else:
            cells[name] = value
    return dict(zip(_TABLE.names(cells), cells.values(), strict=True))


def _text(name: str, value: object) -> str:
    """A JSON value as text. A list holds paragraphs."""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list | bool) for part in parts):
        raise ValueError(f"the {name} is not text")
    return "\n".join(str(part) for part in parts if part is not None)


def _heading(cells: dict[str, str], day_first: bool | None) -> Debate:
    if (house := cells["house"].lower()) not in set(House):
        raise ValueError(f"{cells['house'][:80]!r} is not a house; write lower or upper")
    language = require_language(cells["language"])
    if not (parliament := parliament_code(cells["parliament"])) and cells["parliament"]:
        raise ValueError(f"{cells['parliament'][:80]!r} is not the code of a parliament's country, such as NL or GB")
    date = _day(cells["date"], day_first, language) if cells["date"] else None
    return Debate(cells["debate"], (), cells["title"], date, House(house), language, parliament)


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
