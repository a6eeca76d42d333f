"""The TSV of Linköping's information extraction lab: one mention a row, in a sentence of space-separated tokens."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from benchmark.formats.records import in_text_order
from linkers.errors import BadFile
from linkers.identity import canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech
from linkers.readers.files.cells import read_offset
from linkers.readers.files.fillers import is_no_title
from linkers.readers.files.tables import Header, TableLayout, is_total, unquoted
from linkers.readers.files.text import decode, lines_of
from linkers.wording import counted

COLUMNS = ("sentence_id", "sentence", "beg", "end", "label")
NIL = "--NME--"

_TOKEN = re.compile(r"[^ ]+")
_TABLE = TableLayout(COLUMNS)
_EXPECTED = f"expected a {', '.join(COLUMNS)}, separated by tabs"


def is_lab(text: str) -> bool:
    """Whether a file that starts with this text has the lab's header."""
    return _TABLE.header(text) is not None


def parse_lab(content: bytes, file: str) -> list[LinkedSpeech]:
    """Each sentence becomes a speech. Its id up to the last hyphen names its document, used as debate and scene."""
    header = _TABLE.header(table := decode(content, file))
    if not header:
        raise BadFile(file, f"expected a header with the columns {', '.join(COLUMNS)}")
    sentences: dict[str, tuple[str, dict[Link, None]]] = {}
    for number, cells in _rows(unicodedata.normalize("NFC", table), header, file):
        try:
            id, sentence, first, last, label = cells
            if not id:
                raise ValueError(_EXPECTED)
            text, links = sentences.setdefault(id, (sentence, {}))
            if text != sentence:
                raise ValueError(f"the sentence {id[:80]!r} has another text on an earlier line")
            if first or last or label:
                links[Link(*_span(text, first, last), _entity(label))] = None
        except ValueError as error:
            raise BadFile(file, str(error), number) from None
    return [
        LinkedSpeech(id, text, in_text_order(links), debate=(document := id.rpartition("-")[0] or id), scene=document)
        for id, (text, links) in sentences.items()
    ]


def _rows(table: str, header: Header, file: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of `COLUMNS`. With tabs between them, a quotation mark is a token and never spans lines."""
    if header.separator != "\t":
        yield from ((line, [row[name].strip() for name in COLUMNS]) for line, row in _TABLE.rows(table, header, file))
        return
    _TABLE.check(header, file)
    columns = [header.names.index(column) for column in COLUMNS]
    lines = islice(enumerate(lines_of(table), 1), header.line, None)
    rows = [(number, line.split("\t")) for number, line in lines if line.strip()]
    for number, cells in rows[:-1] if rows and is_total(rows[-1][1]) else rows:
        if len(cells) <= max(columns) or any(map(str.strip, cells[len(header.names) :])):
            raise BadFile(file, _EXPECTED, number)
        yield number, [_unquoted(cells[column].strip()) for column in columns]


def _unquoted(cell: str) -> str:
    """Undo a spreadsheet's quoting. A quotation mark followed by a space is the sentence's own first token."""
    return cell if cell.startswith('" ') else unquoted(cell)


def _span(text: str, first: str, last: str) -> tuple[int, int]:
    tokens = [token.span() for token in _TOKEN.finditer(text)]
    start, end = read_offset(first), read_offset(last)
    if start is None or end is None or not start < end <= len(tokens):
        found = f"{first[:20]!r} and {last[:20]!r}"
        raise ValueError(f"expected beg and end within the sentence's {counted(len(tokens), 'token')}, found {found}")
    return tokens[start][0], tokens[end - 1][1]


def _entity(label: str) -> Entity | None:
    if not label:
        raise ValueError(f"expected a page's title or {NIL} as the label, found nothing")
    if is_no_title(label):
        return None
    uri = canonical(label) if "://" in label else wikipedia_uri("en", label)
    page = wikipedia_page(uri)
    return Entity(uri, page[1] if page else "")
