"""ELEVANT's JSON Lines: benchmarks, linked articles, and the simple form of both. See docs/formats.md."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import BinaryIO

import orjson

from benchmark.formats import records
from benchmark.formats.edited_text import with_counted_texts
from benchmark.formats.records import JsonRecord, field, identifier, in_text_order, items, non_empty, offset, span_field
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, canonical
from linkers.links import Entity, EntityType, Link, LinkedSpeech, check_span
from linkers.readers.misplaced import Misplacements, placed_links
from linkers.readers.nif import SPEECH_PREFIX, is_nil

KEYS = frozenset({"labels", "entity_mentions", "predictions"})
_NIL = "<NIL>"
NUMERIC = ("QUANTITY", "DATETIME")
# In order of precedence: Wikidata also classes countries and towns as organisations.
_TYPE_ITEMS = {EntityType.PERSON: "Q215627", EntityType.PLACE: "Q27096213", EntityType.ORGANISATION: "Q43229"}
_IS_NAME = "is_name"  # marks the nested label that holds a phrase's bare name. ELEVANT ignores the key
_MAX_PARTS = 1000  # of one label, at all depths


def parse_elevant(
    content: bytes, file: str, gold: bool, misplaced: Misplacements, tell: Callable[[str], None]
) -> list[LinkedSpeech]:
    """Read the labels if `gold`, and otherwise the predictions. One file can hold both."""
    keys: set[str] = set()
    measured: set[str] = set()  # the articles whose evaluation span confirms the length of their text
    numbers, orphans = count(), list[JsonRecord]()

    def read(article: JsonRecord) -> LinkedSpeech:
        keys.update(article)
        orphans.extend(_orphans(items(article, "labels", dict)) if gold else ())
        speech = _speech(article, next(numbers), gold, misplaced)
        if article.get("evaluation_span") and not speech.evaluation_span:
            measured.add(speech.id)
        return speech

    speeches = records.parse_lines(io.BytesIO(content), file, read, misplaced)
    if orphans:
        tell(f"{file}: passed over {len(orphans):,} of its labels, whose parent is gone, as ELEVANT does")
    if gold and "labels" not in keys:
        raise BadFile(file, 'it has predictions but no "labels", so it is a run and not a gold standard')
    if not gold and keys.isdisjoint({"entity_mentions", "predictions"}):
        raise BadFile(file, 'it has "labels" but no "entity_mentions", so it is a gold standard and not a run')
    counted = iter(with_counted_texts([speech for speech in speeches if speech.id not in measured], file, tell))
    return [speech if speech.id in measured else next(counted) for speech in speeches]


def write_elevant(speeches: Sequence[LinkedSpeech], out: BinaryIO, gold: bool) -> None:
    for number, speech in enumerate(speeches):
        # ELEVANT numbers the articles, and passes the title on to its results.
        article: JsonRecord = {"id": number, "title": SPEECH_PREFIX + speech.id, "text": speech.text}
        article["evaluation_span"] = speech.evaluation_span or (0, len(speech.text))
        article |= non_empty(debate=speech.debate, scene=speech.scene, department=speech.department)
        if gold:
            article["labels"] = _label_records(speech.links)
        else:
            article["entity_mentions"] = list(map(_mention_record, speech.links))
        out.write(orjson.dumps(article, option=orjson.OPT_APPEND_NEWLINE))


def short_id(entity: Entity) -> str:
    """The id that other tools expect: "Q55" for a Wikidata item, and the URI for any other entity."""
    uri = canonical(entity.uri)
    return uri.removeprefix(WIKIDATA) if uri.startswith(WIKIDATA) else entity.uri


def _speech(article: JsonRecord, number: int, gold: bool, misplaced: Misplacements) -> LinkedSpeech:
    text = field(article, "text", "") if "text" in article else None
    earlier = len(misplaced.found)
    if gold:
        links = _labels(items(article, "labels", dict), text, misplaced)
    else:
        mentions = items(article, "entity_mentions", dict) + items(article, "predictions", dict)
        links = placed_links(mentions, lambda mention: _prediction(mention, text), misplaced)
    title = field(article, "title", "")
    id = title.removeprefix(SPEECH_PREFIX) if title.startswith(SPEECH_PREFIX) else identifier(article, "id")
    span = span_field(article, "evaluation_span")
    return LinkedSpeech(
        id=id or str(number),
        text=text or "",
        links=in_text_order(links),
        debate=identifier(article, "debate"),
        scene=identifier(article, "scene"),
        department=field(article, "department", ""),
        evaluation_span=None if span == (0, len(text or "")) else span,
        misplaced=len(misplaced.found) - earlier,
    )


def _prediction(mention: JsonRecord, text: str | None) -> Link:
    uri = _uri(mention, "id")
    return Link(*_span(mention, text), Entity(uri) if uri else None, system=field(mention, "linked_by", ""))


def _orphans(labels: list[JsonRecord]) -> list[JsonRecord]:
    """The labels whose parent is gone. ELEVANT's benchmarks "without coreference" keep the parts of a removed label."""
    ids = {identifier(label, "id") for label in labels}
    return [label for label in labels if label.get("parent") is not None and identifier(label, "parent") not in ids]


def _labels(labels: list[JsonRecord], text: str | None, misplaced: Misplacements) -> list[Link]:
    by_id = {identifier(label, "id"): label for label in labels}
    if any(label.get("children") for label in labels) and len(by_id) < len(labels):
        raise ValueError('nested labels each need an "id" of their own')

    def link(label: JsonRecord, depth: int, visits: Iterator[int]) -> Link:
        if depth > records.MAX_NESTING or next(visits) > _MAX_PARTS:
            raise ValueError(
                f"labels are nested in a circle, more than {records.MAX_NESTING} deep or {_MAX_PARTS} wide"
            )
        children = [str(child) for child in items(label, "children", int)]
        if missing := [child for child in children if child not in by_id]:
            raise ValueError(f"a label has the child {missing[0]}, but no label has that id")
        types = field(label, "type", "").split("|")
        tag = next((type for type in types if type in NUMERIC), "")
        uri = _uri(label, "entity_id")
        name = next((child for child in children if by_id[child].get(_IS_NAME)), None)
        return Link(
            *_span(label, text),
            Entity(uri, field(label, "name", ""), _entity_type(types)) if uri else None,
            tag=tag,
            optional=bool(tag or label.get("optional") or label.get("desc")),
            parts=tuple(link(by_id[child], depth + 1, visits) for child in children if child != name),
            name_span=None if name is None else _span(by_id[name], text),
        )

    listed = {child for label in labels for child in items(label, "children", int)}
    for label in labels:
        if (
            identifier(label, "parent") in by_id
            and label.get("parent") is not None
            and field(label, "id", -1) not in listed
        ):
            raise ValueError(f'the label {field(label, "id", -1)} has a "parent", but is among the "children" of none')
    outermost = (label for label in labels if label.get("parent") is None)
    return placed_links(outermost, lambda label: link(label, 0, count()), misplaced)


def _entity_type(types: list[str]) -> EntityType:
    known = (type for type, item in _TYPE_ITEMS.items() if item in types)
    return next(known, EntityType.OTHER if any(types) else EntityType.UNKNOWN)


def _span(record: JsonRecord, text: str | None) -> tuple[int, int]:
    if not (span := span_field(record, "span")):
        owner = 'a mention without "span"'
        span = offset(record, "start_char", owner), offset(record, "end_char", owner)
    check_span(*span, text)
    return span


def _uri(record: JsonRecord, key: str) -> str:
    """The canonical URI, or "" for NIL. The simple form has "entity_reference" in place of `key`."""
    reference = field(record, "entity_reference" if "entity_reference" in record else key, "").strip()
    return "" if is_nil(reference) else canonical(reference)


def _label_records(links: Iterable[Link]) -> list[JsonRecord]:
    """Flatten nested links into labels that refer to their parent and children by id."""
    labels: list[JsonRecord] = []

    def add(link: Link, parent: int | None, seen: dict[Link, int]) -> int:
        if link not in seen:
            seen[link] = id = len(labels)
            entity = link.entity or Entity(_NIL, "Unknown", EntityType.OTHER)
            type = link.tag if link.tag in NUMERIC else _TYPE_ITEMS.get(entity.type, "OTHER" if entity.type else "")
            record = {"id": id, "span": (link.start, link.end), "entity_id": short_id(entity)}
            labels.append(record | {"name": entity.label, "type": type, "parent": parent})
            children = [add(part, id, seen) for part in link.parts]
            if link.name_span:
                children.append(len(labels))
                name = {"id": len(labels), "span": link.name_span, "parent": id, _IS_NAME: True}
                labels.append(labels[id] | name | non_empty(optional=link.optional))
            labels[id] |= non_empty(children=children, optional=link.optional)
        return seen[link]

    for link in links:
        add(link, None, {})
    return labels


def _mention_record(link: Link) -> JsonRecord:
    id = short_id(link.entity) if link.entity else _NIL
    by = {"recognized_by": link.system, "linked_by": link.system}
    return {"span": (link.start, link.end), "id": id, **by, "candidates": [id] if link.entity else []}
