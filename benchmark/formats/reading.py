"""Reads gold and runs in whichever format they are, recognised by content."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path

import orjson

from benchmark.formats import elevant, lab, link_table, neleval, webanno
from benchmark.formats.jsonl import parse_jsonl
from benchmark.formats.records import decode
from linkers.errors import BadFile
from linkers.links import LinkedSpeech
from linkers.nif import parse_nif

MAX_MEGABYTES = 500  # of one file, unpacked
_HEAD_BYTES = 1 << 16
_COMPRESSIONS: dict[bytes, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_TURTLE = re.compile(r"(?:\s*#.*\n)*+\s*(?:@prefix|@base|prefix\s|base\s|<\w+:[^\s<>]*>\s)", re.IGNORECASE)

Tell = Callable[[str], None]


def read_links(path: str | Path, *, gold: bool = False, tell: Tell = lambda message: None) -> list[LinkedSpeech]:
    """`gold` matters where one file holds both, as ELEVANT's. `tell` hears of flaws in the file that were mended."""
    return parse_links(read_content(path), str(path), gold=gold, tell=tell)


def read_content(path: str | Path) -> bytes:
    with Path(path).open("rb") as file:
        return _within_limit(file, str(path))


def parse_links(
    content: bytes, file: str, *, gold: bool = False, tell: Tell = lambda message: None
) -> list[LinkedSpeech]:
    """As `read_links`, for an upload. `file` is the name that messages use."""
    try:
        content = _within_limit(_unpacked(io.BufferedReader(io.BytesIO(content))), file)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise BadFile(file, "the compressed file is damaged or cut off") from None
    match _format_of(io.BytesIO(content)):
        case "elevant":
            return elevant.parse_elevant(content, file, gold)
        case "neleval":
            return neleval.parse_neleval(content, file)
        case "nif":
            return parse_nif(decode(content, file), file, gold=gold, tell=tell)
        case "webanno":
            return webanno.parse_webanno(content, file, gold)
        case "csv":
            return link_table.parse_table(content, file)
        case "lab":
            return lab.parse_lab(content, file)
        case "jsonl" | "json":
            return parse_jsonl(io.BytesIO(content), file)
    decode(content, file)
    raise BadFile(file, "expected links as JSON Lines, NIF, neleval TSV, ELEVANT JSONL, WebAnno TSV 3 or CSV")


def is_links_file(path: str | Path) -> bool:
    """Whether it holds gold or a run. A conversation's JSON Lines, which has no "links", does not."""
    if not Path(path).is_file():
        return False
    try:
        with Path(path).open("rb") as file:
            return _format_of(_unpacked(file)) not in ("", "json")
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        return False


def _within_limit(source: io.BufferedIOBase, file: str) -> bytes:
    content = io.BytesIO()
    while piece := source.read(1 << 20):
        content.write(piece)
        if content.tell() > MAX_MEGABYTES * 1_000_000:
            raise BadFile(file, f"larger than the limit of {MAX_MEGABYTES} MB for one file")
    return content.getvalue()


def _unpacked(file: io.BufferedReader) -> io.BufferedIOBase:
    start = file.peek(8)
    return next((unpack(file) for magic, unpack in _COMPRESSIONS.items() if start.startswith(magic)), file)


def _format_of(file: io.BufferedIOBase) -> str:
    """Empty if unknown. "json" is JSON of no known kind, or nothing at all: our own reader says what it lacks."""
    head = file.read(_HEAD_BYTES)
    text = head.decode("utf-8-sig", errors="replace").lstrip()
    if not text or re.match(r'\{|\[\s*[{\[\]"\d]', text):
        lines = (head + file.readline(MAX_MEGABYTES * 1_000_000)).decode("utf-8-sig", errors="replace").split("\n")
        return next(filter(None, map(_json_format, lines)), "json")
    if text.startswith(webanno.FIRST_LINE):
        return "webanno"
    if _TURTLE.match(text):
        return "nif" if "nif" in text.lower() else ""
    if link_table.find_header(text):
        return "csv"
    if lab.is_lab(text):
        return "lab"
    return "neleval" if neleval.ROW.match(text) else ""


def _json_format(line: str) -> str:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError:
        return ""
    if not isinstance(record, dict):
        return ""
    return "jsonl" if "links" in record else "" if elevant.KEYS.isdisjoint(record) else "elevant"
