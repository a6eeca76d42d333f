"""Builds a knowledge base. Facts stream into a scratch database, and SQLite sorts and sums them on disk."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from linkers.errors import BadFile, UserError
from linkers.generalist.facts import Anchor, Context, Fact, Page, Redirect
from linkers.generalist.kb import SCHEMA, fold, is_knowledge_base, plain
from linkers.generalist.languages import language_code
from linkers.generalist.tables import read_table

_BATCH = 20_000  # facts in memory at once

# A failed build is thrown away whole, so neither file needs a journal.
_SCRATCH = """
PRAGMA main.journal_mode = OFF;
PRAGMA main.synchronous = OFF;
PRAGMA main.cache_size = -64000;
PRAGMA scratch.journal_mode = OFF;
PRAGMA scratch.synchronous = OFF;
PRAGMA scratch.cache_size = -64000;
CREATE TABLE scratch.anchors (mention, title, links, wikidata);
CREATE TABLE scratch.contexts (mention, title, word, count);
CREATE TABLE scratch.pages (title PRIMARY KEY, description, type, wikidata) WITHOUT ROWID;
CREATE TABLE scratch.moves (title PRIMARY KEY, target) WITHOUT ROWID;
"""

_ADD_PAGE = """
INSERT INTO pages VALUES (?, ?, ?, ?) ON CONFLICT (title) DO UPDATE SET
    description = coalesce(nullif(excluded.description, ''), description),
    type = coalesce(nullif(excluded.type, ''), type),
    wikidata = coalesce(excluded.wikidata, wikidata)
"""

_FOLLOW_REDIRECTS = """
DELETE FROM moves WHERE title = target;

-- A title whose redirects run in a circle gets no target, and stays an entity of its own.
CREATE TABLE scratch.targets (title PRIMARY KEY, target) WITHOUT ROWID;
WITH RECURSIVE chains (title, target) AS (
    SELECT title, target FROM moves
    UNION SELECT chains.title, moves.target FROM chains JOIN moves ON moves.title = chains.target
)
INSERT INTO targets SELECT title, target FROM chains WHERE target NOT IN (SELECT title FROM moves);

UPDATE anchors SET (title, wikidata) = (SELECT target, NULL FROM targets WHERE targets.title = anchors.title)
WHERE title IN (SELECT title FROM targets);
UPDATE contexts SET title = (SELECT target FROM targets WHERE targets.title = contexts.title)
WHERE title IN (SELECT title FROM targets);
DELETE FROM pages WHERE title IN (SELECT title FROM targets);
"""

_SUM_ENTITIES = """
-- Anchors that disagree on a Wikidata id give none, since a wrong one would merge two entities.
WITH titles (title, links, wikidata) AS (
    SELECT title, links, wikidata FROM anchors
    UNION ALL SELECT title, 0, NULL FROM pages
    UNION ALL SELECT target, 0, NULL FROM targets
), sums (title, links, wikidata) AS (
    SELECT title, sum(links), CASE WHEN min(wikidata) = max(wikidata) THEN min(wikidata) END FROM titles GROUP BY title
)
INSERT INTO entities (title, folded, description, type, wikidata, links)
SELECT title, fold(title), coalesce(description, ''), coalesce(type, ''), coalesce(pages.wikidata, sums.wikidata), links
FROM sums LEFT JOIN pages USING (title);

CREATE INDEX entities_by_folded ON entities (folded, links);
CREATE INDEX entities_by_wikidata ON entities (wikidata) WHERE wikidata IS NOT NULL;
INSERT INTO redirects SELECT targets.title, id FROM targets JOIN entities ON entities.title = target;
"""

_SUM_SENSES = """
CREATE TABLE scratch.names (id INTEGER PRIMARY KEY, mention TEXT UNIQUE);
INSERT INTO names (mention) SELECT mention FROM anchors WHERE links > 0 GROUP BY mention;

INSERT INTO senses (mention, entity, links)
SELECT names.id, entities.id, sum(anchors.links)
FROM anchors CROSS JOIN names USING (mention) CROSS JOIN entities USING (title)
WHERE anchors.links > 0 GROUP BY 1, 2;

-- Contexts matter only where there is a choice.
INSERT INTO words
SELECT names.id, word, entities.id, sum(count)
FROM contexts CROSS JOIN names USING (mention) CROSS JOIN entities USING (title)
WHERE EXISTS (SELECT 1 FROM senses WHERE senses.mention = names.id AND entity = entities.id)
  AND EXISTS (SELECT 1 FROM senses WHERE senses.mention = names.id AND entity != entities.id)
GROUP BY 1, 2, 3;

UPDATE senses SET words = sums.words
FROM (SELECT mention, entity, sum(count) AS words FROM words GROUP BY 1, 2) AS sums
WHERE (senses.mention, senses.entity) = (sums.mention, sums.entity);

INSERT INTO mentions
SELECT fold(mention), mention, id, (SELECT count(DISTINCT word) FROM words WHERE words.mention = id)
FROM names ORDER BY 1, 2;
"""


def build_kb(
    sources: Sequence[Path], language: str, out: Path, tell: Callable[[str], None] = lambda message: None
) -> None:
    """`out` appears whole or not at all, and a knowledge base that is already there stays until then."""
    language = language_code(language)
    if out.exists() and out.stat().st_size and not is_knowledge_base(out):
        raise BadFile(out, "exists and is not a knowledge base, so it is not replaced. Choose another name.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as folder:
        draft = Path(folder, "draft")
        try:
            summary = _write(draft, sources, language, tell)
        except sqlite3.OperationalError as error:
            raise BadFile(out, f"cannot be written: {error}.") from error
        with draft.open("r+b") as file:
            os.fsync(file)
        draft.replace(out)
    tell(f"Wrote {out}: {summary}.")


def _write(draft: Path, sources: Sequence[Path], language: str, tell: Callable[[str], None]) -> str:
    with closing(sqlite3.connect(draft)) as database:
        database.create_function("fold", 1, fold, deterministic=True)
        database.execute("ATTACH ? AS scratch", [str(draft.with_name("scratch"))])
        database.executescript(_SCRATCH + SCHEMA)
        database.execute("INSERT INTO settings VALUES ('language', ?)", [language])
        for source in sources:
            tell(f"Reading {source}")
            _stage(database, read_table(source, language, tell))
        database.executescript(_FOLLOW_REDIRECTS + _SUM_ENTITIES + _SUM_SENSES)
        entities, mentions, with_contexts = database.execute(
            "SELECT (SELECT count(*) FROM entities), count(*), count(nullif(vocabulary, 0)) FROM mentions"
        ).fetchone()
    if not entities:
        raise UserError("The sources name no entity. Add a table of anchors or of entities.")
    return f"{entities:,} entities, {mentions:,} mentions, {with_contexts:,} of them with a context model"


def _stage(database: sqlite3.Connection, facts: Iterator[Fact]) -> None:
    while batch := list(islice(facts, _BATCH)):
        anchors = ((plain(fact.mention), *fact[1:]) for fact in batch if isinstance(fact, Anchor))
        pages = (fact for fact in batch if isinstance(fact, Page))
        redirects = (fact for fact in batch if isinstance(fact, Redirect))
        contexts = (fact for fact in batch if isinstance(fact, Context))
        words = Counter((plain(mention), title, word) for mention, title, words in contexts for word in words)
        database.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?)", anchors)
        database.executemany(_ADD_PAGE, pages)
        database.executemany("INSERT OR REPLACE INTO moves VALUES (?, ?)", redirects)
        database.executemany("INSERT INTO contexts VALUES (?, ?, ?, ?)", ((*key, n) for key, n in words.items()))
