"""The context model: multinomial Naive Bayes over the words around a mention, with P(entity | mention) as its prior."""

from collections.abc import Mapping, Sequence
from math import log

from linkers.generalist.linear_model import softmax
from linkers.generalist.words import WORD

PLACEHOLDER = "@"
WINDOW = 5  # words on each side

_WINDOW_CHARACTERS = 120  # in which to look for them, so that a long speech costs no more than a short one


def context_words(text: str, start: int, end: int) -> list[str]:
    """The words around a mention. Training and prediction both use this."""
    before = WORD.findall(text[max(0, start - _WINDOW_CHARACTERS) : start].lower())
    after = WORD.findall(text[end : end + _WINDOW_CHARACTERS].lower())
    return [*before[-WINDOW:], PLACEHOLDER, *after[:WINDOW]]


class ContextModel:
    """The model of one mention, from the word counts of each of its senses."""

    def __init__(self, counts: Mapping[int, Mapping[str, int]]) -> None:
        self._counts = counts
        self._totals = {sense: sum(words.values()) for sense, words in counts.items()}
        self._vocabulary = {word for words in counts.values() for word in words}

    def probabilities(self, priors: Mapping[int, float], words: Sequence[str]) -> list[float]:
        """The probability of each sense in `priors`, given the context words."""
        seen = [word for word in words if word in self._vocabulary]
        scores = []
        for sense, prior in priors.items():
            counts, total = self._counts.get(sense, {}), self._totals.get(sense, 0) + len(self._vocabulary)
            scores.append(log(prior) + sum(log((counts.get(word, 0) + 1) / total) for word in seen))
        return softmax(scores)

    def without(self, sense: int, words: Sequence[str]) -> "ContextModel":
        """Leave-one-out: the model without this context of the sense. Unchanged if the sense cannot have had it."""
        counts = dict(self._counts.get(sense, {}))
        for word in words:
            if word not in counts:
                return self
            counts[word] -= 1
            if not counts[word]:
                del counts[word]
        return ContextModel({**self._counts, sense: counts})
