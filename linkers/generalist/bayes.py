"""The context model: multinomial Naive Bayes over the words around a mention, with P(entity | mention) as its prior."""

from collections.abc import Mapping, Sequence
from math import exp, log

from linkers.generalist.words import WORD

PLACEHOLDER = "@"
WINDOW = 5  # words on each side

_REACH = 120  # characters in which to look for them, so that a long speech costs no more than a short one


def features(text: str, start: int, end: int) -> list[str]:
    """The words around a mention. Training and prediction both use this."""
    before = WORD.findall(text[max(0, start - _REACH) : start].lower())
    after = WORD.findall(text[end : end + _REACH].lower())
    return [*before[-WINDOW:], PLACEHOLDER, *after[:WINDOW]]


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    weights = [exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


class ContextModel:
    """Of one mention."""

    def __init__(self, counts: Mapping[int, Mapping[str, int]]) -> None:
        self._counts = counts
        self._totals = {sense: sum(words.values()) for sense, words in counts.items()}
        self._vocabulary = {word for words in counts.values() for word in words}

    def probabilities(self, priors: Mapping[int, float], words: Sequence[str]) -> list[float]:
        """Of each sense in `priors`, given the words."""
        seen = [word for word in words if word in self._vocabulary]
        scores = []
        for sense, prior in priors.items():
            counts, total = self._counts.get(sense, {}), self._totals.get(sense, 0) + len(self._vocabulary)
            scores.append(log(prior) + sum(log((counts.get(word, 0) + 1) / total) for word in seen))
        return softmax(scores)

    def without(self, sense: int, words: Sequence[str]) -> "ContextModel":
        """As if this context had not been among the sense's, if it may have been."""
        counts = dict(self._counts.get(sense, {}))
        for word in words:
            if word not in counts:
                return self
            counts[word] -= 1
            if not counts[word]:
                del counts[word]
        return ContextModel({**self._counts, sense: counts})
