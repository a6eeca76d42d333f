"""The TSV of Linköping's information extraction lab: one mention a row, in a sentence of space-separated tokens."""

import re
import unicodedata
from itertools import islice
from pathlib import Path

from benchmark.formats.records import BadRecord
from linkers.errors import BadFile
from linkers.identity import canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech
from linkers.parsing.text import decode

COLUMNS = ("sentence_id", "sentence", "beg", "end", "label")
NIL = "--NME--"
HEADER_WITHIN = 20  # lines

_TOKEN = re.compile(r"[^ ]+")
_BOUNDS = re.compile(r"([0-9]{1,9})(?:\.0)? ([0-9]{1,9})(?:\.0)?")
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def is_lab(text: str) -> bool:
    """Whether a file that starts with this text is the lab's."""
    return any(map(_places, _LINE_END.split(text, HEADER_WITHIN)[:HEADER_WITHIN]))


def read_lab(path: str | Path) -> list[LinkedSpeech]:
    """The file may be compressed."""
    from benchmark.formats.reading import read_links  # which imports this module

    return read_links(path, gold=True)


def parse_lab(content: bytes, file: str) -> list[LinkedSpeech]:
    """A sentence is a speech. Its document, the id up to the last hyphen, is its debate and its scene."""
    lines = enumerate(_LINE_END.split(decode(content, file)), 1)
    places = next(filter(None, (_places(line) for _, line in islice(lines, HEADER_WITHIN))), None)
    if not places:
        raise BadFile(file, f"expected a header with the columns {', '.join(COLUMNS)}, separated by tabs")
    sentences: dict[str, tuple[str, dict[Link, None]]] = {}
    for number, line in lines:
        if not line.strip():
            continue
        try:
            id, sentence, first, last, label = _cells(line, places)
            text, links = sentences.setdefault(id, (sentence, {}))
            if text != sentence:
                raise BadRecord(f"the sentence {id!r} has another text on an earlier line")
            if first or last or label:
                links[Link(*_span(text, first, last), _entity(label))] = None
        except BadRecord as error:
            raise BadFile(file, str(error), number) from None
    return [_speech(id, text, list(links)) for id, (text, links) in sentences.items()]


def _places(header: str) -> list[int]:
    names = [name.strip('"\ufeff ').lower() for name in header.split("\t")]
    return [names.index(column) for column in COLUMNS] if set(COLUMNS) <= set(names) else []


def _cells(line: str, places: list[int]) -> list[str]:
    cells = unicodedata.normalize("NFC", line).split("\t")
    if len(cells) <= max(places) or not cells[places[0]].strip():
        raise BadRecord(f"expected a {', '.join(COLUMNS)}, separated by tabs")
    return [_unquoted(cells[place].strip()) for place in places]


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes a cell that holds quotation marks. A sentence's own opening mark is a token apart."""
    quoted = None if cell.startswith('" ') else _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _span(text: str, first: str, last: str) -> tuple[int, int]:
    tokens = [token.span() for token in _TOKEN.finditer(text)]
    bounds = _BOUNDS.fullmatch(f"{first} {last}")
    if not (bounds and int(bounds[1]) < int(bounds[2]) <= len(tokens)):
        found = f"{first[:20]!r} and {last[:20]!r}"
        raise BadRecord(f"expected beg and end within the sentence's {len(tokens)} tokens, found {found}")
    return tokens[int(bounds[1])][0], tokens[int(bounds[2]) - 1][1]


def _entity(label: str) -> Entity | None:
    if not label:
        raise BadRecord(f"expected a page's title or {NIL} as the label, found nothing")
    if label.upper() == NIL:
        return None
    uri = canonical(label) if "://" in label else wikipedia_uri("en", label)
    page = wikipedia_page(uri)
    return Entity(uri, page[1] if page else "")


def _speech(id: str, text: str, links: list[Link]) -> LinkedSpeech:
    document = id.rpartition("-")[0] or id
    ordered = sorted(links, key=lambda link: (link.start, link.end))
    return LinkedSpeech(id, text, tuple(ordered), debate=document, scene=document)
