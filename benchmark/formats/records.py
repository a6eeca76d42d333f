"""What the readers of links share: parsing JSON Lines, reading typed fields, and checking for shifted offsets.

The functions for one record raise `ValueError`. The reader turns that into a `BadFile` with the line's number.
"""

import re
import reprlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar, cast

import orjson

from linkers.errors import BadFile
from linkers.links import Entity, Link, LinkedSpeech, entity_type
from linkers.readers.files.json_records import json_records
from linkers.readers.files.text import check_json
from linkers.readers.misplaced import Misplacements

JsonRecord = dict[str, Any]
Value = TypeVar("Value")

MAX_NESTING = 20  # of links inside links
_MIN_LINKS_INSIDE_WORDS = 2  # a single one may just be a link to part of a compound
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?(?:[eE]-\d+)?")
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
    """Parse JSON Lines or an array, making one speech from each record with `read`."""
    speeches: dict[str, LinkedSpeech] = {}
    for number, line in json_records(lines, file):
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


@lru_cache(maxsize=1 << 15)
def shared(value: Any) -> Any:
    """One object for equal offsets or phrases. They recur, and would otherwise take a third of a link's memory."""
    return value


@lru_cache(maxsize=1 << 16)
def shared_entity(uri: str, label: str, type: str, same_as: tuple[str, ...] = (), description: str = "") -> Entity:
    """One object for all the links that describe an entity alike, to save time and memory."""
    return Entity(uri, label, entity_type(type), same_as, description)


def in_text_order(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (link.start, link.end)))


def check_word_edges(speeches: Iterable[tuple[LinkedSpeech, str]], file: str) -> None:
    """Refuse a file in which most links begin or end inside a word. Takes pairs of a speech and its text.

    That is the only sign of shifted offsets when the links do not quote their phrases.
    """
    links = [(link, speech.id, text) for speech, text in speeches if text for link in speech.links if not link.phrase]
    cutting = [(link, id, text) for link, id, text in links if in_word(text, link.start) or in_word(text, link.end)]
    if len(cutting) >= _MIN_LINKS_INSIDE_WORDS and 2 * len(cutting) > len(links):
        link, id, text = cutting[0]
        raise BadFile(
            file,
            f"{len(cutting):,} of its {len(links):,} links begin or end inside a word, as "
            f"{text[link.start : link.end][:80]!r} at {link.start}-{link.end} of speech {id!r}. Offsets count "
            "code points from 0 in the speech's own text. If these are meant, give each link its phrase",
        )


def in_word(text: str, at: int) -> bool:
    """Only letters that have case count, because Chinese and Thai put no spaces between words."""
    return 0 < at < len(text) and all(each.islower() or each.isupper() for each in text[at - 1 : at + 1])


def non_empty(**fields: object) -> JsonRecord:
    return {key: value for key, value in fields.items() if value}


def field(record: JsonRecord, key: str, default: Value) -> Value:
    """The value under `key`, which must have the default's type. A missing key or null gives the default."""
    value: Value | None = record.get(key)
    if value is None:
        return default
    return value if type(value) is type(default) else _converted(value, type(default), f'"{key}"')


def items(record: JsonRecord, key: str, kind: type[Value]) -> list[Value]:
    values: list[Value] = field(record, key, [])
    for place, value in enumerate(values):
        if type(value) is not kind:
            values[place] = _converted(value, kind, f'each item of "{key}"')
    return values


def _converted(value: object, kind: type[Value], name: str) -> Value:
    """A data frame may write the whole number 13 as 13.0, and a converter from CSV any number as text."""
    if kind in (int, float) and type(value) in (float, str) and _NUMBER.fullmatch(str(value)):
        number = float(str(value))
        if kind is float or number.is_integer():
            return cast(Value, number if kind is float else int(number))
    raise ValueError(f"{name} should be {_TYPE_NAMES[kind]}, found {reprlib.repr(value)}")


def identifier(record: JsonRecord, key: str) -> str:
    return str(field(record, key, 0)) if type(record.get(key)) in (int, float) else field(record, key, "")


def offset(record: JsonRecord, key: str, owner: str) -> int:
    """A required whole number. `owner` names the record in the message."""
    if (value := record.get(key)) is None:
        raise ValueError(f'{owner} needs "{key}"')
    return value if type(value) is int else _converted(value, int, f'"{key}"')


def span_field(record: JsonRecord, key: str) -> tuple[int, int] | None:
    """A span that is written as [start, end]."""
    match items(record, key, int):
        case []:
            return None
        case [start, end] if 0 <= start <= end:
            return start, end
        case other:
            raise ValueError(f'"{key}" should be [start, end], found {reprlib.repr(other)}')
