"""The resolver's F_c: a small mention ranker, its scores set against having no antecedent."""

from collections.abc import Sequence

from torch import Tensor, nn

from kcoref.models.shared.blocks import feed_forward
from kcoref.models.shared.context_scorer import ContextScorer


class LinkScorer(nn.Module):
    """s(c, m) - s(NA, m) (Clark and Manning, section 2), with a bilinear term in s(c, m)."""

    def __init__(
        self,
        *,
        size: int,
        value_counts: Sequence[int],
        hidden: Sequence[int],
        feature_size: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.pair = ContextScorer(
            span_size=size,
            value_counts=value_counts,
            hidden=hidden,
            feature_size=feature_size,
            dropout=dropout,
        )
        self.query = nn.Linear(size, size)
        self.anaphoricity = feed_forward(size, hidden[:1], dropout=dropout)
        self.scale = size**-0.5

    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """(mentions, size), (2, pairs) and (pairs, features) -> (pairs,)"""
        anaphors, candidates = pairs[0], pairs[1]
        bilinear = (self.query(vectors) * self.scale) @ vectors.T  # (mentions, mentions)
        similarity = bilinear.flatten().index_select(0, anaphors * vectors.shape[0] + candidates)
        nothing = self.anaphoricity(vectors).squeeze(-1).index_select(0, anaphors)
        return self.pair(vectors, pairs, features) + similarity - nothing
