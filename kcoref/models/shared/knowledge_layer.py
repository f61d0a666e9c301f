"""The second layer: prune by F_c, ask the sources about the kept candidates, and compare them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.entity_sources import EntitySource
from kcoref.models.shared.entity_layer import EntityLayer
from kcoref.models.shared.network import Array, Network
from kcoref.models.shared.pruning import knowledge_values, prune, rivalries
from kcoref.models.shared.scores import Scores, SecondLayer, spread

BLOCK = 256  # pronouns at a time, which bounds memory


@dataclass(frozen=True)
class KnowledgeLayer:
    sources: Sequence[KnowledgeSource]
    threshold: float
    most_survivors: int

    @property
    def weighs_entities(self) -> bool:
        return any(isinstance(source, EntitySource) for source in self.sources)

    def apply(self, network: Network, scores: Scores, vectors: Array) -> Scores:
        """`vectors` is (mentions, dimensions)."""
        if self.weighs_entities:
            layer = EntityLayer(self.sources, self.threshold, self.most_survivors, network, vectors)
            return replace(scores, entity_layer=layer)
        candidates, mentions = scores.candidates, scores.mentions
        is_pronoun = np.array([mention.kind == "pronoun" for mention in mentions], dtype=bool)
        rows = is_pronoun[candidates.anaphors] & candidates.mask.any(1)
        if not self.sources or not rows.any():
            return scores
        context = spread(network.numpy(scores.context), candidates.mask)
        kept = np.zeros_like(candidates.mask)
        kept[rows] = prune(context[rows], threshold=self.threshold, most=self.most_survivors)
        carriers = _carriers(scores, context, rows, is_pronoun)
        weighed = np.flatnonzero(kept.any(1))
        if not len(weighed):
            return scores

        def compare(block: np.ndarray) -> Sequence[Array]:
            counts = kept[block].sum(1)
            pronouns = candidates.anaphors[block].repeat(counts)
            chosen = candidates.table[block][kept[block]].astype(np.int64)
            values = knowledge_values(
                self.sources, scores.parse, mentions, pronouns, carriers[chosen]
            )
            used, mention_of = np.unique(chosen, return_inverse=True)
            pairs = vars(rivalries(counts, mention_of))
            return network.run(
                "knowledge", vectors=vectors[used], mention_of=mention_of, values=values, **pairs
            )

        blocks = np.split(weighed, range(BLOCK, len(weighed), BLOCK))
        shares, attention = map(
            network.concatenate, zip(*network.map(compare, blocks), strict=True)
        )
        return replace(scores, second_layer=SecondLayer(rows, kept, carriers, shares, attention))


def _carriers(
    scores: Scores, context: np.ndarray, rows: np.ndarray, is_pronoun: np.ndarray
) -> np.ndarray:
    """A pronoun that F_c leads to a noun carries that noun's features; all else, its own."""
    carriers = np.arange(len(scores.mentions))
    linked = np.flatnonzero(rows & (context.max(1) > 0))
    best = scores.candidates.table[linked, context[linked].argmax(1)]
    for pronoun, antecedent in np.stack([scores.candidates.anaphors[linked], best], 1).tolist():
        if not is_pronoun[carriers[antecedent]]:
            carriers[pronoun] = carriers[antecedent]
    return carriers
