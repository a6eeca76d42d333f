"""The scorer's and the formats' slower steps, at the usual size and at ten times that: CPU seconds in one process."""

import random
import time
from dataclasses import replace

from benchmark.comparison import Comparison
from benchmark.formats import parse_links, read_links
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from benchmark.measures import MEASURES
from benchmark.releases.splits import assign_splits
from benchmark.scoring import LinkSet, score_runs
from benchmark.scoring.json_report import report_record
from linkers.links import EntityType
from tests.speed.scoring import write_files

LINKS = 2_000  # in a gold and one run: a sample of 25,000 words has about a thousand phrases


def measure(folder):
    import sklearn.linear_model  # noqa: F401, so that loading it is not counted at the first size only

    return {"usual": _steps(folder, LINKS), "ten_times": _steps(folder, 10 * LINKS)}


def _steps(folder, links):
    write_files(folder, links)
    speeches = [replace(each, debate=str(n // 2)) for n, each in enumerate(read_links(folder / "gold.jsonl"))]
    gold, run = LinkSet("gold", "gold", speeches), read_links(folder / "run.jsonl")
    runs = [LinkSet(str(seed), str(seed), _thinned(run, seed)) for seed in range(10)]
    untyped = replace(gold, speeches=[replace(each, links=tuple(map(_untyped, each.links))) for each in speeches])
    conll, _ = write_links([Layer("gold", speeches, is_gold=True)], FORMATS["conll"])

    def ranges():
        comparison = Comparison(score_runs(untyped, runs[:3], with_orders=True, learns=False))
        report_record(comparison, with_significance=True, pooled=())

    steps = {
        "learned": lambda: score_runs(gold, runs[:3], with_orders=True),
        "learned_entity_match": lambda: score_runs(gold, runs[:3], MEASURES["entity_match"], with_orders=True),
        "search_7": lambda: score_runs(gold, runs[:7], with_orders=True, learns=False),
        "search_8": lambda: score_runs(gold, runs[:8], with_orders=True, learns=False),
        "search_10": lambda: score_runs(gold, runs, with_orders=True, learns=False),
        "ranges": ranges,
        "splits": lambda: assign_splits(speeches, (60, 20, 20), {}),
        "conll": lambda: parse_links(conll, "gold.conll", gold=True),
    }
    times = {}
    for step, work in steps.items():
        began = time.process_time()
        work()
        times[step] = round(time.process_time() - began, 3)
    return times


def _thinned(run, seed):
    """Another system: it lacks a third of the run's links, and gives a tenth another link's entity."""
    chance = random.Random(seed)

    def varied(link, speech):
        return replace(link, entity=chance.choice(speech.links).entity) if chance.random() < 0.1 else link

    return [
        replace(speech, links=tuple(varied(link, speech) for link in speech.links if chance.random() > 1 / 3))
        for speech in run
    ]


def _untyped(link):
    """Entities of every tenth id lose their type, so that ratios by type become ranges."""
    is_chosen = link.entity and link.entity.uri.endswith("1")
    return replace(link, entity=replace(link.entity, type=EntityType.UNKNOWN)) if is_chosen else link
