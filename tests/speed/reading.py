"""Reading against a bare XML parse, loading at one and ten times the input, and derived scenes against marked ones."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from itertools import pairwise

from lxml import etree

from linkers.debate import Role
from linkers.readers.proceedings.scenes import derive_scenes
from linkers.sources import read_sources
from tests.environment import ROOT, SHARED

PROCEEDINGS = SHARED / "data/proceedings"
FORMATS = {
    "politicalmashup": "politicalmashup",
    "parlamint": "parlamint",
    "vlos": "vlos",
    "handelingen": "handelingen",
    "theyworkforyou": "publicwhip/scrapedxml",
    "akoma_ntoso": "akoma-ntoso",
    "bundestag": "bundestag",
}
MARKED_SCENES = {
    "vlos": "vlos",
    "politicalmashup": "politicalmashup/nl/pm3.xml",
    "handelingen": "handelingen",
    "bundestag": "bundestag",
}
REPEATS = 5
COPIES = 10
# Where each format has the ids of its debates. A digit more makes a debate another one.
IDS = re.compile(rb'(objectid="|pm:id="|xml:id="ParlaMint-[A-Z]+[_-]|h-tk-|wahlperiode="|FRBRuri value="/)')
HANSARD_YEAR = re.compile(rb"(?<=/)\d{4}(?=-\d\d-\d\d[a-z]\.)")


def measure(folder):
    # First, while this process is small: a child's peak memory starts at its parent's.
    once, tenfold = loading(folder / "once", 1), loading(folder / "tenfold", COPIES)
    seconds = {name: reading_seconds(PROCEEDINGS / path) for name, path in FORMATS.items()}
    ours, bare = map(sum, zip(*seconds.values(), strict=True))
    return {
        "vs_lxml": round(ours / bare, 2),
        "vs_lxml_by_format": {name: round(ours / bare, 1) for name, (ours, bare) in seconds.items()},
        "read_words_per_s": round(once["words"] / ours),
        "load_words_per_s": once["words_per_s"],
        "memory_growth": round(tenfold["peak_mb"] / once["peak_mb"], 2),
        "load": once,
        "load_tenfold": tenfold,
        "scenes": {name: scene_agreement(PROCEEDINGS / path) for name, path in MARKED_SCENES.items()},
    }


def reading_seconds(folder):
    """Ours and lxml's best times, taken in turns."""
    files = sorted(folder.rglob("*.xml"))
    times = [(timed(read_sources(files)), timed(map(etree.parse, files))) for _ in range(REPEATS)]
    return tuple(map(min, zip(*times, strict=True)))


def timed(results):
    start = time.process_time()
    for _ in results:
        pass
    return time.process_time() - start


def loading(folder, copies):
    """The whole command by the clock, from its start to its end, into an empty database."""
    for copy in range(copies):
        write_copy(folder / "input" / str(copy), copy)
    environment = {**os.environ, "TELLERS_HOME": str(folder / "home"), "DATABASE_URL": ""}
    program = [sys.executable, ROOT / "manage.py"]
    subprocess.run([*program, "django", "migrate", "--skip-checks"], env=environment, check=True, capture_output=True)
    start = time.perf_counter()
    with subprocess.Popen(
        [*program, "load", folder / "input"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    assert status == 0, "the load failed"
    with closing(sqlite3.connect(folder / "home/tellers.sqlite3")) as database:
        [words] = database.execute("select sum(words) from corpus_debate where is_current").fetchone()
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return {"words": words, "words_per_s": round(words / seconds), "peak_mb": round(peak)}


def write_copy(folder, copy):
    for file in (file for path in FORMATS.values() for file in (PROCEEDINGS / path).rglob("*.xml")):
        content = IDS.sub(rb"\g<1>%d" % copy, file.read_bytes())
        target = folder / file.relative_to(PROCEEDINGS)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(HANSARD_YEAR.sub(lambda year: b"%d" % (int(year[0]) - 40 * copy), content))


def scene_agreement(path):
    """Whether the scene changes between two speeches that are not the chair's, as marked and as derived."""
    pairs = Counter(
        pair
        for source in read_sources([path])
        for debate in source.debates
        for pair in zip(changes(debate.speeches), changes(derive_scenes(debate.speeches)), strict=True)
    )
    both = pairs[True, True]
    marked, derived = both + pairs[True, False], both + pairs[False, True]
    return {"marked": marked, "precision": round(both / derived, 2), "recall": round(both / marked, 2)}


def changes(speeches):
    scenes = [speech.scene for speech in speeches if speech.speaker.role != Role.CHAIR]
    return [scene != following for scene, following in pairwise(scenes)]
