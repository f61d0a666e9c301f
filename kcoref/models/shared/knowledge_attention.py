"""F_k (Zhang et al., eq. 7 to 11)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kcoref.models.shared.blocks import feed_forward, layers_after_first


class SourceScorer(nn.Module):
    """f_k^i = NN_ks([k, k', k ⊙ k']) (eq. 9), worked out once for each pair of values."""

    def __init__(
        self, *, values: int, hidden: Sequence[int], feature_size: int, dropout: float
    ) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(values, feature_size)
        self.network = feed_forward(3 * feature_size, hidden, dropout=dropout)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        table = self.embeddings.weight
        own, other = torch.broadcast_tensors(table[:, None], table[None])  # (values, values, size)
        scores = self.network(torch.cat([own, other, own * other], -1)).flatten()
        return scores[left * self.embeddings.num_embeddings + right]  # (pairs,)


class SourceWeigher(nn.Module):
    """β_i = NN_ka([o, o', o ⊙ o']) with o = [e, k] (eq. 7), its first layer taken in parts."""

    def __init__(
        self, *, span_size: int, hidden: Sequence[int], feature_size: int, dropout: float
    ) -> None:
        super().__init__()
        self.own, self.other, self.product = (
            nn.Linear(span_size, hidden[0], bias=False) for _ in range(3)
        )
        self.knowledge = nn.Linear(3 * feature_size, hidden[0])
        self.rest = layers_after_first(hidden, dropout=dropout)

    def forward(
        self, vectors: Tensor, products: Tensor, rows: Sequence[Tensor], own: Tensor, other: Tensor
    ) -> Tensor:
        left, right, couple = rows  # each (pairs,)
        first = (
            self.own(vectors).index_select(0, left)
            + self.other(vectors).index_select(0, right)
            + self.product(products).index_select(0, couple)
            + self.knowledge(torch.cat([own, other, own * other], -1))
        )
        return self.rest(first).squeeze(-1)


class KnowledgeAttention(nn.Module):
    """Without `attention`, the sources' scores are summed."""

    def __init__(
        self,
        *,
        span_size: int,
        value_counts: Sequence[int],
        hidden: Sequence[int],
        feature_size: int,
        dropout: float,
        attention: bool = True,
    ) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(
            SourceScorer(values=count, hidden=hidden, feature_size=feature_size, dropout=dropout)
            for count in value_counts
        )
        self.weighers = nn.ModuleList(
            SourceWeigher(
                span_size=span_size, hidden=hidden, feature_size=feature_size, dropout=dropout
            )
            for _ in (value_counts if attention else ())
        )

    def forward(
        self,
        vectors: Tensor,
        mention_of: Tensor,
        values: Tensor,
        left: Tensor,
        right: Tensor,
        couples: Tensor,
        couple_of: Tensor,
        pairs_of: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Each kept candidate's share of F_k and mean weight, by source. See `Rivalries`."""
        own, other = values[left], values[right]  # (pairs, sources)
        scores = torch.stack([f(own[:, i], other[:, i]) for i, f in enumerate(self.scorers)], -1)
        weights = torch.ones_like(scores)
        if self.weighers:
            products = vectors.index_select(0, couples[:, 0]) * vectors.index_select(
                0, couples[:, 1]
            )
            rows = mention_of[left], mention_of[right], couple_of
            tables: list[nn.Embedding] = [scorer.embeddings for scorer in self.scorers]  # type: ignore[misc]
            betas = [
                weigher(vectors, products, rows, table(own[:, i]), table(other[:, i]))
                for i, (weigher, table) in enumerate(zip(self.weighers, tables, strict=True))
            ]
            weights = torch.stack(betas, -1).softmax(-1)  # eq. 8
        rivals = (pairs_of >= 0).sum(-1, keepdim=True).clamp(min=1)  # (kept, 1)

        def mean_over_rivals(by_pair: Tensor) -> Tensor:  # eq. 11
            return nn.functional.pad(by_pair, (0, 0, 1, 0))[pairs_of + 1].sum(1) / rivals

        return mean_over_rivals(weights * scores), mean_over_rivals(weights)  # eq. 10
