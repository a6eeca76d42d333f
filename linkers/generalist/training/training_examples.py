"""Turns one document of gold into training examples for the span filter and the sense ranker."""

from collections.abc import Sequence

from spacy.language import Language as Pipeline

from linkers.generalist.candidates import find_candidates
from linkers.generalist.disambiguation import Disambiguator, Occurrence
from linkers.generalist.document import Document
from linkers.generalist.kb.facts import NIL, LinkedText
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Examples, Features
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.spans import NameSpan


def add_examples(
    texts: Sequence[LinkedText], lexicon: Lexicon, nlp: Pipeline, spans: Examples, senses: Examples
) -> list[bool]:
    """Adds to `spans` and `senses`. Returns, for each name that the rules find, whether gold has a link there."""
    document = Document([text for text, _ in texts], lexicon, nlp.Defaults.stop_words)
    candidates, gold = find_candidates(document, nlp), lexicon.gold_uris(texts)
    span_filter = SpanFilter(document, candidates)
    for candidate, features in zip(candidates, span_filter.features(), strict=True):
        spans.add(features, candidate.span in gold)
    names = {candidate.span: candidate.name for candidate in candidates}
    disambiguator = Disambiguator(document)
    uris = {
        Occurrence(at, names.get((at, start, end), NameSpan(start, end))): uri for (at, start, end), uri in gold.items()
    }
    for occurrence in disambiguator.longest_first(list(uris)):
        options = disambiguator.options(occurrence, uris[occurrence])
        is_right = [(option.entity.uri if option.entity else NIL) == uris[occurrence] for option in options]
        if any(is_right) and len(options) > 1:
            _add_pairs(list(disambiguator.features(occurrence, options)), is_right.index(True), senses)
        disambiguator.record(occurrence, options[0])
    marked = {(at, character) for at, start, end in gold for character in range(start, end)}
    return [(name.paragraph.excerpt.text_index, name.name.end - 1) in marked for name in span_filter.by_rule()]


def _add_pairs(options: list[Features], right: int, examples: Examples) -> None:
    """Pairwise ranking: each example is the difference between the right option and another, with alternating sign."""
    best = options.pop(right)
    for other in options:
        sign = 1 if len(examples.labels) % 2 else -1
        differences = {name: sign * (best.get(name, 0) - other.get(name, 0)) for name in best | other}
        examples.add({name: value for name, value in differences.items() if value}, sign > 0)
