"""The builder's second pass over the texts, once all names are known: how often each occurs, and in which contexts.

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

from linkers.file_system import read_only_uri
from linkers.generalist.context_model import context_words
from linkers.generalist.kb.facts import AnchorContext, LinkedText, read_texts, write_shard
from linkers.generalist.words import HASH_BASE, HASH_MASK, MAX_NAME_WORDS, WORD

CONTEXTS_PER_SENSE = 50  # on average, for the senses that have more

_BATCH = 200  # texts
_LINKS_OF_SENSE = """
SELECT links FROM ambiguous WHERE mention = :mention
AND title = coalesce((SELECT target FROM targets WHERE targets.title = :title), :title)
"""

NameCounts = tuple[NDArray[np.intp], NDArray[np.intp]]


def count_names(shard: Path, hashes: Path) -> list[NameCounts]:
    """For each batch of the shard's texts: indexes into the file of sorted hashes, and how often those names occur."""
    names = np.memmap(hashes, np.int64, "r")
    texts, counts = read_texts(shard), []
    while batch := list(islice(texts, _BATCH)):
        found, times = np.unique(_phrase_hashes(batch), return_counts=True)
        places = np.minimum(np.searchsorted(names, found), len(names) - 1)
        is_name = names[places] == found
        counts.append((places[is_name], times[is_name]))
    return counts


def sample_contexts(shard: Path, scratch: Path) -> Path:
    """Writes a new shard, with a sample of the contexts of the links whose mention has several senses."""
    with closing(sqlite3.connect(read_only_uri(scratch), uri=True)) as database:
        return write_shard(shard.with_suffix(".contexts"), _contexts(shard, database))


def _phrase_hashes(texts: Sequence[LinkedText]) -> NDArray[np.int64]:
    """The `name_hash` of every sequence of up to `MAX_NAME_WORDS` words."""
    # No name contains the separator, so no match crosses from one text into the next.
    text = " | ".join(" ".join(WORD.findall(each.text)) for each in texts)
    words = np.fromiter(map(crc32, text.encode().split()), np.int64) + 1
    by_length = [words]
    for length in range(1, MAX_NAME_WORDS):
        by_length.append((by_length[-1][:-1] * HASH_BASE + words[length:]) & HASH_MASK)
    return np.concatenate(by_length)


def _contexts(shard: Path, database: sqlite3.Connection) -> Iterator[AnchorContext]:
    generator = random.Random(shard.name)
    shares: dict[tuple[str, str], float] = {}
    for text, links in read_texts(shard):
        for start, end, title in links:
            sense = text[start:end], title
            if sense not in shares:
                row = database.execute(_LINKS_OF_SENSE, {"mention": sense[0], "title": title}).fetchone()
                shares[sense] = CONTEXTS_PER_SENSE / row[0] if row else 0
            if generator.random() < shares[sense]:
                yield AnchorContext(*sense, " ".join(context_words(text, start, end)))
