"""What the readers share: typed values from a file's records, and the check of a span against its text."""

import codecs
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import orjson

from linkers.errors import BadFile
from linkers.links import LinkedSpeech
from linkers.readers.files.text import check_json

Record = dict[str, Any]
Value = TypeVar("Value")

MAX_NESTING = 20
MAX_OFFSET = 10_000_000  # in a speech without text, where nothing else bounds a span
_FEWEST_INSIDE_WORDS = 2  # one link into a compound says nothing about a file
_KINDS: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class BadRecord(Exception):
    """What is wrong with a line. The reader adds which line it is."""


def parse_lines(lines: Iterable[bytes], file: str, read: Callable[[Record], LinkedSpeech]) -> list[LinkedSpeech]:
    """One speech from each line of JSON."""
    speeches: dict[str, LinkedSpeech] = {}
    for number, line in enumerate(lines, 1):
        if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        check_json(line, file, number)
        try:
            if not isinstance(record := orjson.loads(line), dict):
                raise BadRecord(f"expected one speech as a JSON object, found {reprlib.repr(record)}")
            speech = read(record)
        except orjson.JSONDecodeError as error:
            raise BadFile(file, f"expected one speech as JSON in UTF-8, on one line ({error.msg})", number) from None
        except BadRecord as error:
            raise BadFile(file, str(error), number) from None
        if speeches.setdefault(speech.id, speech) is not speech:
            raise BadFile(file, f"the speech {speech.id[:80]!r} is listed twice", number)
    return list(speeches.values())


def check_span(start: int, end: int, text: str | None, phrase: str = "") -> None:
    """`phrase` is what the file says that the span selects, if it says so."""
    if text is None:
        if not 0 <= start < end <= MAX_OFFSET:
            raise BadRecord(f"the link at {start}-{end} is not a span between 0 and {MAX_OFFSET:,}")
        if phrase and len(phrase) != end - start:
            raise BadRecord(f"the link at {start}-{end} cannot select {phrase[:80]!r}; the end is exclusive")
    elif not 0 <= start < end <= len(text):
        raise BadRecord(f"the link at {start}-{end} is not a span of its text, which has {len(text)} characters")
    elif phrase and phrase != text[start:end]:
        raise BadRecord(
            f"the link at {start}-{end} should select {phrase[:80]!r} but selects {text[start:end][:80]!r}; "
            "offsets count code points from 0, the end exclusive"
        )


def check_word_edges(speeches: Iterable[tuple[LinkedSpeech, str]], file: str) -> None:
    """Where a file gives no phrases, shifted offsets show only by cutting words. Each speech comes with its text."""
    links = [(link, speech.id, text) for speech, text in speeches if text for link in speech.links if not link.phrase]
    cutting = [(link, id, text) for link, id, text in links if _cuts(text, link.start) or _cuts(text, link.end)]
    if len(cutting) >= _FEWEST_INSIDE_WORDS and 2 * len(cutting) > len(links):
        link, id, text = cutting[0]
        raise BadFile(
            file,
            f"{len(cutting):,} of its {len(links):,} links begin or end inside a word, as "
            f"{text[link.start : link.end][:80]!r} at {link.start}-{link.end} of speech {id!r}. Offsets count "
            "code points from 0 in the speech's own text. If these are meant, give each link its phrase",
        )


def _cuts(text: str, at: int) -> bool:
    """Only between letters that have case: Chinese and Thai put no spaces between words."""
    return 0 < at < len(text) and all(each.islower() or each.isupper() for each in text[at - 1 : at + 1])


def filled(**fields: object) -> Record:
    return {key: value for key, value in fields.items() if value}


def require(record: Record, what: str, *keys: str) -> None:
    for key in keys:
        if record.get(key) is None:
            raise BadRecord(f'{what} needs "{key}"')


def field(record: Record, key: str, default: Value) -> Value:
    """The value under `key`, which must be of the default's type."""
    value: Value | None = record.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        raise BadRecord(f'"{key}" should be {_KINDS[type(default)]}, found {reprlib.repr(value)}')
    return value


def items(record: Record, key: str, kind: type[Value]) -> list[Value]:
    values: list[Value] = field(record, key, [])
    for value in values:
        if type(value) is not kind:
            raise BadRecord(f'each item of "{key}" should be {_KINDS[kind]}, found {reprlib.repr(value)}')
    return values


def identifier(record: Record, key: str) -> str:
    return str(record[key]) if type(record.get(key)) is int else field(record, key, "")


def offset(record: Record, key: str) -> int:
    value = record[key]  # a data frame writes 13 as 13.0
    return int(value) if type(value) is float and value.is_integer() else field(record, key, 0)


def span_field(record: Record, key: str) -> tuple[int, int] | None:
    """A span that is written as [start, end]."""
    match items(record, key, int):
        case []:
            return None
        case [start, end] if 0 <= start <= end:
            return start, end
        case other:
            raise BadRecord(f'"{key}" should be [start, end], found {reprlib.repr(other)}')
