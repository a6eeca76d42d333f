"""The generalists on Dutch: Wikipedia's own links, MEANTIME's news, and the names in the reference debates."""

import gzip
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

from linkers.generalist.kb.build import build_kb
from linkers.generalist.kb.store import ModelName
from linkers.identity import canonical, wikipedia_uri
from linkers.links import Entity, Link, LinkedSpeech
from tests.environment import MODELS, SHARED
from tests.speed._linking import LINKING, items, linker, ratios, run, scores


def measure(folder):
    return {"wiki_links": wiki_links(folder), "meantime": meantime(folder), "debates": names_in_debates()}


def wiki_links(folder):
    """A fifth of the articles is held out, and the knowledge base is built from the others alone."""
    articles = _articles()
    test = [article for article in articles if zlib.crc32(article.id.encode()) % 5 == 0]
    train = [article for article in articles if zlib.crc32(article.id.encode()) % 5]
    build_kb([train], "nl", kb := folder / "wiki.kb", models=MODELS)
    with closing(sqlite3.connect(bare := shutil.copy(kb, folder / "bare.kb"))) as database, database:
        database.execute("DELETE FROM weights WHERE model = ?", [ModelName.PHRASES])
    linkers = {system: linker(system, kb) for system in ("titles", "prior", "phrases", "generalist")}
    runs = {name: run(each, test, "nl") for name, each in linkers.items()}
    for threshold in 0.2, 0.3, 0.4, 0.5:  # so that the re-ranker is not compared with a badly set baseline
        with patch("linkers.generalist.phrase_linker.THRESHOLD", threshold):
            runs[f"phrases_without_re_ranker_at_{threshold}"] = run(linker("phrases", bare), test, "nl")
    figures = {name: ratios({item for item in items(found) if item[3]}, items(test)) for name, found in runs.items()}
    return figures | {"articles": [len(train), len(test)]}


def meantime(folder):
    """Its links are to English pages, so only gold of its own can teach them. Each topic is held out in turn."""
    topics = [_topic(topic) for topic in sorted((LINKING / "meantime-nl").iterdir())]
    gold = [speech for topic in topics for speech in topic]
    taught = []
    for topic in topics:
        others = [speech for other in topics if other is not topic for speech in other]
        build_kb([others], "nl", folder / "meantime.kb", models=MODELS)
        taught += run(linker("generalist", folder / "meantime.kb"), topic, "nl")
    runs = {system: run(linker(system), gold, "nl") for system in ("titles", "generalist")} | {"taught": taught}
    runs = {name: list(map(_as_english, found)) for name, found in runs.items()}
    return {
        name: {
            "spans": scores(found, gold)["spans"],
            "links": ratios(*({item for item in items(side) if item[3]} for side in (found, gold))),
        }
        for name, found in runs.items()
    }


def names_in_debates():
    """With no knowledge base: the share of links that touch a mention, and of the other names that a link touches."""
    lines = (SHARED / "data" / "reference" / "nl.jsonl").read_text(encoding="utf-8").splitlines()
    paragraphs = [(str(at), each) for at, line in enumerate(lines) for each in json.loads(line)["paragraphs"]]
    gold = [LinkedSpeech(str(at), each["text"], debate=debate) for at, (debate, each) in enumerate(paragraphs)]
    figures = {}
    for system in "titles", "generalist":
        right, found = [], []
        for speech, (_, paragraph) in zip(run(linker(system), gold, "nl"), paragraphs, strict=True):
            mentions = paragraph["mentions"]
            right += (any(_touch(link, mention) for mention in mentions) for link in speech.links)
            names = [mention for mention in mentions if mention["kind"] == "other"]
            found += (any(_touch(link, name) for link in speech.links) for name in names)
        figures[system] = [round(100 * sum(each) / len(each), 1) for each in (right, found)]
    return figures


def _touch(link, mention):
    return link.start < mention["end"] and mention["start"] < link.end


def _articles():
    with gzip.open(LINKING / "wiki-links" / "nl-articles.jsonl.gz") as lines:
        records = {record["url"]: record for record in map(json.loads, lines)}
    return [
        LinkedSpeech(
            url,
            record["text"],
            tuple(Link(at["start"], at["end"], Entity(wikipedia_uri("nl", at["page"]))) for at in record["links"]),
            debate=url,
        )
        for url, record in records.items()
    ]


def _topic(folder):
    return [
        _sentence(f"{file.name}-{number}", file.name, [row.split("\t") for row in block.strip().splitlines()])
        for file in sorted(folder.iterdir())
        for number, block in enumerate(file.read_text(encoding="utf-8").split("\n\n"))
        if block.strip()
    ]


def _sentence(id, document, rows):
    """The outermost names, each with the link of its last token."""
    links, depth, start, offset = [], 0, 0, 0
    for _, token, brackets, uris in rows:
        start = start if depth else offset
        depth += brackets.count("(") - brackets.count(")")
        offset += len(token) + 1
        if ")" in brackets and not depth:
            uri = uris.partition("|")[0].strip()
            links.append(Link(start, offset - 1, Entity(canonical(uri)) if uri.startswith("http") else None))
    return LinkedSpeech(id, " ".join(row[1] for row in rows), tuple(links), debate=document)


def _as_english(speech):
    """A Dutch title counts as right where the English page has the same."""
    linked = ((link, link.entity and Entity(link.entity.uri.replace("//nl.", "//en."))) for link in speech.links)
    links = [replace(link, entity=entity) for link, entity in linked]
    return replace(speech, links=links)
