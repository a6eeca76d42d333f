"""Intervals and tests by resampling whole debates, since the scenes of one debate share their errors.

Everything here takes addable counts with a row for each debate, and a statistic that turns summed counts into a figure.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

SEED = 2015
ALPHA = 0.05
MIN_DEBATES = 10  # with fewer, a percentile interval is far too narrow, and hardly any test can reach ALPHA
RESAMPLES = 2_000
PERMUTATIONS = 10_000
_BATCH = 1 << 16  # weights drawn at a time, so that memory does not grow with the number of trials

Floats = NDArray[np.float64]
# Takes counts on the last axis and keeps the axes before it. NaN is undefined.
Statistic = Callable[[Floats], Floats]


class Interval(NamedTuple):
    low: Floats
    high: Floats


def has_enough_debates(counts: NDArray[Any]) -> bool:
    """Debates in which nothing was counted are left out."""
    return int(counts.any(axis=tuple(range(1, counts.ndim))).sum()) >= MIN_DEBATES


def bootstrap_interval(counts: ArrayLike, statistic: Statistic, seed: int = SEED) -> Interval | None:
    """The 95% percentile interval, or None with too few debates. Resamples with an undefined figure are passed over.

    `counts` is debates × ... × fields. The middle axes share their resamples, so differences are paired.
    """
    counts = np.asarray(counts, np.float64)
    if not has_enough_debates(counts):
        return None
    debates = len(counts)
    flat = counts.reshape(debates, -1)
    random = np.random.default_rng(seed)
    batches = []
    for size in _batches(RESAMPLES, debates):
        drawn = random.integers(debates, size=(size, debates)) + np.arange(size)[:, None] * debates
        weights = np.bincount(drawn.ravel(), minlength=size * debates).reshape(size, debates).astype(np.float64)
        batches.append(_figures(statistic, _weighted(weights, flat).reshape(size, *counts.shape[1:])))
    figures = np.moveaxis(np.concatenate(batches), 0, -1).copy()
    figures.sort()  # NaN goes last
    last = np.maximum((~np.isnan(figures)).sum(axis=-1, keepdims=True) - 1, 0)
    tail = (last * ALPHA / 2).astype(np.intp)
    return Interval(*(np.take_along_axis(figures, rank, -1)[..., 0] for rank in (tail, last - tail)))


def permutation_test(
    ones: ArrayLike, others: ArrayLike, statistic: Statistic, trials: int = PERMUTATIONS, seed: int = SEED
) -> Floats | None:
    """The two-sided p of each pair's difference, or None with too few debates. Both are debates × pairs × fields.

    A trial swaps the two systems' counts in a random half of the debates. If every swap can be tried, every one is.
    """
    ones, others = np.asarray(ones, np.float64), np.asarray(others, np.float64)
    if not has_enough_debates(ones + others):
        return None
    debates = len(ones)
    one, other = ones.sum(axis=0), others.sum(axis=0)
    gaps = (others - ones).reshape(debates, -1)

    def distance(moved: Floats) -> Floats:
        return np.abs(_figures(statistic, one + moved) - _figures(statistic, other - moved))

    observed = distance(np.zeros_like(one)) - 1e-12  # equal but for rounding is equal
    is_exact = 2**debates <= trials
    extreme = np.zeros(observed.shape)
    for swaps in _every_swap(debates) if is_exact else _random_swaps(debates, trials, seed):
        # An undefined difference counts as extreme, which can only raise p.
        extreme += (~(distance(_weighted(swaps, gaps).reshape(-1, *one.shape)) < observed)).sum(axis=0)
    return np.asarray(extreme / 2**debates if is_exact else (extreme + 1) / (trials + 1))


def holm(ps: Sequence[float], comparisons: int) -> list[float]:
    """Holm's correction. `comparisons` also counts those that were looked at but are not among `ps`."""
    corrected = [1.0] * len(ps)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = corrected[index] = min(1.0, max(floor, (comparisons - rank) * ps[index]))
    return corrected


def _weighted(weights: Floats, counts: Floats) -> Floats:
    """On one thread: for products this small, waiting for a second core on a busy machine takes many times longer."""
    with _threads().limit(limits=1):
        return weights @ counts


@cache
def _threads() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _figures(statistic: Statistic, counts: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return statistic(counts)


def _batches(trials: int, debates: int) -> Iterator[int]:
    size = max(1, _BATCH // debates)
    return (min(size, trials - done) for done in range(0, trials, size))


def _every_swap(debates: int) -> Iterator[Floats]:
    yield (np.arange(2**debates)[:, None] >> np.arange(debates) & 1).astype(np.float64)


def _random_swaps(debates: int, trials: int, seed: int) -> Iterator[Floats]:
    random = np.random.default_rng(seed)
    for size in _batches(trials, debates):
        octets = random.integers(256, size=(size, -(-debates // 8)), dtype=np.uint8)
        yield np.unpackbits(octets, axis=1, count=debates).astype(np.float64)
