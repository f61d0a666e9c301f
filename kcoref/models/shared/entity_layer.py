"""The second layer on entities. It cannot run ahead of linking, so scores carry it along."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.knowledge import KnowledgeSource
from kcoref.models.shared.network import Array, Network

# A value is worth something else to each of these.
ANAPHOR_CLASSES = {"he": 0, "she": 0, "it": 1, "they": 2, "I": 3, "you": 4, "we": 5}
ANAPHOR_CLASSES |= {"name": 6, "description": 7}
CLASS_COUNT = 8


@dataclass(frozen=True)
class EntityLayer:
    sources: Sequence[KnowledgeSource]
    threshold: float
    most_survivors: int
    network: Network
    vectors: Array  # (mentions, size)

    def compare(self, mentions: np.ndarray, values: np.ndarray) -> Sequence[Array]:
        """Each option's share of F_k and its weight, both (anaphors, options, sources).

        `mentions` is (anaphors, options): first the anaphor, for having no antecedent, and then
        each entity's likeliest mention; -1 pads. `values` is as `EntityAttention` takes them.
        """
        present = mentions >= 0
        return self.network.run(
            "knowledge", vectors=self.vectors[mentions], values=values, present=present
        )
