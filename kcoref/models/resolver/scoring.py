"""The resolver's scores: one encoder, a mention ranker for F_c, and F_k."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kcoref.document import Parse
from kcoref.models.resolver.features import FeatureSet
from kcoref.models.resolver.inputs import ResolverInputs
from kcoref.models.shared.knowledge_layer import KnowledgeLayer
from kcoref.models.shared.network import Array, Network
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.windows import Windower
from kcoref.text.mentions import KINDS

BLOCK = 96  # anaphors at a time, so that their pairs stay in the processor's cache
# All that later steps need of the encoder: the mentions' vectors, starts and ends, if any.
Encoded = tuple[Array, ...]


class LinkBiases(NamedTuple):
    """Added to F_c for decoding. The loss does not count that a noun's wrong link misleads every
    pronoun after it, nor that a link to a pronoun inherits that one's mistakes."""

    from_noun: float = 0.0
    pronoun_to_noun: float = 0.0

    def of(self, anaphor_kinds: np.ndarray, candidate_kinds: np.ndarray) -> np.ndarray:
        pronoun = KINDS.index("pronoun")
        from_pronoun = self.pronoun_to_noun * (candidate_kinds != pronoun)
        return np.where(anaphor_kinds == pronoun, from_pronoun, self.from_noun).astype(np.float32)


@dataclass(frozen=True)
class ResolverScorer:
    windower: Windower
    window_size: int
    knowledge: KnowledgeLayer
    features: FeatureSet
    biases: LinkBiases

    def score(self, network: Network, parses: Sequence[Parse]) -> list[Scores]:
        return self.score_inputs(network, [ResolverInputs(p, self.features) for p in parses])

    def score_inputs(self, network: Network, texts: Sequence[ResolverInputs]) -> list[Scores]:
        encoded = zip(texts, self.encoded(network, texts), strict=True)
        return [self.score_encoded(network, *pair) for pair in encoded]

    def encoded(self, network: Network, texts: Sequence[ResolverInputs]) -> Iterator[Encoded]:
        windows = [
            (text, window)
            for text in texts
            for window in self.windower.windows(text.parse, self.window_size)
            if len(text.mentions_in(window))
        ]

        def describe(index: int, states: Array) -> Sequence[Array]:
            text, window = windows[index]
            return network.run("mentions", states=states, **text.for_mentions(window))

        described: dict[ResolverInputs, list[Sequence[Array]]] = {text: [] for text in texts}
        inputs = [text.for_encoder(window) for text, window in windows]
        for (text, _), outputs in zip(windows, network.encode(inputs, describe), strict=True):
            described[text].append(outputs)
        for text in texts:
            in_order = text.by_head.argsort()
            parts = [list(part) for part in zip(*described.pop(text), strict=True)]
            yield tuple(network.concatenate(parts.pop(0))[in_order] for _ in range(len(parts)))

    def score_encoded(self, network: Network, text: ResolverInputs, encoded: Encoded) -> Scores:
        if not text.mentions:
            return Scores(text.parse, [], text.candidates, np.zeros(0, dtype=np.float32))
        (vectors, starts, ends), kinds = encoded, text.table.kinds

        def score_block(first: int) -> Array:
            anaphors, others = text.candidates.pairs(slice(first, first + BLOCK))
            used, local = np.unique([anaphors, others], return_inverse=True)
            features, pairs = text.pair_features(anaphors, others), local.reshape(2, -1)
            (scores,) = network.run("pairs", vectors=vectors[used], pairs=pairs, features=features)
            return scores + network.tensor(self.biases.of(kinds[anaphors], kinds[others]))

        blocks = network.map(score_block, range(0, len(text.mentions), BLOCK))
        context = network.concatenate(list(blocks))
        scores = Scores(text.parse, text.mentions, text.candidates, context, edges=(starts, ends))
        return self.knowledge.apply(network, scores, vectors)
