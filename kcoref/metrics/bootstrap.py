"""Percentile intervals, by resampling documents, for a statistic of their summed counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Statistic = Callable[[NDArray[np.float64]], float]


class Interval(NamedTuple):
    value: float  # on the documents as they are
    low: float
    high: float


def bootstrap_interval(
    counts: ArrayLike,
    statistic: Statistic,
    *,
    samples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
) -> Interval:
    """`counts` has one row a document; `statistic` is given a sum of rows."""
    rows = np.asarray(counts, dtype=float)  # (documents, counts)
    if rows.ndim != 2 or not len(rows):
        raise ValueError("expected one vector of counts for each of one or more documents")
    random = np.random.default_rng(seed)
    draws = (random.integers(len(rows), size=len(rows)) for _ in range(samples))
    values = [statistic(rows[drawn].sum(0)) for drawn in draws]
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(statistic(rows.sum(0))), float(low), float(high))


def paired_interval(
    first: ArrayLike,
    second: ArrayLike,
    statistic: Statistic,
    *,
    samples: int = 1000,
    confidence: float = 0.95,
    seed: int = 0,
) -> Interval:
    """The interval of first minus second, where row i of each counts the same document."""
    if np.shape(first) != np.shape(second):
        raise ValueError("paired systems must be counted on the same documents")

    def difference(total: NDArray[np.float64]) -> float:
        of_first, of_second = np.split(total, 2)
        return statistic(of_first) - statistic(of_second)

    both = np.concatenate([first, second], axis=-1)
    return bootstrap_interval(both, difference, samples=samples, confidence=confidence, seed=seed)
