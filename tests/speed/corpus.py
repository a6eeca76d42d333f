"""Loading, linking and exploring 5 and 50 million words: the real Dutch debates, repeated under new ids and dates.

TELLERS_BENCH_WORDS chooses the larger size; the smaller is a tenth of it.
"""

import datetime
import os
import re
import sqlite3
import time
from contextlib import closing, suppress
from typing import NamedTuple

import psutil
import psycopg

from linkers.debate import count_words
from linkers.sources import read_sources
from tests.browser.harness import Server
from tests.environment import SHARED, new_home
from tests.speed._explorer import administrator, page_times

WORDS = int(float(os.environ.get("TELLERS_BENCH_WORDS", 50e6)))
PROCEEDINGS = SHARED / "data/proceedings"
REGISTER = SHARED / "data/registers/nl-members.csv"
# Not the Handelingen, whose ids and dates come from file names and prose.
FILES = sorted([*PROCEEDINGS.glob("vlos/*.xml"), *PROCEEDINGS.glob("politicalmashup/nl/*.xml")])
IDS = re.compile(rb'(<(?!spreker\b)[^<>]*? (?:objectid|pm:id)="|<dc:identifier>)')  # a speaker stays who they are
DATES = re.compile(rb"(<datum>|<dc:date>)(\d{4}-\d\d-\d\d)")
DAYS_BETWEEN_COPIES = 3  # so that most copies stay within the terms of those who speak
SQLITE_SIZE = "select page_count * page_size from pragma_page_count, pragma_page_size"
POSTGRESQL_SIZE = "select pg_database_size(current_database())"


class Cost(NamedTuple):
    seconds: float
    peak_mb: int  # the most that any one of its processes was seen to hold
    longest_wait_ms: int | None  # of someone who wants to write meanwhile; PostgreSQL has no lock on all writing


def measure(folder):
    small, large = one_size(folder / "small", WORDS // 10), one_size(folder / "large", WORDS)
    per_word = [size["seconds"] / size["words"] for size in (large, small)]
    return large | {"time_per_word_vs_tenth": round(per_word[0] / per_word[1], 2), "tenth": small}


def one_size(folder, words, url=""):
    """`url` is the address of an empty PostgreSQL database, whose own processes are not counted as memory."""
    write_corpus(folder / "input", words)
    server = Server(new_home(folder / "home"), "--no-demo", environment={"TELLERS_DASK": "", "DATABASE_URL": url})
    server.command("account", "list")  # makes the tables
    load = cost(server, "load", REGISTER, folder / "input")
    link = cost(server, "explore", "link", "--system", "specialist")
    backup = cost(server, "backup", folder / "backup.zip")
    [(debates, stored)] = rows(server, "select count(*), sum(words) from corpus_debate where is_current")
    assert stored >= words, "some copies were taken for the same debate"
    assert rows(server, "select status, done from corpus_run") == [("finished", debates)]
    with server:
        pages = page_times(server, administrator(server))
        server_mb = megabytes(psutil.Process(server.process.pid))
    return {
        "words": stored,
        "debates": debates,
        "links": rows(server, "select count(*) from corpus_link")[0][0],
        "seconds": round(load.seconds + link.seconds, 1),
        "peak_mb": max(load.peak_mb, link.peak_mb, server_mb),
        **pages,
        "load": load._asdict(),
        "link_and_index": link._asdict(),
        "backup": backup._asdict(),
        "server_mb": server_mb,
        "database_mb": round(rows(server, POSTGRESQL_SIZE if url else SQLITE_SIZE)[0][0] / 2**20),
    }


def connect(server):
    url = server.environment["DATABASE_URL"]
    return closing(psycopg.connect(url) if url else sqlite3.connect(server.home / "tellers.sqlite3", timeout=60))


def rows(server, query):
    with connect(server) as database:
        return database.execute(query).fetchall()


def write_corpus(folder, words):
    sizes = {
        file: sum(count_words(speech.text) for debate in source.debates for speech in debate.speeches)
        for file in FILES
        for source in read_sources([file])
    }
    copy = 0
    while words > 0:
        (folder / str(copy)).mkdir(parents=True)
        for file, size in sizes.items():
            if size and words > 0:
                (folder / str(copy) / file.name).write_bytes(copied(file.read_bytes(), copy))
                words -= size
        copy += 1


def copied(content, copy):
    def earlier(match):
        day = datetime.date.fromisoformat(match[2].decode()) - datetime.timedelta(copy * DAYS_BETWEEN_COPIES)
        return match[1] + day.isoformat().encode()

    return DATES.sub(earlier, IDS.sub(rb"\g<1>c%d-" % copy, content))


def cost(server, *args):
    """Of a whole command, by the clock."""
    peak, waits, start = 0, [], time.perf_counter()
    with (
        server.log.open("w") as log,
        connect(server) as database,
        psutil.Popen([*server.program, *args], env=server.environment, stdout=log, stderr=log) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, megabytes(process))
            if isinstance(database, sqlite3.Connection):
                asked = time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; COMMIT")
                waits.append(round((time.perf_counter() - asked) * 1000))
            time.sleep(0.1)
    assert process.returncode == 0, server.log.read_text()[-2000:]
    return Cost(round(time.perf_counter() - start, 1), peak, max(waits, default=None))


def megabytes(process):
    return round(max(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20)
