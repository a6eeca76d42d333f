"""`tellers kb lookup` against a MediaWiki on this machine: its cost for a sample, and its worth beside a dump."""

import os
import time
from dataclasses import replace
from unittest.mock import patch

from linkers.debate import count_words
from linkers.generalist.kb.lookup import look_up_kb
from linkers.generalist.kb.wanted import Wanted
from linkers.remote.wikipedia_batches import WikipediaBatches
from linkers.sources import read_sources
from linkers.specialist.profiles.loading import Profiles
from tests.environment import MODELS, SHARED
from tests.lookup_comparison import compare
from tests.mediawiki import MediaWiki, pages_of, read_articles

WORDS = 25_000
WORDS_PER_DEBATE = 1_500  # many debates have more different names than a few long ones


def measure(folder):
    articles = read_articles(SHARED / "data/linking/wiki-links/nl-articles.jsonl.gz")
    kept = [article for at, article in enumerate(articles) if at % 6]
    wiki = MediaWiki(folder / "wiki").install("nl", pages_of(kept, articles[::6]))
    with wiki.serving() as url, patch.dict(os.environ, TELLERS_WIKIPEDIA_URL=url, TELLERS_WIKIDATA_URL=url):
        return {"sample": sample(folder), "left_out": compare(wiki, WikipediaBatches("nl"), articles[::12], folder)}


def sample(folder):
    start, wanted, batches, words, debates = time.perf_counter(), Wanted("nl"), WikipediaBatches("nl"), 0, 0
    sources = read_sources([SHARED / "data/proceedings" / name for name in ("vlos", "handelingen")], language="nl")
    for debate in (debate for source in sources for debate in source.debates):
        speeches, limit = [], min(WORDS, words + WORDS_PER_DEBATE)
        for speech in debate.speeches:
            if words < limit:
                speeches.append(speech)
                words += count_words(speech.text)
        if speeches:
            debates += 1
            wanted.add_debate(replace(debate, speeches=tuple(speeches)), Profiles(), MODELS, lambda message: None)
    look_up_kb(wanted, batches, folder / "sample.kb", lambda message: None)
    cost = {"requests": batches.client.sent, "seconds": round(time.perf_counter() - start)}
    return {"words": words, "debates": debates, "names": len(wanted.names), **cost}
