"""One sentence, and short ways to link and score it."""

from benchmark.measures import OVERLAP
from benchmark.scoring.report import LinkSet, score_runs
from linkers.links import Entity, EntityType, Link, LinkedSpeech

TEXT = "Minister Smit wrote to the Coast Party about Brussels."
SMIT = Entity("urn:smit", type=EntityType.PERSON)
BOS = Entity("urn:bos", type=EntityType.PERSON)
COAST = Entity("urn:coast", type=EntityType.ORGANISATION)
UNTYPED = Entity("urn:thing")


def at(words, entity, **fields):
    return Link(TEXT.index(words), TEXT.index(words) + len(words), entity, **fields)


def speech(links, name="run"):
    return LinkSet(name, f"{name}.jsonl", [LinkedSpeech("s1", TEXT, tuple(links))])


def scored(gold, run, measure=OVERLAP, **options):
    return score_runs(speech(gold, "gold"), [speech(run)], measure, **options).scores[0]


def debates(name, *links_by_debate):
    speeches = [LinkedSpeech(f"s{n}", TEXT, tuple(links), debate=f"d{n}") for n, links in enumerate(links_by_debate)]
    return LinkSet(name, f"{name}.jsonl", speeches)
