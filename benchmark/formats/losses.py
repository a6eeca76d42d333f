"""Kinds of data that some formats cannot hold. Each is removed and counted before writing, so the count is exact."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from benchmark.formats.elevant import NUMERIC
from benchmark.formats.pooled import NOT_IN_XML
from benchmark.formats.records import in_text_order
from benchmark.identity_questions import public_ids
from linkers.debate import House, Speaker
from linkers.identity import WIKIDATA, canonical
from linkers.links import Entity, EntityType, Learned, Link, LinkedSpeech

Cleared = TypeVar("Cleared", LinkedSpeech, Link, Entity)


class Loss(NamedTuple):
    name: str
    # Returns the speech without this data (None if it cannot be written at all), and the number of removals.
    remove: Callable[[LinkedSpeech], tuple[LinkedSpeech | None, int]]


def apply_losses(losses: Sequence[Loss], speeches: Iterable[LinkedSpeech]) -> tuple[list[LinkedSpeech], Counter[str]]:
    """What is left of the speeches, and the number of removals by the name of the loss."""
    kept, counts = [], Counter[str]()
    for speech in speeches:
        for loss in losses:
            rest, count = loss.remove(speech)
            counts[loss.name] += count
            if rest is None:
                break
            speech = rest
        else:
            kept.append(speech)
    return kept, +counts


def _cleared(value: Cleared, empty: dict[str, Any]) -> Cleared:
    return value if all(getattr(value, key) == blank for key, blank in empty.items()) else replace(value, **empty)


def _speech_fields(name: str, **empty: object) -> Loss:
    return Loss(name, lambda speech: ((rest := _cleared(speech, empty)), rest is not speech))


def _speeches(name: str, is_lost: Callable[[LinkedSpeech], bool]) -> Loss:
    return Loss(name, lambda speech: (None, 1) if is_lost(speech) else (speech, 0))


def _each_link(name: str, change: Callable[[Link, str], Link | None]) -> Loss:
    """`change` takes a link and its speech's text. It returns that link if nothing is lost, or None to drop it."""

    def remove(speech: LinkedSpeech) -> tuple[LinkedSpeech, int]:
        changed = [change(link, speech.text) for link in speech.links]
        count = sum(new is not old for new, old in zip(changed, speech.links, strict=True))
        return (replace(speech, links=tuple(filter(None, changed))) if count else speech), count

    return Loss(name, remove)


def _link_fields(name: str, **empty: object) -> Loss:
    return _each_link(name, lambda link, text: _cleared(link, empty))


def _each_entity(name: str, change: Callable[[Entity], Entity]) -> Loss:
    def change_link(link: Link, text: str) -> Link:
        entity, alternatives = link.entity and change(link.entity), tuple(map(change, link.alternatives))
        same = entity is link.entity and alternatives == link.alternatives
        return link if same else replace(link, entity=entity, alternatives=alternatives)

    return _each_link(name, change_link)


def _entity_fields(name: str, **empty: object) -> Loss:
    return _each_entity(name, lambda entity: _cleared(entity, empty))


def _with_one_uri(entity: Entity) -> Entity:
    """Keep only one URI: Wikidata's if there is one, since that is what other tools compare."""
    if not entity.same_as:
        return entity
    uri = next((uri for uri in map(canonical, entity.uris) if uri.startswith(WIKIDATA)), entity.uri)
    return replace(entity, uri=uri, same_as=())


def _with_bare_alternatives(link: Link, text: str) -> Link:
    bare = tuple(Entity(_with_one_uri(entity).uri) for entity in link.alternatives)
    return _cleared(link, {"alternatives": bare})


def _without_questions(link: Link, text: str) -> Link:
    """They matter where something was ruled out, or where an entity has only a local id."""
    matters = link.different_from or (link.different_from is not None and not all(map(public_ids, link.entities)))
    return replace(link, different_from=None) if matters else link


def _trimmed(link: Link, text: str) -> Link | None:
    phrase = text[link.start : link.end]
    if phrase == (core := phrase.strip()):
        return link
    start = link.start + len(phrase) - len(phrase.lstrip())
    return replace(link, start=start, end=start + len(core)) if core else None


def _without_speaker_details(speech: LinkedSpeech) -> tuple[LinkedSpeech, int]:
    rest = _cleared(speech, {"speaker": Speaker(speech.speaker.name, party=speech.speaker.party)})
    return rest, rest is not speech


def _without_clashes(name: str, clash: Callable[[Link, Link], bool]) -> Loss:
    """Of two links that clash, keep the one that starts first, or the longer if both start together."""

    def remove(speech: LinkedSpeech) -> tuple[LinkedSpeech, int]:
        kept: list[Link] = []
        for link in sorted(speech.links, key=lambda link: (link.start, -link.end)):
            if not kept or not clash(kept[-1], link):
                kept.append(link)
        return replace(speech, links=in_text_order(kept)), len(speech.links) - len(kept)

    return Loss(name, remove)


def _without_controls(speech: LinkedSpeech) -> tuple[LinkedSpeech, int]:
    text, count = NOT_IN_XML.subn("\ufffd", speech.text)
    return replace(speech, text=text), count


def _outside_wikidata(speech: LinkedSpeech) -> tuple[LinkedSpeech, int]:
    """Count these entities but keep them, since Tellers can read them back."""
    return speech, sum(not canonical(link.entity.uri).startswith(WIKIDATA) for link in speech.links if link.entity)


ABSTENTIONS = _each_link("abstentions", lambda link, text: None if link.abstains else link)
REJECTED = _each_link("phrases judged not to be a mention", lambda link, text: None if link.rejected else link)
OVERLAPS = _without_clashes("links that overlap another", lambda a, b: b.start < a.end)
SAME_SPAN = _without_clashes("second links on one span", lambda a, b: (a.start, a.end) == (b.start, b.end))
PADDING = _each_link("spaces at the edge of a link", _trimmed)
ALTERNATIVES = _link_fields("other valid entities of a phrase", alternatives=())
ALTERNATIVE_DETAILS = _each_link("names, types and further URIs of alternatives", _with_bare_alternatives)
OPTIONAL = _link_fields("marks of optional phrases", optional=False)
PARTS = _link_fields("nested labels of a phrase", parts=())
NAMES = _link_fields("bare names that are as right as their phrase", name_span=None)
SAME_AS = _each_entity("further URIs of an entity", _with_one_uri)
OUTSIDE_WIKIDATA = Loss("entities without a Wikidata id, written by their URI", _outside_wikidata)
LABELS = _entity_fields("names of entities", label="")
TYPES = _entity_fields("types of entities", type=EntityType.UNKNOWN)
DESCRIPTIONS = _entity_fields("descriptions of entities", description="")
TAGS = _link_fields("other tools' own tags", tag="")
NON_NUMERIC_TAGS = _each_link(TAGS.name, lambda link, _: link if link.tag in NUMERIC else _cleared(link, {"tag": ""}))
SCORES = _link_fields("scores", score=None)
SYSTEMS = _link_fields("names of who made a link", system="")
LEARNED = _link_fields("marks of text that the system learned from", learned=Learned.NO)
QUESTIONS = _each_link("marks that leave a link to a public id unjudged", _without_questions)
REASONS = _link_fields("reasons and contenders", reason="", contenders=())

TEXTS = _speech_fields("texts", text="")
IDS = _speech_fields("ids of speeches", id="")
GROUPS = _speech_fields("debates, scenes and departments of speeches", debate="", scene="", department="")
DATES = _speech_fields("dates and houses of speeches", date=None, house=House.UNKNOWN)
LANGUAGES = _speech_fields("languages of speeches", language="")
SPEAKERS = _speech_fields("speakers", speaker=Speaker())
SPEAKER_DETAILS = Loss("URIs and offices of speakers", _without_speaker_details)
EVALUATION_SPANS = _speech_fields("evaluation spans", evaluation_span=None)
MISPLACED = _speech_fields("counts of misplaced phrases that were left out", misplaced=0)
CONTROLS = Loss("control characters", _without_controls)
UNLINKED = _speeches("speeches without links", lambda speech: not speech.links)
BLANK = _speeches("speeches without words", lambda speech: not speech.text.strip())
