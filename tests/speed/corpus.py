"""Loading, linking and exploring 5 and 50 million words: the real Dutch debates, repeated under new ids and dates.

TELLERS_BENCH_WORDS chooses the larger size; the smaller is a tenth of it.
"""

import datetime
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil

from linkers.debate import count_words
from linkers.sources import read_sources
from tests.environment import ROOT, SHARED

WORDS = int(float(os.environ.get("TELLERS_BENCH_WORDS", 50e6)))
PROCEEDINGS = SHARED / "data/proceedings"
REGISTER = SHARED / "data/registers/nl-members.csv"
# Not the Handelingen, whose ids and dates come from file names and prose.
FILES = sorted([*PROCEEDINGS.glob("vlos/*.xml"), *PROCEEDINGS.glob("politicalmashup/nl/*.xml")])
IDS = re.compile(rb'(<(?!spreker\b)[^<>]*? (?:objectid|pm:id)="|<dc:identifier>)')  # a speaker stays who they are
DATES = re.compile(rb"(<datum>|<dc:date>)(\d{4}-\d\d-\d\d)")
DAYS_BETWEEN_COPIES = 3  # so that most copies stay within the terms of those who speak


def measure(folder):
    small, large = one_size(folder / "small", WORDS // 10), one_size(folder / "large", WORDS)
    return large | {
        "page_p95_ms": max(large["pages_p95_ms"].values()),
        "time_per_word_vs_tenth": round((large["seconds"] / large["words"]) / (small["seconds"] / small["words"]), 2),
        "tenth": small,
    }


def one_size(folder, words):
    from tests.speed._explorer import page_times

    home = folder / "home"
    write_corpus(folder / "input", words)
    command(home, "account", "list")  # makes the tables
    load_seconds, load_mb = command(home, "load", REGISTER, folder / "input")
    link_seconds, link_mb = command(home, "explore", "--system", "specialist")
    with closing(sqlite3.connect(home / "tellers.sqlite3")) as database:
        debates, stored = database.execute("select count(*), sum(words) from corpus_debate where is_current").fetchone()
        assert database.execute("select status, done from corpus_run").fetchall() == [("finished", debates)]
        [links] = database.execute("select count(*) from corpus_link").fetchone()
    assert stored >= words, "some copies were taken for the same debate"
    return {
        "words": stored,
        "debates": debates,
        "links": links,
        "seconds": round(load_seconds + link_seconds, 1),
        "load_seconds": round(load_seconds, 1),
        "link_and_index_seconds": round(link_seconds, 1),
        "peak_mb": max(load_mb, link_mb),
        "database_mb": round((home / "tellers.sqlite3").stat().st_size / 2**20),
        "pages_p95_ms": page_times(home),
    }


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


def command(home, *args):
    """Its seconds by the clock, and the most megabytes that any one of its processes was seen to hold."""
    environment = {**os.environ, "TELLERS_HOME": str(home), "DATABASE_URL": "", "TELLERS_DASK": ""}
    home.mkdir(exist_ok=True)
    peak, start = 0, time.perf_counter()
    with (home / "log").open("w") as log:
        process = psutil.Popen(
            [sys.executable, ROOT / "manage.py", *args], env=environment, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.05)
    assert process.returncode == 0, (home / "log").read_text()[-2000:]
    return time.perf_counter() - start, round(peak / 2**20)
