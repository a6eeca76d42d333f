"""Linear models whose weights are plain numbers by name. Only fitting one needs scikit-learn."""

from array import array
from collections.abc import Mapping
from math import log2

Features = dict[str, float]
Weights = Mapping[str, float]


def score(weights: Weights, features: Features) -> float:
    """The log odds."""
    return sum([weights[name] * value for name, value in features.items() if name in weights])


class Examples:
    """Kept as a sparse matrix, since as dictionaries they would take twenty times the memory."""

    def __init__(self) -> None:
        self.answers: list[bool] = []
        self._columns: dict[str, int] = {}
        self._values, self._places, self._row_ends = array("d"), array("i"), array("i", [0])

    def add(self, features: Features, answer: bool) -> None:
        self._places.extend([self._columns.setdefault(name, len(self._columns)) for name in features])
        self._values.extend(features.values())
        self._row_ends.append(len(self._places))
        self.answers.append(answer)

    def keep_first(self, count: int) -> None:
        end = self._row_ends[count]
        del self.answers[count:], self._values[end:], self._places[end:], self._row_ends[count + 1 :]

    def fit(self, strength: float) -> dict[str, float]:
        """Logistic regression on the features that occur more than once. A low `strength` keeps the weights small."""
        import numpy as np
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        kept = np.flatnonzero(np.bincount(self._places) > 1)
        matrix = csr_matrix((self._values, self._places, self._row_ends))[:, kept]
        model = LogisticRegression(C=strength, fit_intercept=False, solver="liblinear", random_state=0)
        names, weights = list(self._columns), model.fit(matrix, self.answers).coef_[0].round(4).tolist()
        return {names[column]: weight for column, weight in zip(kept, weights, strict=True)}


def magnitude(count: float) -> int:
    """0 for none, then one more for each doubling, up to 6."""
    return min(6, int(log2(count + 1)))


def tenth(share: float) -> int:
    return round(10 * share)
