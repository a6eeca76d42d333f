"""Reading and writing each format, on AIDA dev's gold, and NIF against a plain parse by rdflib."""

import time

from rdflib import Graph

from benchmark.formats import parse_links, read_links
from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from tests.benchmark.formats.examples import READ_BACK
from tests.environment import SHARED

LINKING = SHARED / "data" / "linking"


def cpu_ms(work, *arguments, **options):
    """The best of three, so that imports do not count."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments, **options)
        times.append(time.process_time() - start)
    return round(min(times) * 1000, 1)


def measure(folder):
    gold = read_links(LINKING / "elevant/aida-conll-dev/aida-conll-dev.benchmark.jsonl", gold=True)
    layers = [Layer("gold", gold, is_gold=True)]
    figures = {"links": sum(len(speech.links) for speech in gold), "write_ms": {}, "read_ms": {}}
    for name, format in FORMATS.items():
        figures["write_ms"][name] = cpu_ms(write_links, layers, format)
        if name in READ_BACK:
            figures["read_ms"][name] = cpu_ms(parse_links, write_links(layers, format)[0], name, gold=True)
    nif = (LINKING / "nif/n3-RSS-500.ttl").read_bytes()
    theirs = cpu_ms(lambda: Graph().parse(data=nif, format="turtle"))
    return figures | {"nif_vs_rdflib": round(theirs / cpu_ms(parse_links, nif, "nif", gold=True), 2)}
