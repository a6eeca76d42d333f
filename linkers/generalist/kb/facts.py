"""The facts that sources give the builder, and the shards that hold them.

A shard is a scratch database with the facts of one table, one gold or one chunk of a dump. Titles are spelled by
`page_title` or `stored_title`.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from linkers.links import EntityType

NIL = ""  # the title of a link that has no entity


class AnchorCount(NamedTuple):
    mention: str
    title: str
    links: float = 0  # on Wikipedia
    wikidata: str | None = None
    gold: int = 0  # in gold or a run
    linked: int = 0  # the links of either kind that stand in running text, for the link probability


class AnchorContext(NamedTuple):
    mention: str
    title: str
    words: str  # from `context_words`, separated by spaces


class PageFacts(NamedTuple):
    title: str
    description: str = ""
    type: EntityType = EntityType.UNKNOWN
    wikidata: str | None = None
    label: str = ""  # if the title is not its name
    same_as: str = ""  # separated by spaces
    id: int | None = None  # in a dump
    is_disambiguation: bool = False
    is_listed: bool = True  # by Wikipedia or a table, and not just linked to in gold


class PageProperty(NamedTuple):
    id: int
    wikidata: str | None
    is_disambiguation: bool


class Redirect(NamedTuple):
    title: str
    target: str


class LinkedText(NamedTuple):
    """An article or a speech, with the start, end and title of each of its links."""

    text: str
    links: list[tuple[int, int, str]]


Fact = AnchorCount | AnchorContext | PageFacts | PageProperty | Redirect | LinkedText

_BATCH = 20_000  # facts in memory at once
_TABLES: dict[Any, str] = {
    AnchorCount: "anchors",
    AnchorContext: "contexts",
    PageFacts: "pages",
    PageProperty: "properties",
    Redirect: "redirects",
    LinkedText: "passages",
}


def section_page(title: str, target: str, section: str) -> PageFacts:
    """A redirect to a section is about something else than the whole page, so it is an entity of its own."""
    return PageFacts(title, f"in {target}, under {section.replace('_', ' ')}")


def write_shard(path: Path, facts: Iterable[Fact]) -> Path:
    with closing(sqlite3.connect(path)) as shard:
        shard.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;")
        for kind, table in _TABLES.items():
            shard.execute(f"CREATE TABLE {table} ({', '.join(kind._fields)})")
        facts = iter(facts)
        while batch := list(islice(facts, _BATCH)):
            by_kind: dict[Any, list[Any]] = defaultdict(list)
            for fact in batch:
                by_kind[type(fact)].append(fact)
            by_kind[LinkedText] = [(text, orjson.dumps(links)) for text, links in by_kind[LinkedText]]
            for kind, rows in by_kind.items():
                shard.executemany(f"INSERT INTO {_TABLES[kind]} VALUES ({','.join('?' * len(kind._fields))})", rows)
        shard.commit()
    return path


def read_texts(path: Path) -> Iterator[LinkedText]:
    with closing(sqlite3.connect(path)) as shard:
        for text, links in shard.execute("SELECT text, links FROM passages"):
            yield LinkedText(text, orjson.loads(links))
