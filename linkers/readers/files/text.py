"""Decodes a file's text, JSON or TOML, and splits it into lines."""

import math
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import charset_normalizer
import orjson

from linkers.errors import BadFile
from linkers.readers.files import workbooks
from linkers.readers.files.code_pages import CODE_PAGES, is_plainly_western, telling_words
from linkers.readers.questions import OpenQuestion

HEAD_BYTES = 1 << 16  # how much of a file is read to recognise its format
HAS_NUL = r"a NUL character (\u0000); take it out"  # PostgreSQL could not store it

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_code_page = ContextVar("code_page", default="")
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_OPENING_FENCE = re.compile(r"(\s*+)```[\w+-]*[ \t]*(?=[\r\n])")
_TOML_KEY = re.compile(r"^[ \xa0]*[\w.-]+[ \xa0]*=[ \xa0]*", re.MULTILINE)
_ARCHIVE = re.compile(r"\.(?:zip|7z|rar|zst|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


@contextmanager
def saved_in(code_page: str) -> Iterator[None]:
    """Within it, a file that is not Unicode is read in this code page, if one is given."""
    token = _code_page.set(code_page or _code_page.get())
    try:
        yield
    finally:
        _code_page.reset(token)


def decode(content: bytes, file: str | Path) -> str:
    """A file's text. That of a workbook is its sheet as CSV. Raises `OpenQuestion` if its code page matters."""
    if _ARCHIVE.search(str(file)) and b"\0" in content[:HEAD_BYTES]:
        raise BadFile(file, "an archive; unpack it, and give the file in it that you mean")
    text, pages = (workbooks.only_sheet(content, file), []) if workbooks.is_workbook(content) else _as_text(content)
    if text is None:
        raise BadFile(file, "not text in UTF-8, UTF-16 or a Windows code page; save it as UTF-8")
    if "\0" in text:
        raise BadFile(file, "binary data; save it as text in UTF-8", text.count("\n", 0, text.index("\0")) + 1)
    if pages and _code_page.get() not in pages and not is_plainly_western(content, pages):
        doubt = "it is not saved as UTF-8, and it is unclear which letters it has"
        raise OpenQuestion(file, doubt, readings=telling_words(content, pages))
    return text


def unfenced(text: str) -> str:
    """The text without the Markdown fence that came with it from a chat or a README. Lines keep their numbers."""
    if not (fence := _OPENING_FENCE.match(text)):
        return text
    rest = text[fence.end() :]
    return fence[1] + (rest.rstrip()[:-3] if rest.rstrip().endswith(("\n```", "\r```")) else rest)


def check_json(content: bytes, file: str | Path, first_line: int = 1) -> None:
    """Refuses an escaped NUL character, which `decode` cannot see."""
    if rb"\u0000" in content and (found := _ESCAPED_NUL.search(content)):
        raise BadFile(file, HAS_NUL, first_line - 1 + _line_at(content, found.start()))


def parse_json(text: str, file: str | Path, first_line: int = 1) -> Any:
    check_json(content := unfenced(text).encode(), file, first_line)
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError as error:
        line = first_line - 1 + error.lineno
        raise BadFile(file, f"damaged JSON at column {error.colno}: {error.msg}", line) from None


def read_toml(path: Path) -> dict[str, Any]:
    """Raises tomllib's errors. What is pasted from a web page may have no-break spaces around its keys."""
    text = re.sub(r"\r\n?", "\n", unfenced(decode(path.read_bytes(), path)))
    return tomllib.loads(_TOML_KEY.sub(lambda key: key[0].replace("\xa0", " "), text))


def as_head(start: bytes) -> str:
    """Decodes a file's first bytes, which may end inside a character. Good only for recognising its format."""
    end = len(start)
    while end > HEAD_BYTES // 2 and start[end - 1] > 127:
        end -= 2  # back to a whole character, also in UTF-16
    return _as_text(start[:end])[0] or ""


def head_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(HEAD_BYTES)
        if path.suffix.lower() in workbooks.SUFFIXES and workbooks.is_workbook(start):
            return decode(start + file.read(), path)[:HEAD_BYTES]
        return unfenced(as_head(start))


def lines_of(text: str) -> Iterator[str]:
    """The lines with their line breaks. Unlike `splitlines`, it splits only at CR and LF, as an editor does."""
    return (line[0] for line in _LINE.finditer(text))


def printable(name: str | Path) -> str:
    """A file's name, which may be any bytes, as text on one line."""
    return os.fsencode(name).decode(errors="replace").replace("\n", " ")


def _as_text(content: bytes) -> tuple[str | None, list[str]]:
    """The text and, unless it is Unicode, the code pages that can hold it. It is read in the first of them."""
    # It is given no sample by which to rank them: by that measure it takes some sound UTF-8 for Windows-1252, short
    # Western texts for Central European ones, and Polish for Western.
    matches = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        cp_isolation=[*_UNICODE, *CODE_PAGES],
        preemptive_behaviour=False,
        threshold=math.inf,
    )
    found = {page: match for match in matches for page in match.could_be_from_charset}
    if unicode := next(filter(found.__contains__, _UNICODE), None):
        return str(found[unicode]), []
    pages = [page for page in dict.fromkeys((_code_page.get(), *CODE_PAGES)) if page in found]
    return (str(found[pages[0]]) if pages else None), pages


def _line_at(content: bytes, offset: int) -> int:
    return content.count(b"\n", 0, offset) + 1
