"""Links as JSON Lines, the native format of runs and gold: one speech a line. See docs/formats.md."""

import datetime
import heapq
import reprlib
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import orjson

from benchmark.formats import records
from benchmark.formats.records import (
    JsonRecord,
    field,
    identifier,
    items,
    non_empty,
    offset,
    parse_lines,
    shared,
    shared_entity,
    span_field,
)
from linkers.debate import House, Role, Speaker
from linkers.links import Entity, Learned, Link, LinkedSpeech, Verdict, check_span
from linkers.readers.files.dates import read_day
from linkers.readers.files.fillers import identifiers, is_filler
from linkers.readers.languages import language_code
from linkers.readers.misplaced import Misplacements, placed_links

EnumMember = TypeVar("EnumMember", bound=StrEnum)


def write_jsonl(speeches: Iterable[LinkedSpeech], out: BinaryIO) -> None:
    """Write a run or a gold standard to the binary file `out`, one speech a line. Returns nothing."""
    for speech in speeches:
        out.write(orjson.dumps(_speech_record(speech), option=orjson.OPT_APPEND_NEWLINE))


def read_jsonl(path: str | Path) -> list[LinkedSpeech]:
    with Path(path).open("rb") as lines:
        return parse_jsonl(lines, str(path))


def parse_jsonl(lines: Iterable[bytes], file: str, misplaced: Misplacements | None = None) -> list[LinkedSpeech]:
    """Parse the speeches in `lines`, checking each span against its text. `file` is the name used in messages."""
    return parse_lines(lines, file, lambda record: speech_from(record, misplaced), misplaced)


def _speech_record(speech: LinkedSpeech) -> JsonRecord:
    speaker = speech.speaker
    return {
        "id": speech.id,
        "debate": speech.debate,
        "scene": speech.scene,
        "date": speech.date,
        "house": speech.house,
        "language": speech.language,
        **non_empty(department=speech.department, evaluation_span=speech.evaluation_span),
        **non_empty(misplaced=speech.misplaced, tokenised=speech.is_tokenised),
        "speaker": {
            "name": speaker.name,
            "uri": speaker.uri,
            "role": speaker.role,
            "party": speaker.party,
            **non_empty(
                portfolio=speaker.portfolio, surname=speaker.surname, address=speaker.address, same_as=speaker.same_as
            ),
        },
        "text": None if speech.links and not speech.text else speech.text,
        "links": [_link_record(link, speech.text) for link in speech.links if not link.abstains],
        # Kept out of "links", where other programs would read their null URI as NIL.
        **non_empty(abstentions=[_link_record(link, speech.text) for link in speech.links if link.abstains]),
    }


def _link_record(link: Link, text: str) -> JsonRecord:
    record: JsonRecord = {"start": link.start, "end": link.end, "text": text[link.start : link.end]}
    record |= _entity_record(link.entity) if link.entity else {"uri": None}
    if link.rejected:
        record["verdict"] = Verdict.NOT_A_MENTION
    elif not link.entity and not link.abstains:
        record["verdict"] = Verdict.NIL
    record |= {"system": link.system, "score": None if link.score is None else float(link.score), "reason": link.reason}
    if link.alternatives:
        record["alternatives"] = [entity.uri for entity in link.alternatives]
        record["alternative_entities"] = [_entity_record(entity) for entity in link.alternatives]
    if link.name_span:
        record["name_span"] = link.name_span
    if link.different_from is not None:
        record["different_from"] = link.different_from
    if link.learned:
        record["learned_from_text"] = link.learned
    if link.contenders:
        record["contenders"] = [_entity_record(entity) for entity in link.contenders]
    if link.tag or link.optional or link.parts:
        parts = [_link_record(part, text) for part in link.parts]
        record |= non_empty(tag=link.tag, optional=link.optional, parts=parts)
    return record


def _entity_record(entity: Entity) -> JsonRecord:
    record = {"uri": entity.uri, "same_as": entity.same_as, "label": entity.label, "type": entity.type}
    return record | non_empty(description=entity.description)


def speech_from(record: JsonRecord, misplaced: Misplacements | None = None) -> LinkedSpeech:
    if record.get("id") is None:
        raise ValueError('a speech needs "id"')
    if "text" not in record:
        raise ValueError('a speech needs "text"')
    text = field(record, "text", "") if record["text"] is not None else None
    listed = items(record, "links", dict)
    links = placed_links(listed, lambda link: link_from(link, text), misplaced)
    left_out = len(listed) - len(links) + max(0, field(record, "misplaced", 0))
    if abstentions := [link_from(link, text) for link in items(record, "abstentions", dict)]:
        if not all(link.abstains for link in abstentions):
            raise ValueError('an abstention needs "contenders" and a null "uri"')
        links = list(heapq.merge(links, abstentions, key=lambda link: (link.start, link.end)))
    return LinkedSpeech(
        id=identifier(record, "id"),
        text=text or "",
        links=tuple(links),
        debate=identifier(record, "debate"),
        scene=identifier(record, "scene"),
        date=_date(field(record, "date", "")),
        house=_enum_field(record, "house", House.UNKNOWN),
        language=language_code(language := field(record, "language", "")) or language,
        speaker=_speaker(record),
        department=field(record, "department", ""),
        evaluation_span=span_field(record, "evaluation_span"),
        misplaced=left_out,
        is_tokenised=field(record, "tokenised", False),
    )


def _speaker(speech: JsonRecord) -> Speaker:
    if isinstance(name := speech.get("speaker"), str):  # as in a run that was made from a release's data/test.jsonl
        return Speaker(name=name)
    record: JsonRecord = field(speech, "speaker", {})
    texts = {key: field(record, key, "") for key in ("name", "uri", "party", "portfolio", "surname", "address")}
    return Speaker(role=_enum_field(record, "role", Role.UNKNOWN), same_as=_uris(record, "same_as"), **texts)


def link_from(record: JsonRecord, text: str | None, depth: int = 0) -> Link:
    if depth > records.MAX_NESTING:
        raise ValueError(f"links are nested more than {records.MAX_NESTING} deep")
    start, end = offset(record, "start", "a link"), offset(record, "end", "a link")
    check_span(start, end, text, phrase := field(record, "text", ""))
    if "uri" not in record:
        raise ValueError(f'the link at {start}-{end} needs "uri", which is null for NIL')
    entity = None if record["uri"] is None else _entity(record)
    details: dict[str, Any] = {}
    for key in record:
        if key in _DETAILS:
            name, read = _DETAILS[key]
            details[name] = read(record)
    if entity and not details.get("alternatives") and is_filler(entity.uri):
        entity = None
    if "verdict" in record:
        verdict = _enum_field(record, "verdict", Verdict.LINK if entity else Verdict.NIL)
        if (verdict is Verdict.LINK) != bool(entity):
            raise ValueError(f'the link at {start}-{end} has the verdict "{verdict}" but {"a" if entity else "no"} URI')
        details["rejected"] = verdict is Verdict.NOT_A_MENTION
    if not entity and details.get("alternatives"):
        raise ValueError(f'the link at {start}-{end} has "alternatives" but no URI')
    if "parts" in record:
        details["parts"] = tuple(link_from(part, text, depth + 1) for part in items(record, "parts", dict))
    return Link(shared(start), shared(end), entity, phrase=shared(phrase), **details)


def _entity(record: JsonRecord) -> Entity:
    if not (uri := field(record, "uri", "")).strip():
        raise ValueError('a "uri" is empty; write null for NIL')
    label, type = field(record, "label", ""), field(record, "type", "")
    return shared_entity(uri, label, type, _uris(record, "same_as"), field(record, "description", ""))


def _score(record: JsonRecord) -> float | None:
    score = record["score"]
    return score if score is None or type(score) in (float, int) else field(record, "score", 0.0)


def _different_from(record: JsonRecord) -> tuple[str, ...] | None:
    return None if record["different_from"] is None else _uris(record, "different_from")


def _alternatives(record: JsonRecord) -> tuple[Entity, ...]:
    """ "alternatives" decides which there are, so editing that list is enough. "alternative_entities" adds details."""
    described = {entity.uri: entity for entity in map(_entity, items(record, "alternative_entities", dict))}
    return tuple(described.get(uri) or Entity(uri) for uri in _uris(record, "alternatives"))


def _date(text: str) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text).date() if text else None
    except ValueError:
        if day := read_day(text):
            return day
        raise ValueError(f'"date" should be like 2012-10-02, found {reprlib.repr(text)}') from None


def _uris(record: JsonRecord, key: str) -> tuple[str, ...]:
    if not (value := record.get(key)) or value == [None] or (isinstance(value, str) and is_filler(value)):
        return ()
    return identifiers(items(record, key, str))


def _enum_field(record: JsonRecord, key: str, default: EnumMember) -> EnumMember:
    if not (word := field(record, key, "").strip().lower()):
        return default
    try:
        return type(default)(word)
    except ValueError:
        choices = ", ".join(filter(None, type(default)))
        raise ValueError(f'"{key}" should be one of {choices}; found {reprlib.repr(word)}') from None


# The keys that a link may lack, each with its field of `Link` and the function that reads it.
_DETAILS: dict[str, tuple[str, Callable[[JsonRecord], Any]]] = {
    "system": ("system", lambda record: shared(field(record, "system", ""))),
    "score": ("score", _score),
    "reason": ("reason", lambda record: shared(field(record, "reason", ""))),
    "contenders": ("contenders", lambda record: tuple(map(_entity, items(record, "contenders", dict)))),
    "alternatives": ("alternatives", _alternatives),
    "learned_from_text": ("learned", lambda record: _enum_field(record, "learned_from_text", Learned.NO)),
    "different_from": ("different_from", _different_from),
    "tag": ("tag", lambda record: field(record, "tag", "")),
    "optional": ("optional", lambda record: field(record, "optional", False)),
    "name_span": ("name_span", lambda record: span_field(record, "name_span")),
}
