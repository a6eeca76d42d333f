"""Writes the formats that hold the gold and every run in one file: XML, and Label Studio's tasks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from operator import attrgetter
from typing import BinaryIO, NamedTuple

import orjson

from benchmark.formats.records import JsonRecord, non_empty
from benchmark.pooling import overlap_groups
from linkers.links import EntityType, Link, LinkedSpeech, Verdict

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DEBATE = attrgetter("debate", "date", "house", "language")
_LABELS = [*(type.value for type in EntityType if type), "entity", Verdict.NIL, Verdict.NOT_A_MENTION]
LABEL_STUDIO_CONFIG = "\n".join(
    [
        '<View>\n  <Labels name="type" toName="text">',
        *(f'    <Label value="{label}"/>' for label in _LABELS),
        '  </Labels>\n  <Text name="text" value="$text"/>',
        '  <TextArea name="link" toName="text" perRegion="true" editable="true"/>\n</View>\n',
    ]
)


class Layer(NamedTuple):
    """A gold standard or one run, to be written."""

    name: str
    speeches: Sequence[LinkedSpeech]
    is_gold: bool = False


LinksByLayer = list[tuple[Layer, Sequence[Link]]]  # of one speech


def write_xml(layers: Sequence[Layer], out: BinaryIO) -> None:
    """Overlapping links are one <phrase> in the text, and follow it as the <annotation>s of that phrase."""
    from lxml import etree

    def add(parent: etree._Element, tag: str, **attributes: object) -> etree._Element:
        given = {key.replace("_", "-"): str(value) for key, value in attributes.items() if value not in ("", None)}
        return etree.SubElement(parent, tag, {key: NOT_IN_XML.sub("\ufffd", value) for key, value in given.items()})

    sample, numbers = etree.Element("sample"), count(1)
    by_debate = groupby(_speeches_with_links(layers), lambda pair: _DEBATE(pair[0]))
    for (id, date, house, language), of_debate in by_debate:
        debate = add(sample, "debate", id=id, date=date, house=house, language=language)
        for (id, department), of_scene in groupby(of_debate, lambda pair: (pair[0].scene, pair[0].department)):
            scene = add(debate, "scene", id=id, department=department)
            for speech, by_layer in of_scene:
                who = speech.speaker
                element = add(scene, "speech", id=speech.id, speaker=who.name, party=who.party)
                text = add(element, "text")
                phrases = overlap_groups((link, (layer, link)) for layer, links in by_layer for link in links)
                starts = [*(phrase.start for phrase in phrases), len(speech.text)]
                text.text = speech.text[: starts[0]]
                for (start, end, links), following in zip(phrases, starts[1:], strict=True):
                    name = f"p{next(numbers)}"
                    phrase = add(text, "phrase", id=name, start=start, end=end)
                    phrase.text, phrase.tail = speech.text[start:end], speech.text[end:following]
                    for layer, link in links:
                        tag = "gold" if layer.is_gold else "annotation"
                        facts = {"start": link.start, "end": link.end, "verdict": link.verdict, "score": link.score}
                        facts |= zip(("name_start", "name_end"), link.name_span or (), strict=False)
                        annotation = add(element, tag, phrase=name, by=layer.name, **facts)
                        for entity in link.entities:
                            about = {"label": entity.label, "type": entity.type, "same_as": " ".join(entity.same_as)}
                            add(annotation, "entity", uri=entity.uri, **about)
    # lxml does not indent inside a <text>, because its `.text` is always set, if only to an empty string.
    out.write(etree.tostring(sample, xml_declaration=True, encoding="UTF-8", pretty_print=True))


def write_label_studio(layers: Sequence[Layer], out: BinaryIO) -> None:
    """A task for each speech, with the gold as its annotation and each run as a prediction."""
    tasks = []
    for speech, by_layer in _speeches_with_links(layers):
        about = non_empty(debate=speech.debate, scene=speech.scene, department=speech.department)
        data = {"text": speech.text, "speech": speech.id, **about}
        task: JsonRecord = {"data": data, "annotations": [], "predictions": []}
        for layer, links in by_layer:
            result = [part for at, link in enumerate(links) for part in _region(f"r{at}", link, speech.text)]
            if layer.is_gold:
                task["annotations"].append({"ground_truth": True, "result": result})
            else:
                task["predictions"].append({"model_version": layer.name, "result": result})
        tasks.append(task)
    out.write(orjson.dumps(tasks, option=orjson.OPT_APPEND_NEWLINE))


def _speeches_with_links(layers: Sequence[Layer]) -> list[tuple[LinkedSpeech, LinksByLayer]]:
    """Each speech, taken from the first layer that has it, with every layer's links on it."""
    speeches: dict[str, LinkedSpeech] = {}
    links: dict[str, LinksByLayer] = defaultdict(list)
    for layer in layers:
        for speech in layer.speeches:
            speeches.setdefault(speech.id, speech)
            links[speech.id].append((layer, speech.links))
    return [(speech, links[id]) for id, speech in speeches.items()]


def _region(id: str, link: Link, text: str) -> Iterator[JsonRecord]:
    region: JsonRecord = {"id": id, "to_name": "text"}
    span = {"start": link.start, "end": link.end}
    if link.score is not None:
        region |= {"score": link.score}
    label = (link.entity.type or "entity") if link.entity else link.verdict
    value = {**span, "text": text[link.start : link.end], "labels": [label]}
    yield {**region, "from_name": "type", "type": "labels", "value": value}
    if link.entity:
        uris = [entity.uri for entity in link.entities]
        yield {**region, "from_name": "link", "type": "textarea", "value": {**span, "text": uris}}
