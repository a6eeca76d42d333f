"""Trains the knowledge base's models. Each fold's own counts are excluded while its features are extracted."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from linkers.generalist.anchors import proposal_features, propose
from linkers.generalist.kb.facts import LinkedText
from linkers.generalist.kb.store import KnowledgeBase, ModelName
from linkers.generalist.languages import LANGUAGES
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Examples
from linkers.generalist.training.gold import TrainingGold
from linkers.generalist.words import WORD

FOLDS = 5
MIN_LINKS = 300  # with fewer, the rules do better than a model
MAX_CHARACTERS = 2_000_000  # learned from; the rest of the gold still gives its counts
MIN_EXAMPLES = 50  # of each label
MAX_PROPOSALS = 200_000  # for `phrases`, whose few features need no more
MAX_ARTICLE = 2_500  # characters
MAX_COMMON_WORDS = 50_000
MIN_ANNOTATED_SHARE = 0.75  # of the names found by rule, for a gold to train the generalist


def common_words(golds: Sequence[TrainingGold]) -> list[str]:
    """The words that at least two documents have in lower case, so that none is known from one document alone."""
    documents = ("\n".join(text for text, _ in document) for gold in golds for document in gold.documents)
    counts = Counter(word for text in documents for word in dict.fromkeys(WORD.findall(text)) if word.islower())
    return [word for word, count in counts.most_common(MAX_COMMON_WORDS) if count > 1]


def learn(
    kb: KnowledgeBase,
    golds: Sequence[TrainingGold],
    articles: Sequence[LinkedText],
    models: Path | None,
    tell: Callable[[str], None],
) -> dict[ModelName, dict[str, float]]:
    """The weights of each model for which there is enough to learn from."""
    lexicon = Lexicon(kb.language, kb)
    phrases, spans, senses = Examples(), Examples(), Examples()
    for article in articles:
        lexicon.exclude([article])
        _add_phrases([LinkedText(article.text[:MAX_ARTICLE], article.links)], lexicon, phrases)
    links = sum(len(links) for gold in golds for document in gold.documents for _, links in document)
    if links >= MIN_LINKS and kb.language in LANGUAGES:
        from linkers.generalist.spacy_models import load_recogniser
        from linkers.generalist.training.training_examples import add_examples

        nlp = load_recogniser(kb.language, models, tell)
        for number, gold in enumerate(golds, 1):
            spans_before, senses_before, annotated = len(spans.labels), len(senses.labels), Counter[bool]()
            for document in _in_folds(gold.documents, MAX_CHARACTERS // len(golds), lexicon):
                if not articles:
                    _add_phrases(document, lexicon, phrases)
                annotated.update(add_examples(document, lexicon, nlp, spans, senses))
            if annotated[True] < MIN_ANNOTATED_SHARE * annotated.total():
                spans.keep_first(spans_before)
                senses.keep_first(senses_before)
                share = f"only {annotated[True] / annotated.total():.0%} of the names in its text"
                tell(f"Gold or run {number} marks {share}, so the generalist takes its counts and no more.")
    elif golds:
        cause = f"fewer than {MIN_LINKS} links" if links < MIN_LINKS else "no spaCy model for its language"
        tell(f"The gold has {cause}, so it gives its counts but trains no model.")
    to_fit = (ModelName.PHRASES, phrases, 0.1), (ModelName.SPANS, spans, 1.0), (ModelName.SENSES, senses, 0.1)
    return {
        model: examples.fit(c)
        for model, examples, c in to_fit
        if min(examples.labels.count(True), examples.labels.count(False)) >= MIN_EXAMPLES
    }


def _in_folds(
    documents: Sequence[Sequence[LinkedText]], characters: int, lexicon: Lexicon
) -> Iterator[Sequence[LinkedText]]:
    """Samples about `characters` of text. A fold holds successive documents, since neighbours share their names."""
    total = sum(len(text) for document in documents for text, _ in document)
    generator, size = random.Random(0), -(-len(documents) // FOLDS)
    for at in range(0, len(documents), size or 1):
        fold = [document for document in documents[at : at + size] if generator.random() * total < characters]
        lexicon.exclude([text for document in fold for text in document])
        yield from fold


def _add_phrases(document: Sequence[LinkedText], lexicon: Lexicon, examples: Examples) -> None:
    if len(examples.labels) >= MAX_PROPOSALS:
        return
    texts, gold = [text for text, _ in document], lexicon.gold_uris(document)
    proposals = propose(texts, lexicon)
    for proposal, features in zip(proposals, proposal_features(texts, proposals), strict=True):
        examples.add(features, gold.get(proposal.span) == proposal.sense.entity.uri)
