"""A part is a scratch database with the facts of one table or one stretch of a dump."""

import os
import signal
import sqlite3
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import Any, TypeVar

import orjson

from linkers.errors import UserError
from linkers.generalist.kb.facts import Anchor, Context, Fact, Page, PageProperty, Passage, Redirect

MAX_WORKERS = 12  # more would wait for SQLite, and could pass the limit on memory
WORKERS = min(os.cpu_count() or 1, MAX_WORKERS)

_BATCH = 20_000  # facts in memory at once
_TABLES: dict[Any, str] = {
    Anchor: "anchors",
    Context: "contexts",
    Page: "pages",
    PageProperty: "properties",
    Redirect: "moves",
    Passage: "passages",
}

Job = TypeVar("Job")
Result = TypeVar("Result")


def write_part(path: Path, facts: Iterable[Fact]) -> Path:
    with closing(sqlite3.connect(path)) as part:
        part.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;")
        for kind, table in _TABLES.items():
            part.execute(f"CREATE TABLE {table} ({', '.join(kind._fields)})")
        facts = iter(facts)
        while batch := list(islice(facts, _BATCH)):
            by_kind: dict[Any, list[Any]] = defaultdict(list)
            for fact in batch:
                by_kind[type(fact)].append(fact)
            by_kind[Passage] = [(text, orjson.dumps(links)) for text, links in by_kind[Passage]]
            for kind, rows in by_kind.items():
                part.executemany(f"INSERT INTO {_TABLES[kind]} VALUES ({','.join('?' * len(kind._fields))})", rows)
        part.commit()
    return path


def read_passages(path: Path) -> Iterator[Passage]:
    with closing(sqlite3.connect(path)) as part:
        for text, links in part.execute("SELECT text, links FROM passages"):
            yield Passage(text, orjson.loads(links))


def on_all_cores(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Like `map`, with few jobs in memory at once. One or two are not worth starting processes for."""
    jobs = iter(jobs)
    first = list(islice(jobs, 3))
    if len(first) < 3:
        yield from map(work, first)
        return
    pool = ProcessPoolExecutor(WORKERS, get_context("spawn"), _follow_parent)
    running: deque[Future[Result]] = deque()
    try:
        for job in chain(first, jobs):
            running.append(pool.submit(work, job))
            if len(running) > 2 * WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise UserError("One of the builder's processes was stopped, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl+C to its parent, and does not outlive one that is killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
