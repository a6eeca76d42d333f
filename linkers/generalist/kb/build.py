"""Builds a knowledge base. Facts stream into a scratch database, and SQLite sorts and sums them on disk."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path

import orjson

from linkers.errors import BadFile, UserError
from linkers.file_system import replace_when_free
from linkers.generalist.kb import build_sql, dump
from linkers.generalist.kb.facts import Fact, read_texts, write_shard
from linkers.generalist.kb.fingerprints import fingerprints
from linkers.generalist.kb.source_tables import read_table
from linkers.generalist.kb.store import SCHEMA, KnowledgeBase, is_knowledge_base
from linkers.generalist.languages import language_code
from linkers.generalist.training.gold import TrainingGold
from linkers.generalist.words import fold, name_hash, name_key
from linkers.links import LinkedSpeech
from linkers.parallel.executors import map_on_cores
from linkers.readers.files.compression import first_bytes
from linkers.scratch import scratch_folder

MIN_LINKS_TO_PAGES = 0.85  # the share of links that must reach a page, for the dumps to count as a whole Wikipedia
SAMPLED_ARTICLES = 400  # of the dumps, for `phrases` to learn from
PROGRESS_SECONDS = 5


@dataclass(frozen=True)
class Facts:
    """What a look-up found."""

    facts: Iterable[Fact]


Source = Path | Sequence[LinkedSpeech] | Facts


def check_replaceable(out: Path) -> None:
    if out.exists() and out.stat().st_size and not is_knowledge_base(out):
        raise BadFile(out, "exists and is not a knowledge base, so it is not replaced. Choose another name.")


def build_kb(
    sources: Sequence[Source],
    language: str,
    out: Path,
    tell: Callable[[str], None] = lambda message: None,
    models: Path | None = None,
) -> None:
    """Writes the knowledge base `out`, in the Wikipedia language `language`. An older one stays until it is complete.

    A source is a dump, a table, or the speeches of gold or a run. `tell` receives progress messages. Learning from
    speeches takes a spaCy model, which is kept in the folder `models`. Large dumps are read in new processes, which
    import the program's main module.
    """
    language = language_code(language)
    check_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent, f".{out.name}-") as folder:
        draft = Path(folder, "draft")
        try:
            with closing(sqlite3.connect(draft)) as database, _sorting_in(str(folder), database):
                summary = _KbBuilder(database, draft, language, tell).run(sources, models)
        except sqlite3.OperationalError as error:
            raise BadFile(out, f"cannot be written: {error}.") from error
        with draft.open("r+b") as file:
            os.fsync(file)
        replace_when_free(draft, out, tell)
    tell(f"Wrote {out}: {summary}.")


@contextmanager
def _sorting_in(folder: str, database: sqlite3.Connection) -> Iterator[None]:
    """Large sorts spill to disk, and the system's temporary folder is often small. The setting is the process's."""
    database.execute(f"PRAGMA temp_store_directory = {database.execute('SELECT quote(?)', [folder]).fetchone()[0]}")
    try:
        yield
    finally:
        with closing(sqlite3.connect(":memory:")) as other:  # the first may be in the middle of a transaction
            other.execute("PRAGMA temp_store_directory = ''")


class _KbBuilder:
    def __init__(self, database: sqlite3.Connection, draft: Path, language: str, tell: Callable[[str], None]) -> None:
        self._database, self._draft, self._language, self._tell = database, draft, language, tell
        self._scratch = draft.with_name("scratch")
        self._new_shards = (draft.with_name(f"part-{number}") for number in count())  # names seed the sampling
        self._told_at = time.monotonic()
        for function in fold, name_hash, name_key, count_words:
            database.create_function(function.__name__, 1, function, deterministic=True)
        database.execute("ATTACH ? AS scratch", [str(self._scratch)])
        database.executescript(build_sql.PREPARE + SCHEMA)
        database.execute("INSERT INTO settings VALUES ('language', ?)", [language])

    def run(self, sources: Sequence[Source], models: Path | None) -> str:
        files = list({source.resolve(): source for source in sources if isinstance(source, Path)}.values())
        golds = [TrainingGold(source, self._language) for source in sources if not isinstance(source, Path | Facts)]
        heads = {file: first_bytes(file) for file in files}
        for file, head in heads.items():  # check all files before spending hours on the first
            dump.check_language(file, head, self._language)
        # Where sources disagree about a page, the one that is added later wins.
        speeches = [self._add(write_shard(next(self._new_shards), gold.facts())) for gold in golds]
        dumps = [file for file in files if dump.is_dump(heads[file])]
        articles = list(map(self._add, map_on_cores(dump.read_chunk, self._chunks(dumps), dump.PROCESSES)))
        for file in files:
            if file not in dumps:
                self._add_table(file, heads[file])
        for found in (source for source in sources if isinstance(source, Facts)):
            self._add(write_shard(next(self._new_shards), found.facts))
        self._sum()
        self._count_in_texts(articles, speeches)
        self._database.executescript(build_sql.SUM_CONTEXTS_AND_MENTIONS)
        entities, mentions, with_contexts = self._database.execute(build_sql.SUMMARY).fetchone()
        if not entities:
            raise UserError("The sources name no entity. Add a dump, gold, or a table of anchors or of entities.")
        self._store_fingerprints(golds)
        if golds or articles:
            self._train(golds, articles, models)
        return f"{entities:,} entities, {mentions:,} mentions, {with_contexts:,} of them with a context model"

    def _chunks(self, dumps: Sequence[Path]) -> Iterator[dump.DumpChunk]:
        for number, file in enumerate(dumps, 1):
            doing = f"Reading {file}" + (f" ({number} of {len(dumps)})" if len(dumps) > 1 else "")
            self._tell(doing)
            yield from dump.split_dump(file, self._language, self._new_shards, partial(self._progress, doing))

    def _add_table(self, file: Path, head: bytes) -> None:
        self._tell(f"Reading {file}")
        is_sql = dump.is_properties(head)
        facts = dump.read_properties(file) if is_sql else read_table(file, self._language, self._tell)
        self._add(write_shard(next(self._new_shards), facts)).unlink()

    def _add(self, shard: Path) -> Path:
        self._database.commit()
        self._database.execute("ATTACH ? AS shard", [str(shard)])
        self._database.executescript(f"BEGIN; {build_sql.ADD_SHARD} COMMIT; DETACH shard;")
        return shard

    def _sum(self) -> None:
        self._progress("Summing the links", 0)
        self._database.executescript(build_sql.FOLLOW_REDIRECTS)
        if self._database.execute(build_sql.SHARE_OF_LINKS_TO_PAGES).fetchone()[0] >= MIN_LINKS_TO_PAGES:
            self._database.executescript(build_sql.DROP_RED_LINKS)
        self._progress("Summing the links", 1 / 3)
        self._database.executescript(build_sql.SUM_ENTITIES)
        self._progress("Summing the links", 2 / 3)
        self._database.executescript(build_sql.SUM_SENSES)

    def _count_in_texts(self, articles: Sequence[Path], speeches: Sequence[Path]) -> None:
        if not (articles or speeches) or not self._database.execute("SELECT count(*) FROM names").fetchone()[0]:
            return
        import numpy as np

        from linkers.generalist.kb.name_counts import count_names, sample_contexts

        file = self._draft.with_name("hashes")
        with file.open("wb") as stream:
            rows = self._database.execute("SELECT hash FROM names GROUP BY hash")
            while batch := rows.fetchmany(100_000):
                stream.write(np.array(batch, np.int64).tobytes())
        hashes = np.memmap(file, np.int64, "r")
        totals = np.memmap(self._draft.with_name("totals"), np.int64, "w+", shape=len(hashes))
        shards = [*articles, *speeches]
        for done, counts in enumerate(map_on_cores(partial(count_names, hashes=file), shards, dump.PROCESSES), 1):
            for indexes, times in counts:
                totals[indexes] += times
            self._progress("Counting the names in the text", done / len(shards))
        contexts = []  # added only afterwards, since the workers read the scratch database
        for shard in map_on_cores(partial(sample_contexts, scratch=self._scratch), articles, dump.PROCESSES):
            contexts.append(shard)
            self._progress("Gathering the words around them", len(contexts) / len(articles))
        for shard in contexts:
            self._add(shard).unlink()
        self._database.executemany("INSERT INTO occurrences VALUES (?, ?)", zip(hashes.data, totals.data, strict=True))

    def _store_fingerprints(self, golds: Sequence[TrainingGold]) -> None:
        for document in (document for gold in golds for document in gold.documents):
            hashes = fingerprints(text for text, _ in document)
            self._database.executemany("INSERT INTO scratch.hashes VALUES (?)", zip(hashes))
        self._database.executescript(build_sql.SORT_FINGERPRINTS)

    def _train(self, golds: Sequence[TrainingGold], articles: Sequence[Path], models: Path | None) -> None:
        from linkers.generalist.training.train import common_words, learn

        self._tell("Learning from the links")
        self._database.executemany("INSERT INTO common_words VALUES (?)", zip(common_words(golds)))
        self._database.commit()
        chosen = articles[:: len(articles) // SAMPLED_ARTICLES + 1]
        sample = [article for shard in chosen for article in islice(read_texts(shard), SAMPLED_ARTICLES // len(chosen))]
        with closing(KnowledgeBase(self._draft)) as kb:
            weights = learn(kb, golds, sample, models, self._tell)
        rows = ((model, feature, weight) for model in weights for feature, weight in sorted(weights[model].items()))
        self._database.executemany("INSERT INTO weights VALUES (?, ?, ?)", rows)
        self._database.commit()

    def _progress(self, doing: str, share: float) -> None:
        if time.monotonic() - self._told_at >= PROGRESS_SECONDS:
            self._told_at = time.monotonic()
            self._tell(f"{doing}: {min(share, 1):.0%}")


def count_words(words: str) -> bytes:
    return orjson.dumps(Counter(words.split()))
