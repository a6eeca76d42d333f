"""The knowledge base: a read-only SQLite file of Wikipedia's entities and the names that link to them."""

import sqlite3
import threading
import weakref
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from linkers.debate import one_line
from linkers.errors import BadFile
from linkers.identity import WIKIDATA, canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, EntityType

APPLICATION_ID = int.from_bytes(b"TlKb")
FORMAT_VERSION = 1  # changes with the schema, and with the features that `words` counts

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};

CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL UNIQUE,
    folded TEXT NOT NULL,
    description TEXT NOT NULL,
    type TEXT NOT NULL,
    wikidata TEXT,
    links REAL NOT NULL
);
CREATE TABLE redirects (title TEXT PRIMARY KEY, entity INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE mentions (
    folded TEXT,
    text TEXT,
    id INTEGER NOT NULL,
    vocabulary INTEGER NOT NULL DEFAULT 0,  -- distinct words in its contexts
    PRIMARY KEY (folded, text)
) WITHOUT ROWID;
CREATE TABLE senses (
    mention INTEGER,
    entity INTEGER,
    links REAL NOT NULL,
    words INTEGER NOT NULL DEFAULT 0,  -- all words in its contexts
    PRIMARY KEY (mention, entity)
) WITHOUT ROWID;
CREATE TABLE words (
    mention INTEGER,
    word TEXT,
    entity INTEGER,
    count INTEGER NOT NULL,
    PRIMARY KEY (mention, word, entity)
) WITHOUT ROWID;
"""

_ENTITY = "entities.title, description, type, wikidata"
_LAST_CHARACTER = "\U0010ffff"


class Sense(NamedTuple):
    """One thing that a mention can mean."""

    id: int
    entity: Entity
    prior: float  # P(entity | mention)
    words: int  # in all its contexts


class Mention(NamedTuple):
    id: int
    senses: list[Sense]  # the commonest first
    vocabulary: int  # distinct words in the contexts of all its senses


def plain(text: str) -> str:
    """With the straight apostrophes of Wikipedia's titles, where proceedings print curly ones."""
    return text.replace("’", "'")


def fold(text: str) -> str:
    """Equal for names that differ only in case."""
    return plain(text).casefold()


def page_title(name: str) -> str:
    """A title as Wikipedia spells it, with spaces."""
    page = wikipedia_page(wikipedia_uri("en", name))
    return page[1] if page else ""


def is_knowledge_base(path: Path) -> bool:
    """Of any format version."""
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == APPLICATION_ID


class KnowledgeBase:
    """Opening reads next to nothing, whatever the file's size. Threads may share one."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        try:
            if not is_knowledge_base(self.path):
                raise BadFile(path, "not a knowledge base. Make one with `tellers kb build`.")
        except OSError as error:
            raise BadFile(path, error.strerror or str(error)) from error
        # A build replaces the file and never edits it, so SQLite needs no locks.
        address = f"{self.path.resolve().as_uri()}?mode=ro&immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._lock = threading.Lock()
        [(version,)] = self._rows("PRAGMA user_version")
        if version != FORMAT_VERSION:
            cause = f"a knowledge base of format {version}, but this Tellers reads format {FORMAT_VERSION}"
            raise BadFile(path, f"{cause}. Build it again with `tellers kb build`.")
        self.language: str = self._rows("SELECT value FROM settings WHERE name = 'language'")[0][0]

    def entity(self, uri: str) -> Entity | None:
        """The entity behind a Wikipedia, DBpedia or Wikidata URI, after redirects."""
        uri = canonical(uri)
        if uri.startswith(WIKIDATA):
            by_item = f"SELECT {_ENTITY} FROM entities WHERE wikidata = ? ORDER BY links DESC, title LIMIT 1"
            return next(self._entities(by_item, uri.removeprefix(WIKIDATA)), None)
        page = wikipedia_page(uri)
        return self.titled(page[1]) if page and page[0] == self.language else None

    def titled(self, title: str) -> Entity | None:
        """The entity whose page has this title, or is where it redirects."""
        query = f"""
            SELECT {_ENTITY} FROM entities WHERE title = ?
            UNION ALL
            SELECT {_ENTITY} FROM redirects JOIN entities ON id = entity WHERE redirects.title = ?"""
        title = page_title(title)
        return next(self._entities(query, title, title), None)

    def search(self, text: str, limit: int = 10) -> list[Entity]:
        """The entities of this name in any case, the commonest first; then those whose title starts with it."""
        name = one_line(text.replace("_", " "))
        if not name:
            return []
        found = dict.fromkeys(self._named(name, limit))
        if len(found) < limit:
            found |= dict.fromkeys(self._starting_with(name, limit + len(found)))
        return list(islice(found, limit))

    def mention(self, text: str) -> Mention | None:
        """What this text, in this letter case, links to as an anchor."""
        rows = self._rows(
            f"""SELECT mentions.id, vocabulary, entity, senses.links, words, {_ENTITY}
            FROM mentions JOIN senses ON mention = mentions.id JOIN entities ON entities.id = entity
            WHERE mentions.folded = ? AND text = ?
            ORDER BY senses.links DESC, entities.links DESC, title""",
            fold(text),
            plain(text),
        )
        if not rows:
            return None
        total = sum(links for _, _, _, links, *_ in rows)
        senses = [Sense(id, self._entity(*page), links / total, words) for _, _, id, links, words, *page in rows]
        return Mention(id=rows[0][0], senses=senses, vocabulary=rows[0][1])

    def word_counts(self, mention: Mention, words: Collection[str]) -> dict[str, dict[int, int]]:
        """For each of the words that was ever seen around the mention: how often, by sense."""
        query = f"SELECT word, entity, count FROM words WHERE mention = ? AND word IN ({','.join('?' * len(words))})"
        counts: dict[str, dict[int, int]] = {}
        for word, sense, count in self._rows(query, mention.id, *words):
            counts.setdefault(word, {})[sense] = count
        return counts

    def _named(self, name: str, limit: int) -> Iterator[Entity]:
        query = f"""
            WITH named (entity, links) AS (
                SELECT entity, links FROM mentions JOIN senses ON mention = id WHERE folded = ?
                UNION ALL SELECT id, 0 FROM entities WHERE folded = ?
                UNION ALL SELECT entity, 0 FROM redirects WHERE title = ?
            )
            SELECT {_ENTITY} FROM named JOIN entities ON id = entity
            GROUP BY id ORDER BY sum(named.links) DESC, entities.links DESC, title LIMIT ?"""
        return self._entities(query, fold(name), fold(name), page_title(name), limit)

    def _starting_with(self, name: str, limit: int) -> Iterator[Entity]:
        # The inner query reads only an index, which matters when one letter starts 100,000 titles.
        query = f"""
            SELECT {_ENTITY} FROM entities WHERE id IN (
                SELECT id FROM entities WHERE folded > ? AND folded < ? ORDER BY links DESC, folded LIMIT ?
            ) ORDER BY links DESC, folded"""
        return self._entities(query, fold(name), fold(name) + _LAST_CHARACTER, limit)

    def _entities(self, query: str, *parameters: object) -> Iterator[Entity]:
        return (self._entity(*row) for row in self._rows(query, *parameters))

    def _entity(self, title: str, description: str, type: str, wikidata: str | None) -> Entity:
        same_as = (WIKIDATA + wikidata,) if wikidata else ()
        return Entity(wikipedia_uri(self.language, title), title, EntityType(type), same_as, description)

    def _rows(self, query: str, *parameters: object) -> Sequence[Any]:
        try:
            with self._lock:
                return self._database.execute(query, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise BadFile(self.path, f"damaged ({error}). Build it again with `tellers kb build`.") from error
