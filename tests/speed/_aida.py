"""The baselines and the generalist on the development set of `aida-lab`."""

import bz2
from dataclasses import replace

from benchmark.formats import read_links
from linkers.generalist.kb.build import build_kb
from linkers.generalist.spacy_models import load_recogniser
from linkers.generalist.spans import NameSpan, recognise, split_paragraphs
from linkers.links import Link
from tests.environment import MODELS
from tests.speed._linking import LINKING, items, linker, ratios, run, scores

LAB = LINKING / "aida-lab"
TABLES = [LAB / "kb.tsv.bz2", LAB / "contexts.tsv.bz2"]


def measure(folder):
    train, dev = read_links(LAB / "ner-train.tsv.bz2", gold=True), read_links(LAB / "ner-dev.tsv.bz2", gold=True)
    figures = {"no_kb": scores(run(linker("generalist"), dev, "en"), dev)}
    for name, tables in ("whole", TABLES), ("no_leak", without(_entities(dev) - _entities(train), folder)):
        build_kb(tables, "en", plain := folder / f"{name}-tables.kb")
        build_kb([*tables, train], "en", taught := folder / f"{name}.kb", models=MODELS)
        figures[name] = baselines(plain, dev) | {
            "generalist_without_gold": scores(run(linker("generalist", plain), dev, "en"), dev),
            "generalist": scores(run(linker("generalist", taught), dev, "en"), dev),
        }
    return figures


def baselines(kb, gold):
    """Each baseline on spaCy's spans without dates and numbers, on gold's spans, and as it runs: on trimmed spans."""
    texts = [speech.text for speech in gold]
    raw = recognise(load_recogniser("en", MODELS, print), texts, split_paragraphs(texts))
    filtered = [[name for name in names if not name.is_date_or_number] for names in raw]
    given = [[NameSpan(link.start, link.end) for link in speech.links] for speech in gold]

    def linked(names_by_speech, link):
        return [
            replace(speech, links=[link(speech.text, name, "en") for name in names])
            for speech, names in zip(gold, names_by_speech, strict=True)
        ]

    figures = {"raw_spans": scores(linked(raw, lambda _, name, __: Link(name.start, name.end, None)), gold)["spans"]}
    for system in "titles", "prior", "context":
        baseline = linker(system, kb)
        figures[f"{system}_untrimmed"] = scores(linked(filtered, baseline.link_name), gold)
        figures[system] = scores(run(baseline, gold, "en"), gold)
        figures[f"{system}_on_gold_spans"] = ratios(items(linked(given, baseline.link_name)), items(gold))[2]
    return figures


def without(titles, folder):
    """The lab's tables without some entities."""
    for table in TABLES:
        with bz2.open(table, "rt", encoding="utf-8") as rows:
            kept = [row for row in rows if row.split("\t")[1].replace("_", " ") not in titles]
        (folder / table.stem).write_text("".join(kept), encoding="utf-8")
    return [folder / table.stem for table in TABLES]


def _entities(gold):
    return {link.entity.label for speech in gold for link in speech.links if link.entity}
