"""Learns the knowledge base's models from its gold. Each document is met with its own counts hidden."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from linkers.generalist.anchors import describe, propose
from linkers.generalist.kb.facts import Passage
from linkers.generalist.kb.store import KnowledgeBase, ModelName
from linkers.generalist.languages import LANGUAGES
from linkers.generalist.lexicon import Lexicon
from linkers.generalist.linear_model import Examples
from linkers.generalist.training.gold import TrainingGold
from linkers.generalist.words import WORD

FOLDS = 5
MIN_LINKS = 300  # with fewer, the rules do better than a model
MAX_CHARACTERS = 2_000_000  # learned from; the rest of the gold still gives its counts
MIN_EXAMPLES = 50  # of either answer
MAX_PROPOSALS = 200_000  # for `phrases`, whose few features need no more
MAX_ARTICLE = 2_500  # characters
MAX_COMMON_WORDS = 50_000
EXHAUSTIVE = 0.75  # the share of the names found by rule that gold must have judged, to train the generalist

Passages = Sequence[Passage]


def common_words(golds: Sequence[TrainingGold]) -> list[str]:
    """Those that two documents have in lower case, so that none is known from one document alone."""
    documents = ("\n".join(text for text, _ in document) for gold in golds for document in gold.documents)
    counts = Counter(word for text in documents for word in dict.fromkeys(WORD.findall(text)) if word.islower())
    return [word for word, count in counts.most_common(MAX_COMMON_WORDS) if count > 1]


def learn(
    kb: KnowledgeBase,
    golds: Sequence[TrainingGold],
    articles: Passages,
    models: Path | None,
    tell: Callable[[str], None],
) -> dict[ModelName, dict[str, float]]:
    """The weights of each model for which there is enough to learn from."""
    lexicon = Lexicon(kb.language, kb)
    phrases, spans, senses = Examples(), Examples(), Examples()
    for article in articles:
        lexicon.hide([article])
        _add_phrases([Passage(article.text[:MAX_ARTICLE], article.links)], lexicon, phrases)
    links = sum(len(links) for gold in golds for document in gold.documents for _, links in document)
    if links >= MIN_LINKS and kb.language in LANGUAGES:
        from linkers.generalist.spacy_models import load_recogniser
        from linkers.generalist.training.training_examples import add_names

        nlp = load_recogniser(kb.language, models, tell)
        for number, gold in enumerate(golds, 1):
            before, judged = (len(spans.answers), len(senses.answers)), Counter[bool]()
            for document in _in_folds(gold.documents, MAX_CHARACTERS // len(golds), lexicon):
                if not articles:
                    _add_phrases(document, lexicon, phrases)
                judged.update(add_names(document, lexicon, nlp, spans, senses))
            if judged[True] < EXHAUSTIVE * judged.total():
                spans.keep_first(before[0])
                senses.keep_first(before[1])
                share = f"only {judged[True] / judged.total():.0%} of the names in its text"
                tell(f"Gold or run {number} marks {share}, so the generalist takes its counts and no more.")
    elif golds:
        cause = f"fewer than {MIN_LINKS} links" if links < MIN_LINKS else "no spaCy model for its language"
        tell(f"The gold has {cause}, so it gives its counts but trains no model.")
    lessons = (ModelName.PHRASES, phrases, 0.1), (ModelName.SPANS, spans, 1.0), (ModelName.SENSES, senses, 0.1)
    return {
        model: examples.fit(strength)
        for model, examples, strength in lessons
        if min(examples.answers.count(True), examples.answers.count(False)) >= MIN_EXAMPLES
    }


def _in_folds(documents: Sequence[Passages], characters: int, lexicon: Lexicon) -> Iterator[Passages]:
    """Folds are runs of documents, since neighbours share names that the text to be linked will not."""
    total = sum(len(text) for document in documents for text, _ in document)
    chance, size = random.Random(0), -(-len(documents) // FOLDS)
    for at in range(0, len(documents), size or 1):
        fold = [document for document in documents[at : at + size] if chance.random() * total < characters]
        lexicon.hide([passage for document in fold for passage in document])
        yield from fold


def _add_phrases(passages: Passages, lexicon: Lexicon, examples: Examples) -> None:
    if len(examples.answers) >= MAX_PROPOSALS:
        return
    texts, answers = [text for text, _ in passages], lexicon.answers(passages)
    proposals = propose(texts, lexicon)
    for proposal, features in zip(proposals, describe(texts, proposals), strict=True):
        examples.add(features, answers.get(proposal[:3]) == proposal.sense.entity.uri)
