"""Links as CSV, one a row, for a spreadsheet and back. A speech's text stands on the first of its rows."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from benchmark.formats.jsonl import link_from, speech_from
from benchmark.formats.records import MAX_OFFSET, BadRecord, Record, decode
from benchmark.formats.tables import csv_bytes, unguarded
from linkers.dates import day_comes_first, read_period
from linkers.errors import BadFile
from linkers.links import Entity, Link, LinkedSpeech

_OF_LINK = ("start", "end", "phrase", "uri", "verdict", "label", "type", "same_as", "alternatives", "system", "score")
_OF_SPEECH = ("debate", "scene", "department", "date", "house", "language", "speaker", "party", "text")
_SYNONYMS = {"id": "speech", "speech_id": "speech", "mention": "phrase", "sameas": "same_as"}
_REQUIRED = {"speech", "start", "end", "uri"}
_LINES_ABOVE_HEADER = 20

Row = defaultdict[str, str]


class Header(NamedTuple):
    line: int
    separator: str
    columns: list[str]
    is_spaced: bool  # a space follows each separator, and is no part of the next cell


def write_table(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    rows: list[Sequence[object]] = [("speech", *_OF_LINK, *_OF_SPEECH)]
    for speech in speeches:
        about = (speech.debate, speech.scene, speech.department, speech.date, speech.house, speech.language)
        cells = [_link_cells(link, speech.text) for link in speech.links] or [[""] * len(_OF_LINK)]
        for number, of_link in enumerate(cells):
            text = "" if number else speech.text
            rows.append((speech.id, *of_link, *about, speech.speaker.name, speech.speaker.party, text))
    out.write(csv_bytes(rows))


def find_header(text: str) -> Header | None:
    """The row that names the columns speech, start, end and uri."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text, maxsplit=_LINES_ABOVE_HEADER)[:-1] or [text], 1):
        for separator in ",;\t|":
            names = (re.sub(r"[ -]", "_", name.strip(' "').lower()) for name in line.split(separator))
            columns = [_SYNONYMS.get(name, name) for name in names]
            if set(columns) >= _REQUIRED:
                return Header(number, separator, columns, f"{separator} " in line)
    return None


def parse_table(content: bytes, file: str) -> list[LinkedSpeech]:
    """Rows may come in any order. A file without the texts is scored by its offsets."""
    rows_by_speech: dict[str, dict[int, Row]] = defaultdict(dict)
    for line, row in _rows(decode(content, file), file):
        rows_by_speech[row["speech"].strip()][line] = row
    day_first = day_comes_first(row["date"].strip() for rows in rows_by_speech.values() for row in rows.values())
    return [_speech(id, rows, day_first, file) for id, rows in rows_by_speech.items()]


def _link_cells(link: Link, text: str) -> list[object]:
    entity = link.entity or Entity("")
    lists = (entity.same_as, [alternative.uri for alternative in link.alternatives])
    same_as, alternatives = (" ".join(uri.replace(" ", "%20") for uri in uris) for uris in lists)
    place = [link.start, link.end, text[link.start : link.end]]
    return [*place, entity.uri, link.verdict, entity.label, entity.type, same_as, alternatives, link.system, link.score]


def _rows(text: str, file: str) -> Iterator[tuple[int, Row]]:
    if not (header := find_header(text)):
        raise BadFile(file, "expected a header with the columns speech, start, end and uri")
    if twice := [name for name in ("speech", *_OF_LINK, *_OF_SPEECH) if header.columns.count(name) > 1]:
        raise BadFile(file, f"there are two columns {twice[0]!r}", header.line)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_OFFSET))
    lines = io.StringIO(text, newline="").readlines()[header.line :]
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=header.is_spaced, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(header.columns) :])):
                cause = f"more cells than columns; put quotes around a value with {header.separator!r} in it"
                raise BadFile(file, cause, line)
            if any(map(str.strip, cells)):
                yield line, defaultdict(str, zip(header.columns, map(unguarded, cells), strict=False))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(file, f"a quote is misplaced or not closed ({error})", line) from None


def _speech(id: str, rows: dict[int, Row], day_first: bool | None, file: str) -> LinkedSpeech:
    line = next(iter(rows))
    about = {key: next((row[key] for row in rows.values() if row[key]), "") for key in _OF_SPEECH}
    text = about.pop("text") or None
    record: Record = {key: value.strip() for key, value in about.items()}
    links = []
    try:
        if not id:
            raise BadRecord("the column speech is empty")
        record["date"] = record["date"] and read_period(record["date"], day_first)[0].isoformat()
        record["speaker"] = {"name": record["speaker"], "party": record["party"]}
        speech = speech_from(record | {"id": id, "text": text})
        for line, row in rows.items():  # noqa: B007 (the message names it)
            if row["text"] not in ("", text):
                raise BadRecord(f"the speech {id!r} has another text on an earlier row")
            if any(row[key].strip() for key in ("start", "end", "uri")):
                links.append(link_from(_link_record(row), text))
    except (BadRecord, ValueError) as error:
        raise BadFile(file, str(error), line) from None
    return replace(speech, links=tuple(sorted(links, key=lambda link: (link.start, link.end))))


def _link_record(row: Row) -> Record:
    record: Record = {key: row[key].strip() for key in ("uri", "verdict", "label", "type", "system")}
    if record["uri"].upper() in ("", "NIL"):
        record["uri"] = None
    record |= {key: row[key].split() for key in ("same_as", "alternatives")}
    return record | {key: _number(row, key) for key in ("start", "end", "score")} | {"text": row["phrase"]}


def _number(row: Row, column: str) -> float | None:
    cell = row[column].strip()
    if not cell:
        return None
    # In an offset, "1,000" and "1.000" could be one or a thousand.
    pattern = r"-?\d*[.,]?\d+(?:[eE][+-]?\d+)?" if column == "score" else r"\d+(?:[.,]00?)?"
    if not re.fullmatch(pattern, cell) or not math.isfinite(number := float(cell.replace(",", "."))):
        raise BadRecord(f"expected a number in the column {column}, found {cell[:80]!r}")
    return number
