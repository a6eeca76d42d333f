"""Linear models whose weights are plain numbers by name. Only fitting one needs scikit-learn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log2

Features = dict[str, float]
Weights = Mapping[str, float]


def score(weights: Weights, features: Features) -> float:
    """The log odds."""
    return sum([weights[name] * value for name, value in features.items() if name in weights])


def fit(examples: Sequence[Features], answers: Sequence[bool], strength: float) -> dict[str, float]:
    """Logistic regression, on the features that occur more than once. A lower `strength` keeps the weights smaller."""
    if len(set(answers)) < 2:
        return {}
    import numpy as np
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    counts = Counter(name for example in examples for name in example)
    columns = {name: column for column, name in enumerate(counts)}
    matrix = csr_matrix(
        (
            np.fromiter((value for example in examples for value in example.values()), float),
            np.fromiter((columns[name] for example in examples for name in example), np.int32),
            np.cumsum([0, *map(len, examples)], dtype=np.int32),
        )
    )
    if not (kept := [name for name in counts if counts[name] > 1]):
        return {}
    model = LogisticRegression(C=strength, fit_intercept=False, solver="liblinear")
    model.fit(matrix[:, [columns[name] for name in kept]], answers)
    return {name: round(weight, 4) for name, weight in zip(kept, model.coef_[0].tolist(), strict=True)}


def magnitude(count: float) -> int:
    """0 for none, then one more for each doubling, up to 6."""
    return min(6, int(log2(count + 1)))


def tenth(share: float) -> int:
    return round(10 * share)
