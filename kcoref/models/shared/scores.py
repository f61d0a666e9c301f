"""A document's scores, as a model gives them to its loss and to decoding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from kcoref.document import Parse
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.entity_layer import EntityLayer
from kcoref.models.shared.network import Array, Network
from kcoref.text.appositions import Apposition
from kcoref.text.mentions import Mention


@dataclass(frozen=True)
class SecondLayer:
    """The knowledge layer's part. Kept candidates are in the order of `table[kept]`."""

    rows: np.ndarray  # (anaphors,) whether the layer applies: pronouns only
    kept: np.ndarray  # (anaphors, candidates)
    carriers: np.ndarray  # (mentions,) whose knowledge features each mention carries
    shares: Array  # (kept, sources), which sum to F_k
    attention: Array  # (kept, sources)


class FixedLink(NamedTuple):
    """A link that is known without the scores."""

    antecedent: int | None
    probability: float
    source: str
    fact: str  # about the antecedent

    @property
    def is_correction(self) -> bool:
        """Only the user's word is certain, and nothing overrules it."""
        return self.probability == 1


@dataclass(frozen=True)
class Scores:
    """Having no antecedent scores 0."""

    parse: Parse
    mentions: Sequence[Mention]
    candidates: Candidates
    context: Array  # (pairs,) F_c, in the order of `table[mask]`
    second_layer: SecondLayer | None = None
    edges: tuple[Array, Array] | None = None  # (mentions, reach) scores of each start and end
    appositions: Sequence[Apposition] = ()  # each is one entity from the start
    fixed: Mapping[int, FixedLink] = field(default_factory=dict)  # by anaphor
    entity_layer: EntityLayer | None = None  # in place of `second_layer`


def spread(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Flat values in the places of a mask, and -inf elsewhere."""
    table = np.full(mask.shape, -np.inf, dtype=np.float32)
    table[mask] = values
    return table


def total_scores(scores: Scores) -> np.ndarray:
    """(anaphors, candidates) F = F_c + F_k (Zhang et al., eq. 2); -inf where pruned."""
    total = spread(scores.context, scores.candidates.mask)
    if second_layer := scores.second_layer:
        total[second_layer.rows[:, None] & ~second_layer.kept] = -np.inf
        total[second_layer.kept] += second_layer.shares.sum(1)
    return total


class Scorer(Protocol):
    """What a model that can be exported offers to the runtime."""

    def score(self, network: Network, parses: Sequence[Parse]) -> list[Scores]: ...
