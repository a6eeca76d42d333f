"""Splits JSON into its records: one on each line, indented one after the other, or in an array."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from linkers.errors import BadFile

_WHOLE_RECORD = re.compile(rb"\{[^\r]*\}")
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_NOT_A_NUMBER = re.compile(rf"({_STRING})|NaN|-?Infinity".encode())


def json_records(lines: Iterable[bytes], file: str | Path) -> Iterator[tuple[int, bytes]]:
    """Each record's JSON, with the line on which it starts. Python's NaN, for a missing value, is made null."""
    for number, record in _split(iter(lines), file):
        if b"NaN" in record or b"Infinity" in record:
            record = _NOT_A_NUMBER.sub(lambda found: found[1] or b"null", record)
        yield number, record


def first_record(lines: Iterable[bytes]) -> dict[str, Any]:
    """For recognising a format. Empty if the lines do not start with a whole JSON object, or an array of them."""
    with suppress(BadFile, StopIteration, orjson.JSONDecodeError):
        if isinstance(record := orjson.loads(next(json_records(lines, ""))[1]), dict):
            return record
    return {}


def _split(lines: Iterator[bytes], file: str | Path) -> Iterator[tuple[int, bytes]]:
    stripped = ((number, line.removeprefix(codecs.BOM_UTF8).strip()) for number, line in enumerate(lines, 1))
    filled = (each for each in stripped if each[1])
    if not (first := next(filled, None)):
        return
    if _WHOLE_RECORD.fullmatch(first[1]):
        yield from chain([first], filled)
    else:
        yield from _spread_records(b"".join([first[1], b"\n", *lines]), first[0], file)


def _spread_records(content: bytes, line: int, file: str | Path) -> Iterator[tuple[int, bytes]]:
    """Bytes that are not UTF-8 pass through, for the reader of the record to report."""
    text, decoder, first_line = content.decode(errors="surrogateescape").rstrip(), json.JSONDecoder(), line
    is_array = text.startswith("[")
    end, counted = int(is_array), 0
    while True:
        start = gap.end() if (gap := _BETWEEN_RECORDS.match(text, end)) else end
        if start == len(text) - is_array and (not is_array or text[start] == "]"):
            return
        line, counted = line + text.count("\n", counted, start), start
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            cause = "it is cut off" if error.pos == len(text) else error.msg.removesuffix(" at").lower()
            place = f"damaged JSON at column {error.colno}"
            raise BadFile(file, f"{place}: {cause}", first_line - 1 + error.lineno) from None
        except (RecursionError, ValueError):
            raise BadFile(file, "damaged JSON: it is nested too deeply, or has a number too long", line) from None
        yield line, text[start:end].encode(errors="surrogateescape")
