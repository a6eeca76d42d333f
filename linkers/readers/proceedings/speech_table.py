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
from linkers.readers.columns import ask_columns, listed, note_on, typed_header, unused_columns, with_dates
from linkers.readers.contents import FileContents
from linkers.readers.files.cells import keyword, plain
from linkers.readers.files.dates import UnclearOrder, date_in_cell, day_comes_first, note_on_day_numbers, read_one_day
from linkers.readers.files.json_records import first_record, json_records
from linkers.readers.files.tables import CsvRow, TableLayout
from linkers.readers.files.text import decode, parse_json, unfenced
from linkers.readers.languages import parliament_code, require_language
from linkers.readers.offices import in_office, is_chair
from linkers.readers.proceedings.scenes import as_debate
from linkers.readers.questions import DebateDefaults, OpenQuestion
from linkers.readers.speaker_labels import from_labels

_SYNONYMS = {
    "speaker": ("speaker_name", "speakername", "name", "spreker", "naam", "redner", "sprecher", "orateur", "orador"),
    "text": ("speech", "utterance", "transcript", "content", "tekst", "speech_text", "texte", "texto", "rede"),
    "date": ("datum", "meeting_date", "sitting_date", "vergaderdatum", "fecha"),
    "title": ("titel", "topic", "agenda", "agenda_item", "agendapunt", "onderwerp", "titre"),
    "debate": ("debate_id", "conversation", "conversation_id", "meeting", "interview"),
    "party": ("speaker_party", "partij", "fractie", "partei", "fraktion", "parti", "partido"),
    "role": ("speaker_role", "functie", "rol", "rolle", "funktion", "fonction"),
    "uri": ("speaker_uri",),
    "portfolio": ("speaker_portfolio", "portefeuille"),
    "language": ("lang", "taal", "sprache", "langue", "idioma"),
}
_CARRIED_DOWN = ("debate", "title", "date", "house", "language", "parliament", "scene")
_OF_SPEAKER = ("uri", "role", "party", "portfolio")
TABLE = TableLayout(("speaker", "text"), (*_OF_SPEAKER, *_CARRIED_DOWN), _SYNONYMS)
_AGENDA = re.compile(r"agenda|\bitem\b|tagesordnung|\btop\b|ordre du jour|orden del d", re.I)
_JSON_KEY = re.compile(r'"(\w+)"\s*:')


def is_table(head: str, given: DebateDefaults) -> bool:
    """Whether a file that starts like this has a speaker and a text in its rows."""
    return _is_json(head) or TABLE.choosing(given.columns).header(head) is not None


def read(path: Path, head: str, given: DebateDefaults) -> FileContents:
    content, table = unfenced(decode(path.read_bytes(), path)), TABLE.choosing(given.columns)
    header = None if _is_json(head) else table.header(head)
    rows = list(table.rows(content, header, path) if header else _json_rows(content, path))
    unused = unused_columns(content, header, table) if header else {}
    if header and "date" not in header.names and (dated := with_dates(unused)):
        raise ask_columns(path, f"it is unclear what the dates in {listed(dated)} are", content, header, [table])
    day_first = day_comes_first((row["date"].strip() for _, row in rows), given.day_first)
    turns: list[tuple[Debate, str, Speaker, str]] = []
    above = dict.fromkeys(_CARRIED_DOWN, "")
    # The items of an agenda share their meeting's date. Under any other header, a new title may be of another day.
    is_agenda = header and _AGENDA.search(typed_header(content, header, "title"))
    for line, row in rows:
        stated = {column: cell for column in _CARRIED_DOWN if (cell := one_line(row[column]))}
        if above["debate"] and stated.get("debate", above["debate"]) != above["debate"]:
            above = dict.fromkeys(_CARRIED_DOWN, "")  # another debate must state its own date
        elif not (above["debate"] or is_agenda) and above["title"] not in ("", stated.get("title", above["title"])):
            above["date"] = ""
        above |= stated
        with as_bad_file(path, line):
            try:
                heading = _heading(above, day_first, given.language)
            except UnclearOrder as unclear:
                has_language = bool(above["language"] or given.language)
                raise OpenQuestion(
                    path, unclear.doubt, line, unclear_date=unclear.text, has_language=has_language
                ) from None
        if text := spoken_text(row["text"].splitlines()):
            speaker = _speaker(*(row[column] for column in ("speaker", *_OF_SPEAKER)))
            turns.append((heading, above["scene"], speaker, text))
    speakers = from_labels({speaker for _, _, speaker, _ in turns})
    conversations: defaultdict[Debate, list[Speech]] = defaultdict(list)
    for heading, scene, speaker, text in turns:
        conversations[heading].append(Speech("", scene, speakers[speaker], text))
    undated = [heading.title or heading.id for heading in conversations if not heading.date]
    return FileContents(
        [as_debate(heading, speeches, path) for heading, speeches in conversations.items()],
        note="; ".join(filter(None, (note_on(unused), note_on_day_numbers(row["date"].strip() for _, row in rows)))),
        date_hint=f"fill in the date of {listed(undated)}" if 0 < len(undated) < len(conversations) else "",
    )


def _is_json(head: str) -> bool:
    if record := first_record(head.encode().splitlines(True)):
        return _cells(record).keys() >= {"speaker", "text"}
    first = head.lstrip().partition("\n")[0]
    columns = TABLE.names(_JSON_KEY.findall(first))
    is_cut_off = "\n" not in head.strip() and not first.rstrip().endswith("}")  # the speaker may follow a long text
    return first.startswith("{") and "text" in columns and ("speaker" in columns or is_cut_off)


def _json_rows(content: str, path: Path) -> Iterator[tuple[int, CsvRow]]:
    for position, (line, record) in enumerate(json_records(content.encode().splitlines(True), path)):
        cells = _cells(parse_json(record.decode(), path, line))
        if position == 0 and not cells.keys() >= {"speaker", "text"}:  # other JSON that has these keys further down
            return
        if "text" not in cells:
            raise BadFile(path, "each line must be an object with a text", line)
        with as_bad_file(path, line):
            row = {name: _text(name, cells.get(name)) for name in (*TABLE.required, *TABLE.optional)}
        yield line, TABLE.emptied(row, has_party_na=True)  # JSON has null for what is missing


def _cells(record: object) -> dict[str, object]:
    """Flattens a JSON object to columns. A speaker may be a nested object, as in Tellers' own JSON Lines."""
    cells: dict[str, object] = {}
    for name, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, dict):
            cells |= {f"{name}_{field}": part for field, part in value.items()}
        else:
            cells[name] = value
    return dict(zip(TABLE.names(cells), cells.values(), strict=True))


def _text(name: str, value: object) -> str:
    """A JSON value as text. A list holds paragraphs."""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list | bool) for part in parts):
        raise ValueError(f"the {name} is not text")
    return "\n".join(str(part) for part in parts if part is not None)


def _heading(cells: dict[str, str], day_first: bool | None, usual_language: str) -> Debate:
    if (house := keyword(cells["house"])) not in set(House):
        raise ValueError(f"{cells['house'][:80]!r} is not a house; write lower or upper")
    language = require_language(cells["language"])
    if not (parliament := parliament_code(cells["parliament"])) and cells["parliament"]:
        raise ValueError(f"{cells['parliament'][:80]!r} is not the code of a parliament's country, such as NL or GB")
    date = _day(cells["date"], day_first, language or usual_language) if cells["date"] else None
    return Debate(cells["debate"], (), cells["title"], date, House(house), language, parliament)


@lru_cache(maxsize=1 << 8)
def _day(text: str, day_first: bool | None, language: str) -> datetime.date:
    return read_one_day(date_in_cell(text), day_first, language)


@lru_cache(maxsize=1 << 10)
def _speaker(*cells: str) -> Speaker:
    name, uri, role, party, portfolio = map(one_line, cells)
    speaker = in_office(Speaker(name, uri, party=party), plain(role))
    with suppress(ValueError):
        speaker = Speaker(name, uri, Role(keyword(role)), party)
    if not role and is_chair(name):
        speaker = replace(speaker, role=Role.CHAIR)
    return replace(speaker, portfolio=portfolio or speaker.portfolio)
