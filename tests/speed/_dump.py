"""Times `tellers kb build` on a generated dump, compressed as Wikipedia's are."""

import bz2
import os
import string
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from linkers.generalist.kb.store import KnowledgeBase
from tests.environment import ROOT

PAGES_PER_MEGABYTE = 290  # articles, each with 25 links in its text: as many links a megabyte as the real Dutch sample
VOCABULARY = 300_000
_STREAM = 500  # pages
_HEAD = b'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><dbname>nlwiki</dbname></siteinfo>'
_PAGE = """<page><title>{title}</title><ns>0</ns><id>{id}</id>{redirect}<revision><id>{id}</id>
<timestamp>2024-01-01T00:00:00Z</timestamp><contributor><username>Ada</username><id>1</id></contributor>
<model>wikitext</model><format>text/x-wiki</format><text xml:space="preserve">{text}</text></revision></page>
"""


def measure(folder, megabytes):
    dump, out = folder / "nlwiki.xml.bz2", folder / "generated.kb"
    size = generate(dump, megabytes)
    began = time.perf_counter()
    command = [sys.executable, ROOT / "manage.py", "kb", "build", dump, "--language", "nl", "--out", out]
    before, peak = os.times(), 0
    with subprocess.Popen(command) as build:
        while build.poll() is None:
            peak = max(peak, _memory(build.pid))
            time.sleep(0.2)
    assert build.returncode == 0
    seconds, after = time.perf_counter() - began, os.times()
    title = _title(7)
    began = time.perf_counter()
    assert KnowledgeBase(out).titled(title)
    return {
        "xml_mb": round(size / 1e6),
        "seconds": round(seconds),
        "cpu_seconds": round(sum(after[2:4]) - sum(before[2:4])),
        "mb_per_second": round(size / 1e6 / seconds, 1),
        "peak_mb": round(peak / 1e6),
        "kb_mb": round(out.stat().st_size / 1e6),
        "open_and_look_up_ms": round(1000 * (time.perf_counter() - began), 1),
    }


def generate(path, megabytes):
    """Returns the size of the XML."""
    pages, size = megabytes * PAGES_PER_MEGABYTE, 0
    firsts = range(0, pages, _STREAM)
    with path.open("wb") as file, ProcessPoolExecutor() as pool:
        file.write(bz2.compress(_HEAD))
        for length, stream in pool.map(_stream, firsts, [pages] * len(firsts)):
            size += length
            file.write(stream)
        file.write(bz2.compress(b"</mediawiki>"))
    return size


@cache
def _words():
    chance = np.random.default_rng(0)
    letters = chance.choice(list(string.ascii_lowercase + "aeeeinoë"), (VOCABULARY, 12)).tolist()
    return ["".join(word[: 2 + len(bin(rank)) // 2]) for rank, word in enumerate(letters)]


def _title(page):
    """Pages share their last word, as people share surnames."""
    return f"{_words()[page % 997 + 50].title()} {_words()[-1 - page // 3 % VOCABULARY].title()}"


def _zipf(chance, most, count):
    return (most ** chance.random(count)).astype(int).tolist()


def _stream(first, pages):
    chance, words, xml = np.random.default_rng(first), _words(), []
    for page in range(first, first + _STREAM):
        text = [words[rank] for rank in _zipf(chance, VOCABULARY, 270)]
        # Half of the links go to popular pages and half to any, a tenth of which do not exist.
        targets = _zipf(chance, pages, 13) + chance.integers(pages * 1.1, size=12).tolist()
        for number, title in enumerate(map(_title, targets)):
            label = ["", "", "", f"|{title.split()[1]}", "", "", f"|{text[number]}", "", ""][number % 9]
            text[40 + 9 * number] = f"[[{title}{label}]]" + ".\n" * (number % 5 == 0)
        infobox = "".join(f"\n| {key} = {value}" for key, value in zip(text[:12], text[12:24], strict=True))
        note = f"&lt;ref&gt;{{{{Citeer web|url=https://example.org/{page}|titel={' '.join(text[24:34])}}}}}&lt;/ref&gt;"
        source = f"{{{{Infobox{infobox}}}}}\n'''{_title(page)}''' {' '.join(text[34:])}{note}\n[[Category:{text[0]}]]"
        xml.append(_PAGE.format(title=_title(page), id=page, redirect="", text=source))
        if page % 3 == 0:
            redirect = f'<redirect title="{_title(page)}" />'
            xml.append(_PAGE.format(title=f"{_title(page)} ({text[0]})", id=pages + page, redirect=redirect, text="#"))
    content = "".join(xml).encode()
    return len(content), bz2.compress(content)


def _memory(pid):
    """The resident bytes of a process and its children, on Linux."""
    try:
        children = [child for task in Path(f"/proc/{pid}/task").iterdir() for child in _numbers(task / "children")]
        return _numbers(Path(f"/proc/{pid}/statm"))[1] * os.sysconf("SC_PAGE_SIZE") + sum(map(_memory, children))
    except OSError:  # it has just ended
        return 0


def _numbers(file):
    return [int(number) for number in file.read_text().split()]
