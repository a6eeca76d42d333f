"""What one document of gold teaches the generalist's span filter and its ranker of senses."""

from collections.abc import Sequence

from spacy.language import Language as Pipeline

from linkers.generalist.candidates import find_candidates
from linkers.generalist.disambiguation import Choices, Place
from linkers.generalist.document import Document
from linkers.generalist.kb.facts import NIL, Passage
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Examples, Features
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.spans import Name


def add_names(
    passages: Sequence[Passage], lexicon: Lexicon, nlp: Pipeline, spans: Examples, senses: Examples
) -> list[bool]:
    """Returns, for each name that the rules find, whether gold has anything there."""
    document = Document([text for text, _ in passages], lexicon, nlp.Defaults.stop_words)
    candidates, answers = find_candidates(document, nlp), lexicon.answers(passages)
    span_filter = SpanFilter(document, candidates)
    for candidate, features in zip(candidates, span_filter.features(), strict=True):
        spans.add(features, candidate.span in answers)
    names = {candidate.span: candidate.name for candidate in candidates}
    choices = Choices(document)
    uris = {Place(span[0], names.get(span, Name(*span[1:]))): uri for span, uri in answers.items()}
    for place in choices.in_turn(list(uris)):
        options = choices.options(place, uris[place])
        is_right = [(option.entity.uri if option.entity else NIL) == uris[place] for option in options]
        if any(is_right) and len(options) > 1:
            _add_preferences(list(choices.features(place, options)), is_right.index(True), senses)
        choices.settle(place, options[0])
    marked = {(at, character) for at, start, end in answers for character in range(start, end)}
    return [(name.line.place.text, name.name.end - 1) in marked for name in span_filter.by_rule()]


def _add_preferences(options: list[Features], right: int, examples: Examples) -> None:
    """A ranker learns from the difference between the right option and each other, in turn from either side."""
    best = options.pop(right)
    for other in options:
        sign = 1 if len(examples.answers) % 2 else -1
        differences = {name: sign * (best.get(name, 0) - other.get(name, 0)) for name in best | other}
        examples.add({name: value for name, value in differences.items() if value}, sign > 0)
