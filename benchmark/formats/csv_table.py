"""Links as CSV, one a row, to edit in a spreadsheet. A speech's text is on the first of its rows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from benchmark.formats.edited_text import REPAIRED, QuotedSpan, counted_phrase, counted_texts, is_edited
from benchmark.formats.jsonl import link_from, speech_from
from benchmark.formats.records import JsonRecord, in_text_order
from benchmark.formats.spreadsheet import csv_bytes, unguarded
from linkers.errors import BadFile
from linkers.links import Entity, Link, LinkedSpeech
from linkers.readers.files.cells import read_number, read_offset
from linkers.readers.files.dates import date_in_cell, day_comes_first, read_period
from linkers.readers.files.fillers import identifiers_in, is_filler, is_missing
from linkers.readers.files.tables import CsvRow, TableLayout
from linkers.readers.files.text import decode
from linkers.readers.misplaced import Misplacements, placed_links

_ENTITY_COLUMNS = ("uri", "verdict", "label", "type", "same_as", "alternatives")
_LINK_COLUMNS = ("start", "end", "phrase", *_ENTITY_COLUMNS, "system", "score")
_SPEECH_COLUMNS = ("debate", "scene", "department", "date", "house", "language", "speaker", "party", "text")
_LEARNED = "learned_from_text"  # the last column, written only if some link has this mark
_NAME_COLUMNS = ("name_start", "name_end")  # before it, and likewise only if some link has a name inside it
_REQUIRED = ("speech", "start", "end", "uri")
_SYNONYMS = {"speech": ("speech_id", "id"), "phrase": ("mention",), "same_as": ("sameas",)}
_OPTIONAL = tuple(
    name for name in (*_LINK_COLUMNS, *_SPEECH_COLUMNS, *_NAME_COLUMNS, _LEARNED) if name not in _REQUIRED
)
TABLE = TableLayout(_REQUIRED, _OPTIONAL, _SYNONYMS, is_verbatim=True)


def write_table(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    has_learned = any(link.learned for speech in speeches for link in speech.links)
    has_names = any(link.name_span for speech in speeches for link in speech.links)
    extra = [*_NAME_COLUMNS * has_names, *[_LEARNED] * has_learned]
    rows: list[Sequence[object]] = [("speech", *_LINK_COLUMNS, *_SPEECH_COLUMNS, *extra)]
    for speech in speeches:
        about = (speech.debate, speech.scene, speech.department, speech.date, speech.house, speech.language)
        cells = [_link_cells(link, speech.text) for link in speech.links] or [[""] * len(_LINK_COLUMNS)]
        for number, link_cells in enumerate(cells):
            text = "" if number else speech.text
            link = speech.links[number] if speech.links else None
            mark = [*((link and link.name_span) or ("", "")) * has_names, *[link.learned if link else ""] * has_learned]
            rows.append((speech.id, *link_cells, *about, speech.speaker.name, speech.speaker.party, text, *mark))
    out.write(csv_bytes(rows))


def parse_table(content: bytes, file: str, misplaced: Misplacements, tell: Callable[[str], None]) -> list[LinkedSpeech]:
    """Rows may come in any order. A file without the texts is scored by its offsets."""
    if not (header := TABLE.header(text := decode(content, file))):
        raise BadFile(file, "expected a header with the columns speech, start, end and uri")
    rows_by_speech: dict[str, dict[int, CsvRow]] = defaultdict(dict)
    for line, cells in TABLE.rows(text, header, file):
        row = {column: unguarded(cell) for column, cell in cells.items()}
        row.update((column, "") for column in ("start", "end", "text") if is_missing(cells[column]))
        rows_by_speech[row["speech"].strip()][line] = row
    day_first = day_comes_first(row["date"].strip() for rows in rows_by_speech.values() for row in rows.values())
    if repaired := _repair_texts(rows_by_speech):
        tell(f"{file}: {REPAIRED}: {repaired:,}")
    return [_speech(id, rows, day_first, file, misplaced) for id, rows in rows_by_speech.items()]


def _repair_texts(rows_by_speech: dict[str, dict[int, CsvRow]]) -> int:
    """Puts each text back as it was when its offsets were counted, and returns how many that changes."""
    edited = {
        id: (text, _spans(rows.values()))
        for id, rows in rows_by_speech.items()
        if is_edited(text := next((row["text"] for row in rows.values() if row["text"]), ""))
    }
    repaired = {id: text for id, text in counted_texts(edited).items() if text != edited[id][0]}
    for id, text in repaired.items():
        for row in rows_by_speech[id].values():
            row["text"] = text if row["text"] == edited[id][0] else row["text"]
    return len(repaired)


def _spans(rows: Iterable[CsvRow]) -> list[QuotedSpan]:
    bounds = ((read_offset(row["start"]), read_offset(row["end"]), row["phrase"]) for row in rows)
    return [
        QuotedSpan(start, end, "" if is_missing(phrase) and len(phrase) != end - start else phrase)
        for start, end, phrase in bounds
        if start is not None and end is not None
    ]


def _link_cells(link: Link, text: str) -> list[object]:
    entity = link.entity or Entity("")
    lists = (entity.same_as, [alternative.uri for alternative in link.alternatives])
    same_as, alternatives = (" ".join(uri.replace(" ", "%20") for uri in uris) for uris in lists)
    span = [link.start, link.end, text[link.start : link.end]]
    return [*span, entity.uri, link.verdict, entity.label, entity.type, same_as, alternatives, link.system, link.score]


def _speech(
    id: str, rows: dict[int, CsvRow], day_first: bool | None, file: str, misplaced: Misplacements
) -> LinkedSpeech:
    line = next(iter(rows))
    about = {key: next((row[key] for row in rows.values() if row[key]), "") for key in _SPEECH_COLUMNS}
    text = about.pop("text") or None
    record: JsonRecord = {key: value.strip() for key, value in about.items()}
    links, earlier = list[Link](), len(misplaced.found)
    try:
        if not id:
            raise ValueError("the column speech is empty")
        record["date"] = record["date"] and read_period(date_in_cell(record["date"]), day_first)[0].isoformat()
        record["speaker"] = {"name": record["speaker"], "party": record["party"]}
        speech = speech_from(record | {"id": id, "text": text})
        for line, row in rows.items():
            if row["text"] not in ("", text):
                raise ValueError(f"the speech {id[:80]!r} has another text on an earlier row")
            if row["start"].strip() or row["end"].strip() or not is_filler(row["uri"]):
                misplaced.line = line
                links += placed_links([_link_record(row, text)], lambda link: link_from(link, text), misplaced)
    except ValueError as error:
        raise BadFile(file, str(error), line) from None
    return replace(speech, links=in_text_order(links), misplaced=len(misplaced.found) - earlier)


def _link_record(row: CsvRow, text: str | None) -> JsonRecord:
    record: JsonRecord = {key: row[key].strip() for key in ("uri", "verdict", "label", "type", "system", _LEARNED)}
    if is_filler(record["uri"]):
        record["uri"] = None
    record |= {key: list(identifiers_in(row[key])) for key in ("same_as", "alternatives")}
    record |= {key: _number(row, key) for key in ("start", "end", "score")}
    if name := [int(at) for key in _NAME_COLUMNS if not is_missing(row[key]) and (at := _number(row, key)) is not None]:
        record["name_span"] = name
    return record | {"text": counted_phrase(spans[0], text) if (spans := _spans([row])) else ""}


def _number(row: CsvRow, column: str) -> float | None:
    cell = row[column].strip()
    if not cell:
        return None
    if (number := read_number(cell) if column == "score" else read_offset(cell)) is None:
        advice = "" if column == "score" else "; write an offset in plain digits"
        raise ValueError(f"expected a number in the column {column}, found {cell[:80]!r}{advice}")
    return number
