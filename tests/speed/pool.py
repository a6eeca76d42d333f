"""A long run on every core against the same run on one, by the clock, with the start of the processes included."""

import time
from itertools import cycle

from linkers.debate import count_words
from linkers.parallel.executors import CORES
from linkers.parallel.linking import LinkerSpec, link_all
from linkers.sources import read_register, read_sources
from linkers.systems import SYSTEMS, Resources
from tests.environment import MODELS, SHARED

WORDS = {"specialist": 40_000_000, "generalist": 1_200_000}  # the real Dutch debates, repeated


def measure(folder):
    debates = [debate for source in read_sources([SHARED / "data/proceedings/vlos"]) for debate in source.debates]
    resources = Resources(read_register([SHARED / "data/registers/nl-members.csv"]), models=MODELS)
    figures = {name: compare(LinkerSpec((SYSTEMS[name],), resources), debates, words) for name, words in WORDS.items()}
    return {"cores": CORES, **figures}


def compare(spec, debates, at_least):
    spec.build().link(debates[0])  # loads the models, which only the first side would otherwise pay for
    run, words = [], 0
    for debate, size in cycle((each, sum(count_words(speech.text) for speech in each.speeches)) for each in debates):
        if words >= at_least:
            break
        run.append(debate)
        words += size
    seconds, links = {}, {}
    for spread in True, False:
        began = time.perf_counter()
        links[spread] = dict(link_all(spec, enumerate(run), words, spread=spread))
        seconds[spread] = time.perf_counter() - began
    assert links[True] == links[False], "the pool gave other links"
    return {
        "words": words,
        "links": sum(len(found) for debate in links[True].values() for found in debate),
        "one_core_seconds": round(seconds[False], 1),
        "pool_seconds": round(seconds[True], 1),
        "vs_one_core": round(seconds[False] / seconds[True], 2),
    }
