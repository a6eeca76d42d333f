"""The TSV of Linköping's information extraction lab: one mention a row, in a sentence of space-separated tokens."""

import re
import unicodedata
from itertools import islice

from benchmark.formats.records import in_text_order
from linkers.errors import BadFile
from linkers.identity import canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech
from linkers.readers.files.fillers import is_no_title
from linkers.readers.files.tables import TableLayout, unquoted
from linkers.readers.files.text import decode, lines_of

COLUMNS = ("sentence_id", "sentence", "beg", "end", "label")
NIL = "--NME--"

_TOKEN = re.compile(r"[^ ]+")
_BOUNDS = re.compile(r"([0-9]{1,9})(?:\.0)? ([0-9]{1,9})(?:\.0)?")
_TABLE = TableLayout(COLUMNS)


def is_lab(text: str) -> bool:
    """Whether a file that starts with this text has the lab's header."""
    return _TABLE.header(text) is not None


def parse_lab(content: bytes, file: str) -> list[LinkedSpeech]:
    """Each sentence becomes a speech. Its id up to the last hyphen names its document, used as debate and scene."""
    header = _TABLE.header(table := decode(content, file))
    if not header or header.separator != "\t":
        raise BadFile(file, f"expected a header with the columns {', '.join(COLUMNS)}, separated by tabs")
    _TABLE.check(header, file)
    columns = [header.names.index(column) for column in COLUMNS]
    sentences: dict[str, tuple[str, dict[Link, None]]] = {}
    for number, line in islice(enumerate(lines_of(table), 1), header.line, None):
        if not line.strip():
            continue
        try:
            id, sentence, first, last, label = _cells(line, columns)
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


def _cells(line: str, columns: list[int]) -> list[str]:
    cells = unicodedata.normalize("NFC", line).split("\t")
    if len(cells) <= max(columns) or not cells[columns[0]].strip():
        raise ValueError(f"expected a {', '.join(COLUMNS)}, separated by tabs")
    return [_unquoted(cells[column].strip()) for column in columns]


def _unquoted(cell: str) -> str:
    """Undo a spreadsheet's quoting. A quotation mark followed by a space is the sentence's own first token."""
    return cell if cell.startswith('" ') else unquoted(cell)


def _span(text: str, first: str, last: str) -> tuple[int, int]:
    tokens = [token.span() for token in _TOKEN.finditer(text)]
    bounds = _BOUNDS.fullmatch(f"{first} {last}")
    if not (bounds and int(bounds[1]) < int(bounds[2]) <= len(tokens)):
        found = f"{first[:20]!r} and {last[:20]!r}"
        raise ValueError(f"expected beg and end within the sentence's {len(tokens)} tokens, found {found}")
    return tokens[int(bounds[1])][0], tokens[int(bounds[2]) - 1][1]


def _entity(label: str) -> Entity | None:
    if not label:
        raise ValueError(f"expected a page's title or {NIL} as the label, found nothing")
    if is_no_title(label):
        return None
    uri = canonical(label) if "://" in label else wikipedia_uri("en", label)
    page = wikipedia_page(uri)
    return Entity(uri, page[1] if page else "")
