"""Learns the knowledge base's models from its gold. Each document is met with its own counts hidden."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language as Pipeline

from linkers.generalist.anchors import RE_RANKER, describe, propose
from linkers.generalist.candidates import find_candidates
from linkers.generalist.document import Document
from linkers.generalist.facts import NIL, Passage
from linkers.generalist.gold import Gold
from linkers.generalist.kb import KnowledgeBase
from linkers.generalist.languages import LANGUAGES
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linker import RANKER, SPAN_FILTER
from linkers.generalist.models import load_recogniser
from linkers.generalist.options import Choices, Place
from linkers.generalist.span_filter import SpanFilter
from linkers.generalist.spans import Name
from linkers.generalist.weights import Features, fit
from linkers.generalist.words import WORD

FOLDS = 5
MIN_LINKS = 300  # with fewer, the rules do better than a model
MAX_CHARACTERS = 2_000_000  # learned from; the rest of the gold still gives its counts
MAX_ARTICLE = 2_500  # characters
MAX_COMMON_WORDS = 50_000
EXHAUSTIVE = 0.75  # the share of the names found by rule that gold must have judged, to teach what is no name

Passages = Sequence[Passage]


class Examples:
    def __init__(self) -> None:
        self.features: list[Features] = []
        self.answers: list[bool] = []

    def add(self, features: Features, answer: bool) -> None:
        self.features.append(features)
        self.answers.append(answer)


def common_words(golds: Sequence[Gold]) -> list[str]:
    """Those that two documents have in lower case, so that none is known from one document alone."""
    documents = ("\n".join(text for text, _ in document) for gold in golds for document in gold.documents)
    counts = Counter(word for text in documents for word in dict.fromkeys(WORD.findall(text)) if word.islower())
    return [word for word, count in counts.most_common(MAX_COMMON_WORDS) if count > 1]


def learn(
    kb: KnowledgeBase, golds: Sequence[Gold], articles: Passages, models: Path | None, tell: Callable[[str], None]
) -> dict[str, dict[str, float]]:
    """The weights of each model for which there is enough to learn from."""
    lexicon = Lexicon(kb.language, kb)
    phrases, spans, senses = Examples(), Examples(), Examples()
    for article in articles:
        lexicon.hide([article])
        _add_phrases([Passage(article.text[:MAX_ARTICLE], article.links)], lexicon, phrases)
    links = sum(len(links) for gold in golds for document in gold.documents for _, links in document)
    if links >= MIN_LINKS and kb.language in LANGUAGES:
        nlp = load_recogniser(kb.language, models, tell)
        for number, gold in enumerate(golds, 1):
            own_spans, judged = Examples(), Counter[bool]()
            for document in _in_folds(gold.documents, MAX_CHARACTERS // len(golds), lexicon):
                _add_phrases(document, lexicon, phrases)
                judged.update(_add_names(document, lexicon, nlp, own_spans, senses))
            if judged[True] >= EXHAUSTIVE * judged.total():
                spans.features += own_spans.features
                spans.answers += own_spans.answers
            else:
                share = f"only {judged[True] / judged.total():.0%} of the names in its text"
                tell(f"Gold or run {number} marks {share}, so it teaches what names mean, but not what is a name.")
    elif golds:
        cause = f"fewer than {MIN_LINKS} links" if links < MIN_LINKS else "no spaCy model for its language"
        tell(f"The gold has {cause}, so it gives its counts but trains no model.")
    lessons = (RE_RANKER, phrases, 0.1), (SPAN_FILTER, spans, 1.0), (RANKER, senses, 0.1)
    return {
        model: fit(examples.features, examples.answers, strength)
        for model, examples, strength in lessons
        if sum(examples.answers) >= MIN_LINKS / 2
    }


def _in_folds(documents: Sequence[Passages], characters: int, lexicon: Lexicon) -> Iterator[Passages]:
    """Folds are runs of documents, since neighbours share names that the text to be linked will not."""
    total = sum(len(text) for document in documents for text, _ in document)
    chance, size = random.Random(0), -(-len(documents) // FOLDS)
    for at in range(0, len(documents), size or 1):
        fold = [document for document in documents[at : at + size] if chance.random() * total < characters]
        lexicon.hide([passage for document in fold for passage in document])
        yield from fold


def _answers(passages: Passages, lexicon: Lexicon) -> dict[tuple[int, int, int], str]:
    return {
        (at, start, end): lexicon.uri_of(title) for at, (_, links) in enumerate(passages) for start, end, title in links
    }


def _add_phrases(passages: Passages, lexicon: Lexicon, examples: Examples) -> None:
    texts, answers = [text for text, _ in passages], _answers(passages, lexicon)
    proposals = propose(texts, lexicon)
    for proposal, features in zip(proposals, describe(texts, proposals), strict=True):
        examples.add(features, answers.get(proposal[:3]) == proposal.sense.entity.uri)


def _add_names(passages: Passages, lexicon: Lexicon, nlp: Pipeline, spans: Examples, senses: Examples) -> list[bool]:
    """Returns, for each name that the rules find, whether gold has anything there."""
    document = Document([text for text, _ in passages], lexicon, nlp.Defaults.stop_words)
    candidates, answers = find_candidates(document, nlp), _answers(passages, lexicon)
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
