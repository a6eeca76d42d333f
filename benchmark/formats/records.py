"""What the readers of links share: parsing JSON Lines, reading typed fields, and checking for shifted offsets.

The functions for one record raise `ValueError`. The reader turns that into a `BadFile` with the line's number.
"""

import codecs
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import orjson

from linkers.errors import BadFile
from linkers.links import Link, LinkedSpeech
from linkers.readers.files.text import check_json
from linkers.readers.misplaced import Misplacements

JsonRecord = dict[str, Any]
Value = TypeVar("Value")

MAX_NESTING = 20  # of links inside links
_MIN_LINKS_INSIDE_WORDS = 2  # a single one may just be a link to part of a compound
_TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def parse_lines(
    lines: Iterable[bytes], file: str, read: Callable[[JsonRecord], LinkedSpeech], misplaced: Misplacements | None
) -> list[LinkedSpeech]:
    """Parse JSON Lines, making one speech from each line with `read`."""
    speeches: dict[str, LinkedSpeech] = {}
    for number, line in enumerate(lines, 1):
        if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        check_json(line, file, number)
        if misplaced:
            misplaced.line = number
        try:
            if not isinstance(record := orjson.loads(line), dict):
                raise ValueError(f"expected one speech as a JSON object, found {reprlib.repr(record)}")
            speech = read(record)
        except orjson.JSONDecodeError as error:
            raise BadFile(file, f"expected one speech as JSON in UTF-8, on one line ({error.msg})", number) from None
        except ValueError as error:
            raise BadFile(file, str(error), number) from None
        if speeches.setdefault(speech.id, speech) is not speech:
            raise BadFile(file, f"the speech {speech.id[:80]!r} is listed twice", number)
    return list(speeches.values())


def in_text_order(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (link.start, link.end)))


def check_word_edges(speeches: Iterable[tuple[LinkedSpeech, str]], file: str) -> None:
    """Refuse a file in which most links begin or end inside a word. Takes pairs of a speech and its text.

    That is the only sign of shifted offsets when the links do not quote their phrases.
    """
    links = [(link, speech.id, text) for speech, text in speeches if text for link in speech.links if not link.phrase]
    cutting = [(link, id, text) for link, id, text in links if _in_word(text, link.start) or _in_word(text, link.end)]
    if len(cutting) >= _MIN_LINKS_INSIDE_WORDS and 2 * len(cutting) > len(links):
        link, id, text = cutting[0]
        raise BadFile(
            file,
            f"{len(cutting):,} of its {len(links):,} links begin or end inside a word, as "
            f"{text[link.start : link.end][:80]!r} at {link.start}-{link.end} of speech {id!r}. Offsets count "
            "code points from 0 in the speech's own text. If these are meant, give each link its phrase",
        )


def _in_word(text: str, at: int) -> bool:
    """Only letters that have case count, because Chinese and Thai put no spaces between words."""
    return 0 < at < len(text) and all(each.islower() or each.isupper() for each in text[at - 1 : at + 1])


def non_empty(**fields: object) -> JsonRecord:
    return {key: value for key, value in fields.items() if value}


def field(record: JsonRecord, key: str, default: Value) -> Value:
    """The value under `key`, which must have the default's type. A missing key or null gives the default."""
    value: Value | None = record.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        raise ValueError(f'"{key}" should be {_TYPE_NAMES[type(default)]}, found {reprlib.repr(value)}')
    return value


def items(record: JsonRecord, key: str, kind: type[Value]) -> list[Value]:
    values: list[Value] = field(record, key, [])
    for value in values:
        if type(value) is not kind:
            raise ValueError(f'each item of "{key}" should be {_TYPE_NAMES[kind]}, found {reprlib.repr(value)}')
    return values


def identifier(record: JsonRecord, key: str) -> str:
    return str(record[key]) if type(record.get(key)) is int else field(record, key, "")


def offset(record: JsonRecord, key: str, owner: str) -> int:
    """A required whole number, which a data frame may write as 13.0. `owner` names the record in the message."""
    if (value := record.get(key)) is None:
        raise ValueError(f'{owner} needs "{key}"')
    return int(value) if type(value) is float and value.is_integer() else field(record, key, 0)


def span_field(record: JsonRecord, key: str) -> tuple[int, int] | None:
    """A span that is written as [start, end]."""
    match items(record, key, int):
        case []:
            return None
        case [start, end] if 0 <= start <= end:
            return start, end
        case other:
            raise ValueError(f'"{key}" should be [start, end], found {reprlib.repr(other)}')
