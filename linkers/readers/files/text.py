"""Decodes a file's text or JSON, and splits it into lines."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from linkers.errors import BadFile

HEAD_BYTES = 1 << 16  # how much of a file is read to recognise its format
HAS_NUL = r"a NUL character (\u0000); take it out"  # PostgreSQL could not store it

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


def decode(content: bytes, file: str | Path) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadFile(file, "the text is not UTF-8; save it as UTF-8", _line_at(content, error.start)) from None
    if "\0" in text:
        raise BadFile(
            file, "binary data, or text that is not UTF-8; save it as UTF-8", _line_at(content, content.index(0))
        )
    return text


def check_json(content: bytes, file: str | Path, first_line: int = 1) -> None:
    """Refuses an escaped NUL character, which `decode` cannot see."""
    if rb"\u0000" in content and (found := _ESCAPED_NUL.search(content)):
        raise BadFile(file, HAS_NUL, first_line - 1 + _line_at(content, found.start()))


def parse_json(text: str, file: str | Path, first_line: int = 1) -> Any:
    check_json(content := text.encode(), file, first_line)
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError as error:
        line = first_line - 1 + error.lineno
        raise BadFile(file, f"damaged JSON at column {error.colno}: {error.msg}", line) from None


def as_head(start: bytes) -> str:
    """Decodes a file's first bytes, which may end inside a character. Good only for recognising its format."""
    return start.decode("utf-8-sig", errors="replace")


def head_of(path: Path) -> str:
    with path.open("rb") as file:
        return as_head(file.read(HEAD_BYTES))


def lines_of(text: str) -> Iterator[str]:
    """The lines with their line breaks. Unlike `splitlines`, it splits only at CR and LF, as an editor does."""
    return (line[0] for line in _LINE.finditer(text))


def printable(name: str | Path) -> str:
    """A file's name, which may be any bytes, as text on one line."""
    return os.fsencode(name).decode(errors="replace").replace("\n", " ")


def _line_at(content: bytes, offset: int) -> int:
    return content.count(b"\n", 0, offset) + 1
