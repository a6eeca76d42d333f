"""The context model: multinomial Naive Bayes over the words around a mention, with P(entity | mention) as its prior."""

import re
from collections.abc import Sequence
from math import exp, log

from linkers.generalist.kb import KnowledgeBase, Mention, Sense

PLACEHOLDER = "@"
WINDOW = 5  # words on each side

_REACH = 200  # characters in which to look for them, so that a long speech costs no more than a short one
_WORD = re.compile(r"\w+")


def features(text: str, start: int, end: int) -> list[str]:
    """The words around a mention. Training and prediction both use this."""
    before = _WORD.findall(text[max(0, start - _REACH) : start].lower())
    after = _WORD.findall(text[end : end + _REACH].lower())
    return [*before[-WINDOW:], PLACEHOLDER, *after[:WINDOW]]


def rank_senses(kb: KnowledgeBase, mention: Mention, words: Sequence[str]) -> list[tuple[Sense, float]]:
    """Each sense with its probability given the words, the most probable first."""
    counts = kb.word_counts(mention, set(words)) if mention.vocabulary else {}
    seen = [counts[word] for word in words if word in counts]
    scores = [
        log(sense.prior) + sum(log((count.get(sense.id, 0) + 1) / (sense.words + mention.vocabulary)) for count in seen)
        for sense in mention.senses
    ]
    best = max(scores)
    weights = [exp(score - best) for score in scores]
    total = sum(weights)
    ranked = [(sense, weight / total) for sense, weight in zip(mention.senses, weights, strict=True)]
    return sorted(ranked, key=lambda pair: -pair[1])
