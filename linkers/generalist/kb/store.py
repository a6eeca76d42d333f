"""The knowledge base: a read-only SQLite file of Wikipedia's entities and the names that link to them."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from linkers.debate import Debate, one_line
from linkers.errors import BadFile, UserError
from linkers.file_system import IS_WINDOWS, read_only_uri
from linkers.generalist.languages import language_of
from linkers.generalist.words import fold, name_key, page_title, straighten
from linkers.identity import WIKIDATA, canonical, wikipedia_page, wikipedia_uri
from linkers.links import Entity, EntityType

APPLICATION_ID = int.from_bytes(b"TlKb")
# Every later version must open format 3. So a new table or setting is optional, and none changes its meaning, which
# includes the names of a model's features.
FORMAT_VERSION = 3

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};

CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,  -- empty if it is the title
    folded TEXT NOT NULL,
    description TEXT NOT NULL,
    type TEXT NOT NULL,
    wikidata TEXT,
    same_as TEXT NOT NULL,
    links REAL NOT NULL,
    is_listed INTEGER NOT NULL
);
CREATE TABLE redirects (title TEXT PRIMARY KEY, entity INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE mentions (
    key TEXT,
    text TEXT,
    id INTEGER NOT NULL,
    nil INTEGER NOT NULL,
    linked INTEGER NOT NULL,
    occurrences INTEGER NOT NULL,
    PRIMARY KEY (key, text)
) WITHOUT ROWID;
CREATE TABLE senses (
    mention INTEGER,
    entity INTEGER,
    links REAL NOT NULL,
    gold INTEGER NOT NULL,
    PRIMARY KEY (mention, entity)
) WITHOUT ROWID;
CREATE TABLE contexts (
    mention INTEGER,
    entity INTEGER,
    counts BLOB NOT NULL,  -- JSON: how often each word stands near the mention
    PRIMARY KEY (mention, entity)
);

CREATE TABLE common_words (word TEXT PRIMARY KEY) WITHOUT ROWID;  -- those that gold writes in lower case
CREATE TABLE fingerprints (hash INTEGER PRIMARY KEY);  -- of the gold's text; version 0.1.0 wrote no such table
CREATE TABLE weights (model TEXT, feature TEXT, weight REAL NOT NULL, PRIMARY KEY (model, feature)) WITHOUT ROWID;
"""

_ENTITY = "entities.title, label, description, type, wikidata, same_as"
_TITLED = f"""
SELECT {_ENTITY} FROM entities WHERE title = ? AND is_listed >= ?
UNION ALL SELECT {_ENTITY} FROM redirects JOIN entities ON id = entity WHERE redirects.title = ?
"""
_LAST_CHARACTER = "\U0010ffff"


class ModelName(StrEnum):
    """The linear models that a knowledge base can hold."""

    SPANS = "span filter"
    SENSES = "sense ranker"
    PHRASES = "phrase re-ranker"


class Sense(NamedTuple):
    """One thing that a mention can mean, and how often it does."""

    id: int
    entity: Entity
    links: float  # on Wikipedia
    gold: int  # in gold and runs


class MentionCounts(NamedTuple):
    id: int
    text: str
    senses: list[Sense]  # the commonest first
    nil: int  # how often gold gives it no entity
    linked: int  # how often it is a link in the articles and gold that were read
    occurrences: int  # how often it stands in them at all
    rare_links: float = 0  # to senses that were left out of the list

    @property
    def links(self) -> float:
        return self.rare_links + sum(sense.links for sense in self.senses)

    @property
    def gold(self) -> int:
        return self.nil + sum(sense.gold for sense in self.senses)

    @property
    def link_probability(self) -> float | None:
        """The share of its occurrences that are links. None for an anchor that is known only from a table."""
        return min(1, self.linked / self.occurrences) if self.linked and self.occurrences else None


def stored_title(uri: str, language: str) -> str:
    """A page's title. Any other entity is stored as its URI in angle brackets, which no title can have."""
    page = wikipedia_page(uri := canonical(uri))
    return page[1] if page and page[0] == language else f"<{uri}>"


def is_knowledge_base(path: Path) -> bool:
    """Whether the file is a knowledge base, of any format version."""
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == APPLICATION_ID


class KnowledgeBase:
    """Opens the file at `path`, or raises `BadFile`. Opening is fast whatever the size, and threads may share one."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        try:
            if not is_knowledge_base(self.path):
                raise BadFile(path, "not a knowledge base. Make one with `tellers kb build`.")
        except OSError as error:
            raise BadFile(path, error.strerror or str(error)) from error
        self._file = self.path.resolve()
        self._stamp = _stamp(self._file)
        self._database: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        with _all_lock:
            _all.add(self)
        [(version,)] = self._rows("PRAGMA user_version")
        if version != FORMAT_VERSION:
            self.close()
            cause = f"a knowledge base of format {version}, but this Tellers reads format {FORMAT_VERSION}"
            raise BadFile(path, f"{cause}. Build it again with `tellers kb build`, or upgrade Tellers.")
        settings = dict(self._rows("SELECT name, value FROM settings"))
        self.language: str = settings["language"]
        self.has_anchors = bool(settings["has_anchors"])
        self.has_pages = bool(settings["has_pages"])  # or else it was built from gold alone
        self.records_texts = bool(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'fingerprints'"))
        self.has_texts = self.records_texts and bool(self._rows("SELECT 1 FROM fingerprints LIMIT 1"))

    def close(self) -> None:
        """Let go of the file until the next query, unless another thread is in one."""
        if self._lock.acquire(blocking=False):
            if self._database:
                self._close_database()
                self._database = None
            self._lock.release()

    def is_replaced(self) -> bool:
        """Whether its file has been changed, replaced or deleted since it was first opened."""
        return _stamp(self._file) != self._stamp

    def check_language(self, debate: Debate) -> None:
        if (language := language_of(debate, self.language)) != self.language:
            raise UserError(
                f"The knowledge base {self.path.name} is for the language {self.language!r}, "
                f"but debate {debate.id} is in {language!r}."
            )

    def is_title(self, name: str) -> bool:
        """Whether the name is the title of a page itself, and not of a redirect."""
        entity = self.titled(name)
        return entity is not None and entity.label == page_title(name, self.language)

    def entity(self, uri: str) -> Entity | None:
        """The entity with this Wikipedia, DBpedia, Wikidata or gold URI, after redirects. None if there is none."""
        uri = canonical(uri)
        if uri.startswith(WIKIDATA):
            by_item = f"SELECT {_ENTITY} FROM entities WHERE wikidata = ? ORDER BY links DESC, title LIMIT 1"
            return next(self._entities(by_item, uri.removeprefix(WIKIDATA)), None)
        return self.stored_as(stored_title(uri, self.language))

    def titled(self, name: str) -> Entity | None:
        """The entity with this title, after redirects. Pages that only gold names are left out."""
        title = page_title(name, self.language)
        return next(self._entities(_TITLED, title, True, title), None)

    def stored_as(self, title: str) -> Entity | None:
        return next(self._entities(_TITLED, title, False, title), None)

    def search(self, text: str, limit: int = 10) -> list[Entity]:
        """Up to `limit` entities of this anchor or title, in any case and commonest first; then those that start so."""
        name = one_line(text.replace("_", " "))
        if not name:
            return []
        found = dict.fromkeys(self._named(name, limit))
        if len(found) < limit:
            found |= dict.fromkeys(self._starting_with(name, limit + len(found)))
        return list(islice(found, limit))

    def mention(self, text: str) -> MentionCounts | None:
        """The counts of the mention with exactly this text."""
        return next((mention for mention in self.mentions(name_key(text)) if mention.text == straighten(text)), None)

    def mentions(self, key: str) -> list[MentionCounts]:
        """All mentions that have this `name_key`."""
        rows = self._rows("SELECT id, text, nil, linked, occurrences FROM mentions WHERE key = ?", key)
        return [MentionCounts(id, text, self._senses(id), *counts) for id, text, *counts in rows]

    def has_longer(self, key: str) -> bool:
        """Whether the `name_key` of any mention has more words after these."""
        return bool(self._rows("SELECT 1 FROM mentions WHERE key > ? AND key < ? LIMIT 1", key + " ", key + "!"))

    def word_counts(self, mention: int) -> dict[int, dict[str, int]]:
        """By sense, how often each word stands near the mention."""
        rows = self._rows("SELECT entity, counts FROM contexts WHERE mention = ?", mention)
        return {sense: orjson.loads(counts) for sense, counts in rows}

    def common_words(self) -> frozenset[str]:
        return frozenset(word for (word,) in self._rows("SELECT word FROM common_words"))

    def has_gold(self) -> bool:
        """Slow when the answer is no, since it then reads every sense."""
        return bool(self._rows("SELECT 1 FROM senses WHERE gold LIMIT 1"))

    def known_fingerprints(self, fingerprints: Sequence[int]) -> set[int]:
        query = "SELECT hash FROM json_each(?) CROSS JOIN fingerprints ON hash = value"
        return {hash for (hash,) in self._rows(query, orjson.dumps(fingerprints).decode())}

    def weights(self, model: ModelName) -> dict[str, float]:
        """Empty if there was too little to learn that model from."""
        return dict(self._rows("SELECT feature, weight FROM weights WHERE model = ?", model))

    def _senses(self, mention: int) -> list[Sense]:
        query = f"""
            SELECT entity, senses.links, gold, {_ENTITY} FROM senses JOIN entities ON entities.id = entity
            WHERE mention = ? ORDER BY senses.links DESC, gold DESC, entities.links DESC, title"""
        return [
            Sense(id, self._entity(*entity), links, gold) for id, links, gold, *entity in self._rows(query, mention)
        ]

    def _named(self, name: str, limit: int) -> Iterator[Entity]:
        query = f"""
            WITH named (entity, links) AS (
                SELECT entity, links + gold FROM mentions JOIN senses ON mention = id WHERE key = ? AND fold(text) = ?
                UNION ALL SELECT id, 0 FROM entities WHERE folded = ?
                UNION ALL SELECT entity, 0 FROM redirects WHERE title = ?
            )
            SELECT {_ENTITY} FROM named JOIN entities ON id = entity
            GROUP BY id ORDER BY sum(named.links) DESC, entities.links DESC, title LIMIT ?"""
        return self._entities(query, name_key(name), fold(name), fold(name), page_title(name, self.language), limit)

    def _starting_with(self, name: str, limit: int) -> Iterator[Entity]:
        # The inner query reads only an index, which matters when one letter starts 100,000 titles.
        query = f"""
            SELECT {_ENTITY} FROM entities WHERE id IN (
                SELECT id FROM entities WHERE folded > ? AND folded < ? ORDER BY links DESC, folded LIMIT ?
            ) ORDER BY links DESC, folded"""
        return self._entities(query, fold(name), fold(name) + _LAST_CHARACTER, limit)

    def _entities(self, query: str, *parameters: object) -> Iterator[Entity]:
        return (self._entity(*row) for row in self._rows(query, *parameters))

    def _entity(self, title: str, label: str, description: str, type: str, item: str | None, same_as: str) -> Entity:
        uri = title[1:-1] if title.startswith("<") else wikipedia_uri(self.language, title)
        others = [WIKIDATA + item] if item and WIKIDATA + item != uri else []
        return Entity(uri, label or title, EntityType(type), (*others, *same_as.split()), description)

    def _rows(self, query: str, *parameters: object) -> Sequence[Any]:
        try:
            with self._lock:
                return (self._database or self._connect()).execute(query, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise BadFile(self.path, f"damaged ({error}). Build it again with `tellers kb build`.") from error

    def _connect(self) -> sqlite3.Connection:
        if self.is_replaced():
            raise BadFile(self.path, "it was replaced or removed while in use. Try again.")
        # A build replaces the file and never edits it, so SQLite needs no locks.
        self._database = sqlite3.connect(read_only_uri(self._file), uri=True, check_same_thread=False)
        self._close_database = weakref.finalize(self, self._database.close)
        self._database.create_function("fold", 1, fold, deterministic=True)
        return self._database


_all: weakref.WeakSet[KnowledgeBase] = weakref.WeakSet()
_all_lock = threading.Lock()


def close_knowledge_bases() -> None:
    """Close all that this process has open, since Windows lets nobody replace or delete an open file.

    Elsewhere they stay open, and go on reading the version with which they began.
    """
    if IS_WINDOWS:
        with _all_lock:
            for kb in _all:
                kb.close()


def _stamp(file: Path) -> tuple[int, ...]:
    with suppress(OSError):
        stat = file.stat()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns
    return ()


def required_kb(path: Path | None, system: str) -> KnowledgeBase:
    if not path:
        raise UserError(f"The system {system} needs a knowledge base. Make one with `tellers kb build`.")
    return KnowledgeBase(path)
