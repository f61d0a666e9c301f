"""MUC, B³ and CEAF-φ4 as the reference scorer defines them (Pradhan et al., 2014)."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Clusters = Iterable[Iterable[Hashable]]


@dataclass(frozen=True)
class MetricCounts:
    """The numerators and denominators of one metric."""

    recalled: float = 0.0
    in_key: float = 0.0
    correct: float = 0.0
    in_response: float = 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        total = self.recall + self.precision
        return 2 * self.recall * self.precision / total if total else 0.0


@dataclass(frozen=True)
class CorefCounts:
    """Counts that add up over documents: `sum(counts, CorefCounts())` scores a corpus."""

    muc: MetricCounts = MetricCounts()
    bcub: MetricCounts = MetricCounts()
    ceafe: MetricCounts = MetricCounts()

    def __add__(self, other: Self) -> Self:
        return self.from_vector(self.to_vector() + other.to_vector())

    @property
    def conll_f1(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        figures = {
            name: {"recall": metric.recall, "precision": metric.precision, "f1": metric.f1}
            for name, metric in vars(self).items()
        }
        return {**figures, "conll_f1": self.conll_f1}

    def to_vector(self) -> NDArray[np.float64]:
        """The twelve counts, for `kcoref.metrics.bootstrap`."""
        return np.array([n for metric in vars(self).values() for n in vars(metric).values()], float)

    @classmethod
    def from_vector(cls, vector: ArrayLike) -> Self:
        return cls(*(MetricCounts(*row) for row in np.reshape(vector, (3, 4)).tolist()))


def count_coreference(key: Clusters, response: Clusters) -> CorefCounts:
    """One document's counts. A repeated mention belongs to the first cluster that has it."""
    in_key, in_response = _cluster_of(key), _cluster_of(response)
    key_sizes, response_sizes = Counter(in_key.values()), Counter(in_response.values())
    overlaps = Counter((k, in_response[m]) for m, k in in_key.items() if m in in_response)

    links = sum(shared - 1 for shared in overlaps.values())
    muc = MetricCounts(
        links, len(in_key) - len(key_sizes), links, len(in_response) - len(response_sizes)
    )
    bcub = MetricCounts(
        sum(shared**2 / key_sizes[k] for (k, _), shared in overlaps.items()),
        len(in_key),
        sum(shared**2 / response_sizes[r] for (_, r), shared in overlaps.items()),
        len(in_response),
    )
    similarity = _best_alignment(
        {(k, r): 2 * n / (key_sizes[k] + response_sizes[r]) for (k, r), n in overlaps.items()}
    )
    ceafe = MetricCounts(similarity, len(key_sizes), similarity, len(response_sizes))
    return CorefCounts(muc, bcub, ceafe)


def _cluster_of(clusters: Clusters) -> dict[Hashable, int]:
    cluster_of: dict[Hashable, int] = {}
    for index, cluster in enumerate(clusters):
        for mention in cluster:
            cluster_of.setdefault(mention, index)
    return cluster_of


def _best_alignment(similarities: dict[tuple[int, int], float]) -> float:
    """The greatest total similarity of a one-to-one pairing of key and response clusters."""
    from scipy.optimize import linear_sum_assignment

    if not similarities:
        return 0.0
    rows, columns = (np.unique(x, return_inverse=True)[1] for x in zip(*similarities, strict=True))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    table[rows, columns] = list(similarities.values())
    return float(table[linear_sum_assignment(table, maximize=True)].sum())
