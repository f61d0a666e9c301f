"""A document's scores, as a model gives them to its loss and to decoding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.document import Parse
from kcoref.features.candidates import Candidates
from kcoref.inference.network import Array
from kcoref.syntax.appositions import Apposition
from kcoref.syntax.mentions import Mention


@dataclass(frozen=True)
class Weighing:
    """The knowledge layer's part. Survivors are in the order of `table[survivors]`."""

    rows: np.ndarray  # (anaphors,) whether the layer applies: pronouns only
    survivors: np.ndarray  # (anaphors, candidates)
    carriers: np.ndarray  # (mentions,) whose knowledge features each mention carries
    shares: Array  # (survivors, sources), which sum to F_k
    attention: Array  # (survivors, sources)


@dataclass(frozen=True)
class Scores:
    """Having no antecedent scores 0."""

    parse: Parse
    mentions: Sequence[Mention]
    candidates: Candidates
    context: Array  # (pairs,) F_c, in the order of `table[mask]`
    weighing: Weighing | None = None
    edges: tuple[Array, Array] | None = None  # (mentions, reach) scores of each start and end
    appositions: Sequence[Apposition] = ()  # each is one entity from the start


def spread(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Flat values in the places of a mask, and -inf elsewhere."""
    table = np.full(mask.shape, -np.inf, dtype=np.float32)
    table[mask] = values
    return table


def total_scores(scores: Scores) -> np.ndarray:
    """(anaphors, candidates) F = F_c + F_k (Zhang et al., eq. 2); -inf where pruned."""
    total = spread(scores.context, scores.candidates.mask)
    if weighing := scores.weighing:
        total[weighing.rows[:, None] & ~weighing.survivors] = -np.inf
        total[weighing.survivors] += weighing.shares.sum(1)
    return total
