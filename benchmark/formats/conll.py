"""Reads CoNLL with links, one token a line: in AIDA's form, in HIPE's, and as Tellers writes it."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from linkers.errors import BadFile
from linkers.identity import canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, EntityType, Link, LinkedSpeech, entity_type
from linkers.readers.files.dates import read_day
from linkers.readers.files.fillers import is_filler, is_no_title
from linkers.readers.files.tables import is_total, unquoted
from linkers.readers.files.text import decode, lines_of
from linkers.readers.languages import language_code
from linkers.wording import counted

NIL = "--NME--"
DOCUMENT_START = "-DOCSTART-"

_START = re.compile(r"[^\w\t\n]*DOCSTART\b[^\w\t\n(]*(?:\((.*)\))?", re.IGNORECASE)
_NOTE = re.compile(r"[^\W\d].*\s.*\w|\w.*\s.*[^\W\d]|^#NAME\?$")  # words; a token such as "1 000" has none
_HIPE_HEADER = re.compile(r"^(?=.*\t)(?=.*\bTOKEN\b).*\bNEL-LIT\b", re.IGNORECASE | re.MULTILINE)
_HIPE_COMMENT = re.compile(r'"?# *(?:\w+:)?(\w+) *=(.*)')
_MENTION_ROW = re.compile(r"^[^\t\n]+\t(?:B\t[^\t\n]+\t[^\t\n]|[^\t\n]+\tB-\w+\r?$)", re.MULTILINE)
# AIDA with other columns, such as the part of speech, between the token and its B. The mention repeats the token.
_WIDER_MENTION_ROW = re.compile(r"^([^\t\n]+)((?:\t[^\t\n]*){0,3}?)\tB\t\1[^\t\n]*\t[^\t\n]", re.MULTILINE)
_OTHER_SEPARATOR = re.compile(r".[ ,;](?:O|[BI]-\w+)$|.([,;])[BI]\1.")
_TAGGED_OUTSIDE = re.compile(r"^[^\t\n]+\t(?![BI]\t)[^\t\n]*\tO(?:\t|\r?$)", re.MULTILINE)  # not in AIDA
_TAG = re.compile(r"O|_|([BI])-(.+)")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_HIPE_TYPES = {"pers": EntityType.PERSON, "prod": EntityType.OTHER, "humanprod": EntityType.OTHER}


class _ConllToken(NamedTuple):
    text: str
    position: str = ""  # B or I, in a mention
    entity: Entity | None = None
    tag: str = ""
    has_space_after: bool = True


@dataclass
class _ConllDocument:
    line: int
    id: str = ""
    date: datetime.date | None = None
    language: str = ""
    tokens: list[_ConllToken] = field(default_factory=list)


def is_conll(text: str) -> bool:
    """Whether a file that starts with this text has one token a line."""
    return bool(_START.match(text) or _HIPE_HEADER.search(text) or _MENTION_ROW.search(text))


def parse_conll(content: bytes, file: str) -> list[LinkedSpeech]:
    """Each document is a speech. One without an id is numbered, from 0."""
    text = unicodedata.normalize("NFC", decode(content, file))
    is_tagged = bool(_TAGGED_OUTSIDE.search(text))
    lines = enumerate(_without_total(list(lines_of(text.rstrip("\r\n"))), is_tagged), 1)
    if _HIPE_HEADER.search(text):
        documents = _hipe_documents(lines, file)
    else:
        mention = _WIDER_MENTION_ROW.search(text)
        documents = _documents(lines, mention[2].count("\t") if mention else 0, is_tagged, file)
    speeches: dict[str, LinkedSpeech] = {}
    for number, document in enumerate(documents):
        if (id := document.id or str(number)) in speeches:
            raise BadFile(file, f"the document {id[:80]!r} is listed twice", document.line)
        speeches[id] = _speech(id, document)
    return list(speeches.values())


def _without_total(lines: list[str], is_tagged: bool) -> list[str]:
    """In AIDA's form a word alone on its line is a token, so there a "Total" must have cells, or stand apart."""
    has_total = len(lines) > 1 and is_total([lines[-1]]) and (is_tagged or "\t" in lines[-1] or not lines[-2].strip())
    return lines[:-1] if has_total else lines


def _documents(
    lines: Iterator[tuple[int, str]], other_columns: int, is_tagged: bool, file: str
) -> list[_ConllDocument]:
    documents, is_started = list[_ConllDocument](), False
    notes: list[int] = []
    previous: list[str] = []
    for number, line in lines:
        if start := _START.match(line if line.isascii() else line.translate(_FULL_WIDTH)):
            if not is_started and not any(token.position for each in documents for token in each.tokens):
                documents.clear()  # a title above the first document
                notes.clear()
            is_started = True
            documents.append(_ConllDocument(number, (start[1] or "").strip()))
        elif line.strip():
            documents = documents or [_ConllDocument(number)]
            token, *cells = _cells(line)
            row = [token, *cells[other_columns:]]
            if _has_split_cell(row, previous):
                raise BadFile(file, "a tab splits the mention or its page, here or a line above; take it out", number)
            documents[-1].tokens.append(_read(_token, previous := row, file, number))
            if not cells and (is_tagged or _NOTE.search(token[:200])):
                notes.append(number)
    if notes:
        flaw = "has no link and no tag, as other tokens have" if is_tagged else f"is no token and no {DOCUMENT_START}"
        raise BadFile(file, f"this line {flaw}; take out a note", notes[0])
    return documents


def _has_split_cell(row: list[str], previous: list[str]) -> bool:
    """Whether a row in AIDA's form has its page too far right, or the rest of its mention where the page belongs."""
    if is_long := len(row) > 4 and row[1] in ("B", "I"):
        is_placed = is_no_title(row[3]) or wikipedia_page(row[3]) or wikipedia_page(row[4])
        if not is_placed and (row[4] == NIL or any(map(wikipedia_page, row[5:]))):
            return True
    if len(row) < 4 or row[1] != "I" or len(previous) < 4:
        return False
    if is_long and row[0] not in row[2] and row[0] in row[3].split():
        return True
    return any(other[2].startswith(f"{one[2]} {one[3]}") for one, other in ((row, previous), (previous, row)))


def _hipe_documents(lines: Iterator[tuple[int, str]], file: str) -> list[_ConllDocument]:
    first, header = next((number, _cells(line.upper())) for number, line in lines if _HIPE_HEADER.match(line))
    if not {"TOKEN", "NEL-LIT"} <= set(header):
        raise BadFile(file, "expected a header with the columns TOKEN and NEL-LIT, separated by tabs", first)
    documents: list[_ConllDocument] = []
    about: dict[str, str] = {}  # the comments since the last token, which may give the language before the id

    def token(cells: list[str]) -> _ConllToken:
        if len(cells) <= max(map(header.index, ("TOKEN", "NEL-LIT"))) or len(cells) > len(header):
            raise ValueError(f"expected the header's {counted(len(header), 'column')}, separated by tabs")
        row = dict(zip(header, cells, strict=False))
        best = row["NEL-LIT"].partition("|")[0]  # a run may rank several
        found = _tagged(row["TOKEN"], best, row.get("NE-COARSE-LIT", "O"))
        return found._replace(has_space_after="NoSpaceAfter" not in row.get("MISC", ""))

    def open_document(number: int) -> None:
        date, language = read_day(about.get("date", "")), language_code(about.get("language", ""))
        documents.append(_ConllDocument(number, about.get("document_id", ""), date, language))

    for number, line in lines:
        if comment := _HIPE_COMMENT.match(line):
            about[comment[1]] = comment[2].strip(' "\t\r\n')
        elif (cells := _cells(line)) and not _HIPE_HEADER.match(line) and not (line[0] == "#" and len(cells) == 1):
            if "document_id" in about or not documents:
                open_document(number)
            about.clear()
            documents[-1].tokens.append(_read(token, cells, file, number))
    return documents


def _cells(line: str) -> list[str]:
    return [unquoted(cell.strip()) or cell.strip() for cell in line.rstrip().split("\t")] if line.strip() else []


def _read(token: Callable[[list[str]], _ConllToken], cells: list[str], file: str, line: int) -> _ConllToken:
    try:
        if not (found := token(cells)).text:
            raise ValueError("the token is missing")
        return found
    except ValueError as error:
        raise BadFile(file, str(error), line) from None


def _token(cells: list[str]) -> _ConllToken:
    match cells:
        case [text] if not _OTHER_SEPARATOR.search(text):
            return _ConllToken(text)
        case [text, "B" | "I" as position, _, title, *rest]:
            return _ConllToken(text, position, _aida_entity(title, rest[0] if rest else ""))
        case [text, id, tag, *remarks] if _TAG.fullmatch(tag) and not any(map(_TAG.fullmatch, remarks)):
            if (token := _tagged(text, id, tag)).entity and tag == "O":  # such as a part of speech
                raise ValueError(f"a token with the tag O has no link, but the second column holds {id[:80]!r}")
            return token
        case [text, "", "", "", *_]:  # outside a mention, with a remark in a column on the right
            return _ConllToken(text)
    raise ValueError(
        "expected CoNLL with links, separated by tabs: a token, its link and its BIO tag, "
        "or as in AIDA a token, B or I, the mention and its page"
    )


def _tagged(text: str, id: str, tag: str) -> _ConllToken:
    if not (parts := _TAG.fullmatch(tag)):
        raise ValueError(f"expected a tag such as B-PER, I-PER or O, found {tag[:80]!r}")
    kind = "" if parts[2] in (None, "ENT") else parts[2]
    type = _HIPE_TYPES.get(kind.lower()) or entity_type(kind)
    entity = None if not id or id == NIL or is_filler(id) else Entity(canonical(id), type=type)
    return _ConllToken(text, parts[1] or ("I" if entity else ""), entity, kind)


def _aida_entity(title: str, address: str) -> Entity | None:
    if is_no_title(title):
        return None
    title = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), title)  # YAGO's spelling
    title = title.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    page = wikipedia_page(address) or wikipedia_page(title) or ("en", title.replace("_", " "))
    return Entity(wikipedia_uri(*page), page[1])


def _speech(id: str, document: _ConllDocument) -> LinkedSpeech:
    """Sentences are joined by a space too: where a writer ends one may depend on the links."""
    pieces, links, start, previous = [], list[Link](), 0, _ConllToken("")
    for token in document.tokens:
        end = start + len(token.text)
        if token.position == "I" and previous.position and token.entity in (links[-1].entity, None):
            links[-1] = replace(links[-1], end=end)
        elif token.position:
            links.append(Link(start, end, token.entity, tag=token.tag))
        pieces.append(token.text + " " * token.has_space_after)
        start, previous = start + len(pieces[-1]), token
    text = "".join(pieces).removesuffix(" ")
    return LinkedSpeech(id, text, tuple(links), date=document.date, language=document.language, is_tokenised=True)
