"""Linear models, with a weight for each named feature. Only fitting one needs scikit-learn.

Knowledge bases store the weights under the features' names, so a feature cannot be renamed within a format version.
"""

from array import array
from collections.abc import Mapping, Sequence
from itertools import repeat
from math import exp, log2
from operator import mul

Features = dict[str, float]
Weights = Mapping[str, float]


def score(weights: Weights, features: Features) -> float:
    """The log odds."""
    return float(sum(map(mul, map(weights.get, features, repeat(0.0)), features.values())))


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    weights = [exp(score - best) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


class Examples:
    """Training examples, as a sparse matrix. As dictionaries they would take twenty times the memory."""

    def __init__(self) -> None:
        self.labels: list[bool] = []
        self._columns: dict[str, int] = {}
        self._values, self._value_columns, self._row_ends = array("d"), array("i"), array("i", [0])

    def add(self, features: Features, label: bool) -> None:
        self._value_columns.extend([self._columns.setdefault(name, len(self._columns)) for name in features])
        self._values.extend(features.values())
        self._row_ends.append(len(self._value_columns))
        self.labels.append(label)

    def keep_first(self, count: int) -> None:
        end = self._row_ends[count]
        del self.labels[count:], self._values[end:], self._value_columns[end:], self._row_ends[count + 1 :]

    def fit(self, c: float) -> dict[str, float]:
        """Logistic regression on the features that occur more than once. `c` is the inverse of the regularisation."""
        import numpy as np
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        kept = np.flatnonzero(np.bincount(self._value_columns) > 1)
        matrix = csr_matrix((self._values, self._value_columns, self._row_ends))[:, kept]
        model = LogisticRegression(C=c, fit_intercept=False, solver="liblinear", random_state=0)
        names, weights = list(self._columns), model.fit(matrix, self.labels).coef_[0].round(4).tolist()
        return {names[column]: weight for column, weight in zip(kept, weights, strict=True)}


def magnitude(count: float) -> int:
    """0 for none, then one more for each doubling, up to 6."""
    return min(6, int(log2(count + 1)))


def tenth(share: float) -> int:
    return round(10 * share)
