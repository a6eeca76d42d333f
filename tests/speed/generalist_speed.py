"""The generalist's speed beside the lab's recipe. It is also part of the benchmark `generalist`."""

import bz2
import csv
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import spacy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmark.formats import read_links
from linkers.generalist.kb.build import build_kb
from linkers.generalist.spacy_models import find_model
from linkers.sources import read_sources
from tests.environment import MODELS, SHARED
from tests.speed import _aida
from tests.speed._linking import debates, linker

TURNS = 10  # the sides take turns, so that other work on the machine slows them alike


def measure(folder):
    train = read_links(_aida.LAB / "ner-train.tsv.bz2", gold=True)
    build_kb([*_aida.TABLES, train], "en", folder / "whole.kb", models=MODELS)
    return with_kb(folder / "whole.kb")


def with_kb(kb):
    """In a new process, since spaCy remembers the words that it has met in this one."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        speed = process.submit(speeds, kb).result()
    worst = {name: min(each[name] for each in speed.values()) for name in ("vs_seed", "vs_seed_in_batches")}
    return worst | {"speed": speed}


def speeds(kb):
    """Words a CPU second, with models loaded, on text that neither side has met."""
    day = min((SHARED / "data" / "reference" / "uk").glob("*.xml"))
    texts = {
        "news": debates(read_links(_aida.LAB / "ner-dev.tsv.bz2", gold=True), "en"),
        "debates": [debate for source in read_sources([day]) for debate in source.debates],
    }
    figures = {}
    for name, (first, *rest) in texts.items():
        recipe = Recipe()
        sides = {"generalist": linker("generalist", kb).link, "seed": recipe.link, "seed_in_batches": recipe.link_all}
        words = sum(len(speech.text.split()) for debate in rest for speech in debate.speeches)
        for link in sides.values():
            link(first)
        seconds = Counter()
        for turn in range(TURNS):
            for side, link in sides.items():
                began = time.process_time()
                for debate in rest[turn::TURNS]:
                    link(debate)
                seconds[side] += time.process_time() - began
        rates = {side: round(words / seconds[side]) for side in sides}
        figures[name] = rates | {f"vs_{side}": round(rates["generalist"] / rates[side], 2) for side in list(sides)[1:]}
    return figures


class Recipe:
    """The lab's pipeline: all of spaCy, a prior, and one of scikit-learn's classifiers for each ambiguous mention."""

    NUMBERS = frozenset({"DATE", "TIME", "CARDINAL", "ORDINAL", "QUANTITY", "PERCENT", "MONEY"})

    def __init__(self):
        self.nlp = spacy.load(find_model("en", MODELS, print))
        self.priors, examples = defaultdict(dict), defaultdict(list)
        for mention, entity, probability in self.rows(_aida.TABLES[0]):
            self.priors[mention][entity] = float(probability)
        for mention, entity, context in self.rows(_aida.TABLES[1]):
            examples[mention].append((context, entity))
        self.classifiers = {
            mention: self.train(mention, *zip(*rows, strict=True)) for mention, rows in examples.items()
        }

    def rows(self, table):
        with bz2.open(table, "rt", encoding="utf-8") as file:
            return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]

    def train(self, mention, contexts, entities):
        bayes = MultinomialNB(class_prior=[self.priors[mention][entity] for entity in sorted(set(entities))])
        return make_pipeline(CountVectorizer(token_pattern=r"\S+"), bayes).fit(contexts, entities)

    def link(self, debate):
        return [self.entities(self.nlp(speech.text)) for speech in debate.speeches]

    def link_all(self, debate):
        return [self.entities(doc) for doc in self.nlp.pipe(speech.text for speech in debate.speeches)]

    def entities(self, doc):
        return [self.entity(doc, span) for span in doc.ents if span.label_ not in self.NUMBERS]

    def entity(self, doc, span):
        if span.text in self.classifiers:
            context = f"{doc[max(0, span.start - 5) : span.start]} @ {doc[span.end : span.end + 5]}"
            return self.classifiers[span.text].predict([context])[0]
        senses = self.priors.get(span.text, {})
        return max(senses, key=senses.get, default=None)
