"""F_c (Zhang et al., eq. 6)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from kcoref.models.shared.blocks import FeatureEmbeddings, layers_after_first


class ContextScorer(nn.Module):
    """NN_c([e_n, e_p, e_n ⊙ e_p, features]). Each span's part of the first layer is done once."""

    def __init__(
        self,
        *,
        span_size: int,
        value_counts: Sequence[int],
        hidden: Sequence[int],
        feature_size: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.features = FeatureEmbeddings(value_counts, feature_size)
        self.candidate = nn.Linear(span_size, hidden[0], bias=False)
        self.anaphor = nn.Linear(span_size, hidden[0], bias=False)
        self.pair = nn.Linear(span_size + len(value_counts) * feature_size, hidden[0])
        self.rest = layers_after_first(hidden, dropout=dropout)

    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """`pairs` is (2, pairs): anaphors and candidates, as rows of `vectors`."""
        anaphors, candidates = pairs[0], pairs[1]
        product = vectors.index_select(0, candidates) * vectors.index_select(0, anaphors)
        first = self.candidate(vectors).index_select(0, candidates)
        first = first + self.anaphor(vectors).index_select(0, anaphors)
        # In two parts, since joining the inputs takes half as long as the product.
        size, weight = self.anaphor.in_features, self.pair.weight
        first = first + nn.functional.linear(product, weight[:, :size], self.pair.bias)
        first = first.addmm(self.features(features).flatten(1), weight[:, size:].T)
        return self.rest(first).squeeze(-1)  # (pairs,)


class LevelledContextScorer(ContextScorer):
    """Outside training, scores are lowered by `level`. Equation 1 says little about where 0 lies
    among them, yet the decision is F > 0, so the level is fitted on dev."""

    level: Tensor

    def __init__(self, **sizes: Any) -> None:
        super().__init__(**sizes)
        self.register_buffer("level", torch.zeros(()))

    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        scores = super().forward(vectors, pairs, features)
        return scores if self.training else scores - self.level
