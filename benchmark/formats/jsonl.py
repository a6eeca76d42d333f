"""Links as JSON Lines, the native format of runs and gold: one speech a line. See docs/formats.md."""

import codecs
import datetime
import heapq
import reprlib
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import orjson

from linkers.debate import House, Role, Speaker
from linkers.errors import BadFile
from linkers.links import Entity, EntityType, Link, LinkedSpeech, Verdict

Record = dict[str, Any]
Value = TypeVar("Value")
Choice = TypeVar("Choice", bound=StrEnum)

_TYPES = {type.value: type for type in EntityType} | {
    "per": EntityType.PERSON,
    "org": EntityType.ORGANISATION,
    "organization": EntityType.ORGANISATION,
    "loc": EntityType.PLACE,
    "location": EntityType.PLACE,
    "gpe": EntityType.PLACE,
    "misc": EntityType.OTHER,
}
_KINDS: dict[type, str] = {str: "text", int: "a whole number", float: "a number", list: "a list", dict: "an object"}


def write_jsonl(speeches: Iterable[LinkedSpeech], out: BinaryIO) -> None:
    for speech in speeches:
        out.write(orjson.dumps(_speech_record(speech), option=orjson.OPT_APPEND_NEWLINE))


def read_jsonl(path: str | Path) -> list[LinkedSpeech]:
    with Path(path).open("rb") as lines:
        return parse_jsonl(lines, str(path))


def parse_jsonl(lines: Iterable[bytes], file: str) -> list[LinkedSpeech]:
    """The speeches in `lines`, each span checked against its text. `file` is the name that messages use."""
    speeches: dict[str, LinkedSpeech] = {}
    for number, line in enumerate(lines, 1):
        if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
            continue
        try:
            speech = _speech(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            raise BadFile(file, f"expected one speech as JSON in UTF-8, on one line ({error.msg})", number) from None
        except _BadRecord as error:
            raise BadFile(file, str(error), number) from None
        if speeches.setdefault(speech.id, speech) is not speech:
            raise BadFile(file, f"the speech {speech.id!r} is listed twice", number)
    return list(speeches.values())


def _speech_record(speech: LinkedSpeech) -> Record:
    speaker = speech.speaker
    return {
        "id": speech.id,
        "debate": speech.debate,
        "scene": speech.scene,
        "date": speech.date,
        "house": speech.house,
        "language": speech.language,
        **_filled(department=speech.department),
        "speaker": {
            "name": speaker.name,
            "uri": speaker.uri,
            "role": speaker.role,
            "party": speaker.party,
            **_filled(
                portfolio=speaker.portfolio, surname=speaker.surname, address=speaker.address, same_as=speaker.same_as
            ),
        },
        "text": speech.text,
        "links": [_link_record(link, speech.text) for link in speech.links if not link.abstains],
        # Apart from the links, where any reader would take their null for a claim of NIL.
        **_filled(abstentions=[_link_record(link, speech.text) for link in speech.links if link.abstains]),
    }


def _link_record(link: Link, text: str) -> Record:
    record: Record = {"start": link.start, "end": link.end, "text": text[link.start : link.end]}
    record |= _entity_record(link.entity) if link.entity else {"uri": None}
    if link.rejected:
        record["verdict"] = Verdict.NOT_A_MENTION
    elif not link.entity and not link.abstains:
        record["verdict"] = Verdict.NIL
    record |= {"system": link.system, "score": None if link.score is None else float(link.score), "reason": link.reason}
    if link.alternatives:
        record["alternatives"] = [entity.uri for entity in link.alternatives]
        record["alternative_entities"] = [_entity_record(entity) for entity in link.alternatives]
    if link.contenders:
        record["contenders"] = [_entity_record(entity) for entity in link.contenders]
    return record


def _entity_record(entity: Entity) -> Record:
    record = {"uri": entity.uri, "same_as": entity.same_as, "label": entity.label, "type": entity.type}
    return record | _filled(description=entity.description)


def _filled(**fields: object) -> Record:
    return {key: value for key, value in fields.items() if value}


class _BadRecord(Exception):
    """What is wrong with a line. `parse_jsonl` adds which line it is."""


def _speech(record: object) -> LinkedSpeech:
    if not isinstance(record, dict):
        raise _BadRecord(f"expected one speech as a JSON object, found {reprlib.repr(record)}")
    _require(record, "a speech", "id", "text")
    text = _field(record, "text", "")
    links = [_link(link, text) for link in _items(record, "links", dict)]
    if abstentions := [_link(link, text) for link in _items(record, "abstentions", dict)]:
        if not all(link.abstains for link in abstentions):
            raise _BadRecord('an abstention needs "contenders" and a null "uri"')
        links = list(heapq.merge(links, abstentions, key=lambda link: (link.start, link.end)))
    return LinkedSpeech(
        id=_id(record, "id"),
        text=text,
        links=tuple(links),
        debate=_id(record, "debate"),
        scene=_id(record, "scene"),
        date=_date(_field(record, "date", "")),
        house=_choice(record, "house", House.UNKNOWN),
        language=_field(record, "language", ""),
        speaker=_speaker(_field(record, "speaker", {})),
        department=_field(record, "department", ""),
    )


def _speaker(record: Record) -> Speaker:
    return Speaker(
        name=_field(record, "name", ""),
        uri=_field(record, "uri", ""),
        role=_choice(record, "role", Role.UNKNOWN),
        party=_field(record, "party", ""),
        portfolio=_field(record, "portfolio", ""),
        surname=_field(record, "surname", ""),
        address=_field(record, "address", ""),
        same_as=_uris(record, "same_as"),
    )


def _link(record: Record, text: str) -> Link:
    start, end = _span(record, text)
    if "uri" not in record:
        raise _BadRecord(f'the link at {start}-{end} needs "uri", which is null for NIL')
    entity = None if record["uri"] is None else _entity(record)
    verdict = _choice(record, "verdict", Verdict.LINK if entity else Verdict.NIL)
    if (verdict is Verdict.LINK) != bool(entity):
        raise _BadRecord(f'the link at {start}-{end} has the verdict "{verdict}" but {"a" if entity else "no"} URI')
    alternatives = _alternatives(record) if "alternatives" in record else ()
    if alternatives and not entity:
        raise _BadRecord(f'the link at {start}-{end} has "alternatives" but no URI')
    score = record.get("score")
    return Link(
        start,
        end,
        entity,
        system=_field(record, "system", ""),
        score=score if score is None or type(score) is int else _field(record, "score", 0.0),
        reason=_field(record, "reason", ""),
        contenders=tuple(map(_entity, _items(record, "contenders", dict))),
        alternatives=alternatives,
        rejected=verdict is Verdict.NOT_A_MENTION,
    )


def _span(record: Record, text: str) -> tuple[int, int]:
    _require(record, "a link", "start", "end")
    start, end = _offset(record, "start"), _offset(record, "end")
    if not 0 <= start < end <= len(text):
        raise _BadRecord(f"the link at {start}-{end} is not a span of its text, which has {len(text)} characters")
    selected = text[start:end]
    if (expected := _field(record, "text", selected)) != selected:
        raise _BadRecord(
            f"the link at {start}-{end} should select {expected[:80]!r} but selects {selected[:80]!r}; "
            "offsets count code points from 0, the end exclusive"
        )
    return start, end


def _offset(record: Record, key: str) -> int:
    value = record[key]  # a data frame writes 13 as 13.0
    return int(value) if type(value) is float and value.is_integer() else _field(record, key, 0)


def _entity(record: Record) -> Entity:
    if not (uri := _field(record, "uri", "")).strip():
        raise _BadRecord('a "uri" is empty; write null for NIL')
    return Entity(
        uri,
        label=_field(record, "label", ""),
        type=_TYPES.get(_field(record, "type", "").strip().lower(), EntityType.UNKNOWN),
        same_as=_uris(record, "same_as"),
        description=_field(record, "description", ""),
    )


def _alternatives(record: Record) -> tuple[Entity, ...]:
    """The list of URIs decides, so that editing it by hand is enough."""
    described = {entity.uri: entity for entity in map(_entity, _items(record, "alternative_entities", dict))}
    return tuple(described.get(uri) or Entity(uri) for uri in _uris(record, "alternatives"))


def _date(text: str) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text).date() if text else None
    except ValueError:
        raise _BadRecord(f'"date" should be like 2012-10-02, found {reprlib.repr(text)}') from None


def _require(record: Record, what: str, *keys: str) -> None:
    for key in keys:
        if record.get(key) is None:
            raise _BadRecord(f'{what} needs "{key}"')


def _field(record: Record, key: str, default: Value) -> Value:
    """The value under `key`, which must be of the default's type."""
    value: Value | None = record.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        raise _BadRecord(f'"{key}" should be {_KINDS[type(default)]}, found {reprlib.repr(value)}')
    return value


def _id(record: Record, key: str) -> str:
    return str(record[key]) if type(record.get(key)) is int else _field(record, key, "")


def _items(record: Record, key: str, kind: type[Value]) -> list[Value]:
    items: list[Value] = _field(record, key, [])
    for item in items:
        if type(item) is not kind:
            raise _BadRecord(f'each item of "{key}" should be {_KINDS[kind]}, found {reprlib.repr(item)}')
    return items


def _uris(record: Record, key: str) -> tuple[str, ...]:
    """Without blanks, which would make one entity of all that have one."""
    return tuple(filter(str.strip, _items(record, key, str)))


def _choice(record: Record, key: str, default: Choice) -> Choice:
    if not (word := _field(record, key, "").strip().lower()):
        return default
    try:
        return type(default)(word)
    except ValueError:
        choices = ", ".join(filter(None, type(default)))
        raise _BadRecord(f'"{key}" should be one of {choices}; found {reprlib.repr(word)}') from None
