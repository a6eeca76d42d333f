"""Links as JSON Lines, the native format of runs and gold: one speech a line. See docs/formats.md."""

import datetime
import heapq
import reprlib
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO, TypeVar

import orjson

from benchmark.formats.records import (
    MAX_NESTING,
    BadRecord,
    Record,
    check_span,
    field,
    filled,
    identifier,
    items,
    offset,
    parse_lines,
    require,
    span_field,
)
from linkers.debate import House, Role, Speaker
from linkers.links import Entity, Learned, Link, LinkedSpeech, Verdict, entity_type
from linkers.readers.files.fillers import identifiers, is_filler

Choice = TypeVar("Choice", bound=StrEnum)


def write_jsonl(speeches: Iterable[LinkedSpeech], out: BinaryIO) -> None:
    for speech in speeches:
        out.write(orjson.dumps(_speech_record(speech), option=orjson.OPT_APPEND_NEWLINE))


def read_jsonl(path: str | Path) -> list[LinkedSpeech]:
    with Path(path).open("rb") as lines:
        return parse_jsonl(lines, str(path))


def parse_jsonl(lines: Iterable[bytes], file: str) -> list[LinkedSpeech]:
    """The speeches in `lines`, each span checked against its text. `file` is the name that messages use."""
    return parse_lines(lines, file, speech_from)


def _speech_record(speech: LinkedSpeech) -> Record:
    speaker = speech.speaker
    return {
        "id": speech.id,
        "debate": speech.debate,
        "scene": speech.scene,
        "date": speech.date,
        "house": speech.house,
        "language": speech.language,
        **filled(department=speech.department, evaluation_span=speech.evaluation_span),
        "speaker": {
            "name": speaker.name,
            "uri": speaker.uri,
            "role": speaker.role,
            "party": speaker.party,
            **filled(
                portfolio=speaker.portfolio, surname=speaker.surname, address=speaker.address, same_as=speaker.same_as
            ),
        },
        "text": None if speech.links and not speech.text else speech.text,
        "links": [_link_record(link, speech.text) for link in speech.links if not link.abstains],
        # Apart from the links, where any reader would take their null for a claim of NIL.
        **filled(abstentions=[_link_record(link, speech.text) for link in speech.links if link.abstains]),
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
    if link.learned:
        record["learned_from_text"] = link.learned
    if link.contenders:
        record["contenders"] = [_entity_record(entity) for entity in link.contenders]
    if link.tag or link.optional or link.parts:
        record |= filled(tag=link.tag, optional=link.optional, parts=[_link_record(part, text) for part in link.parts])
    return record


def _entity_record(entity: Entity) -> Record:
    record = {"uri": entity.uri, "same_as": entity.same_as, "label": entity.label, "type": entity.type}
    return record | filled(description=entity.description)


def speech_from(record: Record) -> LinkedSpeech:
    require(record, "a speech", "id")
    if "text" not in record:
        raise BadRecord('a speech needs "text"')
    text = field(record, "text", "") if record["text"] is not None else None
    links = [link_from(link, text) for link in items(record, "links", dict)]
    if abstentions := [link_from(link, text) for link in items(record, "abstentions", dict)]:
        if not all(link.abstains for link in abstentions):
            raise BadRecord('an abstention needs "contenders" and a null "uri"')
        links = list(heapq.merge(links, abstentions, key=lambda link: (link.start, link.end)))
    return LinkedSpeech(
        id=identifier(record, "id"),
        text=text or "",
        links=tuple(links),
        debate=identifier(record, "debate"),
        scene=identifier(record, "scene"),
        date=_date(field(record, "date", "")),
        house=_choice(record, "house", House.UNKNOWN),
        language=field(record, "language", ""),
        speaker=_speaker(field(record, "speaker", {})),
        department=field(record, "department", ""),
        evaluation_span=span_field(record, "evaluation_span"),
    )


def _speaker(record: Record) -> Speaker:
    return Speaker(
        name=field(record, "name", ""),
        uri=field(record, "uri", ""),
        role=_choice(record, "role", Role.UNKNOWN),
        party=field(record, "party", ""),
        portfolio=field(record, "portfolio", ""),
        surname=field(record, "surname", ""),
        address=field(record, "address", ""),
        same_as=_uris(record, "same_as"),
    )


def link_from(record: Record, text: str | None, depth: int = 0) -> Link:
    if depth > MAX_NESTING:
        raise BadRecord(f"links are nested more than {MAX_NESTING} deep")
    start, end = _span(record, text)
    if "uri" not in record:
        raise BadRecord(f'the link at {start}-{end} needs "uri", which is null for NIL')
    entity = None if record["uri"] is None else _entity(record)
    alternatives = _alternatives(record) if "alternatives" in record else ()
    if entity and not alternatives and is_filler(entity.uri):
        entity = None
    verdict = _choice(record, "verdict", Verdict.LINK if entity else Verdict.NIL)
    if (verdict is Verdict.LINK) != bool(entity):
        raise BadRecord(f'the link at {start}-{end} has the verdict "{verdict}" but {"a" if entity else "no"} URI')
    if alternatives and not entity:
        raise BadRecord(f'the link at {start}-{end} has "alternatives" but no URI')
    score = record.get("score")
    return Link(
        start,
        end,
        entity,
        system=field(record, "system", ""),
        score=score if score is None or type(score) is int else field(record, "score", 0.0),
        reason=field(record, "reason", ""),
        contenders=tuple(map(_entity, items(record, "contenders", dict))),
        alternatives=alternatives,
        rejected=verdict is Verdict.NOT_A_MENTION,
        phrase=field(record, "text", ""),
        learned=_choice(record, "learned_from_text", Learned.NO),
        tag=field(record, "tag", ""),
        optional=field(record, "optional", False),
        parts=tuple(link_from(part, text, depth + 1) for part in items(record, "parts", dict))
        if "parts" in record
        else (),
    )


def _span(record: Record, text: str | None) -> tuple[int, int]:
    require(record, "a link", "start", "end")
    start, end = offset(record, "start"), offset(record, "end")
    check_span(start, end, text, field(record, "text", ""))
    return start, end


def _entity(record: Record) -> Entity:
    if not (uri := field(record, "uri", "")).strip():
        raise BadRecord('a "uri" is empty; write null for NIL')
    return Entity(
        uri,
        label=field(record, "label", ""),
        type=entity_type(field(record, "type", "")),
        same_as=_uris(record, "same_as"),
        description=field(record, "description", ""),
    )


def _alternatives(record: Record) -> tuple[Entity, ...]:
    """The list of URIs decides, so that editing it by hand is enough."""
    described = {entity.uri: entity for entity in map(_entity, items(record, "alternative_entities", dict))}
    return tuple(described.get(uri) or Entity(uri) for uri in _uris(record, "alternatives"))


def _date(text: str) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text).date() if text else None
    except ValueError:
        raise BadRecord(f'"date" should be like 2012-10-02, found {reprlib.repr(text)}') from None


def _uris(record: Record, key: str) -> tuple[str, ...]:
    if not (value := record.get(key)) or value == [None] or (isinstance(value, str) and is_filler(value)):
        return ()
    return identifiers(items(record, key, str))


def _choice(record: Record, key: str, default: Choice) -> Choice:
    if not (word := field(record, key, "").strip().lower()):
        return default
    try:
        return type(default)(word)
    except ValueError:
        choices = ", ".join(filter(None, type(default)))
        raise BadRecord(f'"{key}" should be one of {choices}; found {reprlib.repr(word)}') from None
