"""The builder's second reading of the passages, once it knows all names: how often each occurs, and among which words.

Names are counted by hash, as arrays, because all the names of a Wikipedia would not fit in a worker's memory.
"""

import random
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from linkers.generalist.bayes import features
from linkers.generalist.kb.facts import Context, Passage
from linkers.generalist.kb.shards import read_passages, write_part
from linkers.generalist.words import HASH_BASE, HASH_MASK, MAX_NAME_WORDS, WORD

CONTEXTS_PER_SENSE = 50  # on average, for the senses that have more

_BATCH = 200  # passages
_LINKS = """
SELECT links FROM choices WHERE mention = :mention
AND title = coalesce((SELECT target FROM targets WHERE targets.title = :title), :title)
"""

Counts = tuple[NDArray[np.intp], NDArray[np.intp]]


def count_names(part: Path, hashes: Path) -> list[Counts]:
    """Places in the file of sorted hashes, and how often the names there occur in the part's passages."""
    names = np.memmap(hashes, np.int64, "r")
    passages, counts = read_passages(part), []
    while batch := list(islice(passages, _BATCH)):
        found, times = np.unique(_phrase_hashes(batch), return_counts=True)
        places = np.minimum(np.searchsorted(names, found), len(names) - 1)
        is_name = names[places] == found
        counts.append((places[is_name], times[is_name]))
    return counts


def sample_contexts(part: Path, scratch: Path) -> Path:
    """A new part, with the contexts of the links whose mention has a choice of entities."""
    with closing(sqlite3.connect(f"{scratch.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        return write_part(part.with_suffix(".contexts"), _contexts(part, database))


def _phrase_hashes(passages: Sequence[Passage]) -> NDArray[np.int64]:
    """`name_hash` of every stretch of words that could be a name."""
    # A mark that no name holds keeps the passages apart.
    text = " | ".join(" ".join(WORD.findall(passage.text)) for passage in passages)
    words = np.fromiter(map(crc32, text.encode().split()), np.int64) + 1
    by_length = [words]
    for length in range(1, MAX_NAME_WORDS):
        by_length.append((by_length[-1][:-1] * HASH_BASE + words[length:]) & HASH_MASK)
    return np.concatenate(by_length)


def _contexts(part: Path, database: sqlite3.Connection) -> Iterator[Context]:
    chance = random.Random(part.name)
    shares: dict[tuple[str, str], float] = {}
    for text, links in read_passages(part):
        for start, end, title in links:
            sense = text[start:end], title
            if sense not in shares:
                row = database.execute(_LINKS, {"mention": sense[0], "title": title}).fetchone()
                shares[sense] = CONTEXTS_PER_SENSE / row[0] if row else 0
            if chance.random() < shares[sense]:
                yield Context(*sense, " ".join(features(text, start, end)))
