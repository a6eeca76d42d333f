"""A file's text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from linkers.errors import BadFile

HEAD_BYTES = 1 << 16  # by which a file is recognised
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
    """JSON can spell the one character that `decode` refuses."""
    if rb"\u0000" in content and (found := _ESCAPED_NUL.search(content)):
        raise BadFile(file, HAS_NUL, first_line - 1 + _line_at(content, found.start()))


def as_head(start: bytes) -> str:
    """Good only for recognising a file, since its start may end inside a character."""
    return start.decode("utf-8-sig", errors="replace")


def head_of(path: Path) -> str:
    with path.open("rb") as file:
        return as_head(file.read(HEAD_BYTES))


def lines_of(text: str) -> Iterator[str]:
    """With their ends. Unlike `splitlines`, it counts only those that an editor does."""
    return (line[0] for line in _LINE.finditer(text))


def printable(name: str | Path) -> str:
    """A file's name, which may be any bytes, as text on one line."""
    return os.fsencode(name).decode(errors="replace").replace("\n", " ")


def _line_at(content: bytes, offset: int) -> int:
    return content.count(b"\n", 0, offset) + 1
