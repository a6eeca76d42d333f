"""The generalists' accuracy, their speed beside the lab's recipe, and the builder's on a generated dump."""

import bz2
import csv
import time
from collections import defaultdict

import spacy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmark.formats import read_links
from linkers.generalist.spacy_models import find_model
from linkers.sources import read_sources
from tests.environment import MODELS, SHARED
from tests.speed import _aida, _dump, _dutch
from tests.speed._linking import debates, linker

DUMP_MEGABYTES = 1000
DUTCH_WIKIPEDIA_MEGABYTES = 10_000  # of XML: an assumption, since no real dump was at hand


def measure(folder):
    aida = _aida.measure(folder)
    speed = speeds(folder / "whole.kb")
    dutch = _dutch.measure(folder)
    builder = _dump.measure(folder, DUMP_MEGABYTES)
    builder["dutch_wikipedia_minutes"] = round(DUTCH_WIKIPEDIA_MEGABYTES / builder["mb_per_second"] / 60)
    return {
        "vs_seed": min(each["vs_seed"] for each in speed.values()),
        "speed": speed,
        "builder": builder,
        "aida": aida,
        "dutch": dutch,
    }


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
        rates = {}
        for side, link in sides.items():
            link(first)
            began = time.process_time()
            for debate in rest:
                link(debate)
            rates[side] = round(words / (time.process_time() - began))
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
