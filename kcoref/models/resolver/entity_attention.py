"""F_k on entities (Zhang et al., eq. 7 to 11), with having no antecedent as one more rival."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from kcoref.models.shared.entity_layer import CLASS_COUNT


class _Comparers(nn.Module):
    """NN([x, x', x ⊙ x']) for every two options. Each source has its own, and all run at once."""

    def __init__(self, sources: int, size: int, hidden: int) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.randn(sources, 3 * size, hidden) * (3 * size) ** -0.5)
        self.bias = nn.Parameter(torch.zeros(sources, 1, hidden))
        self.last = nn.Parameter(torch.zeros(sources, hidden, 1))

    def forward(self, options: Tensor) -> Tensor:
        """(sources, anaphors, options, size) -> (sources, anaphors, options, rivals)"""
        own, other = torch.broadcast_tensors(options.unsqueeze(3), options.unsqueeze(2))
        pairs = torch.cat([own, other, own * other], -1)
        hidden = (pairs.flatten(1, 3) @ self.first + self.bias).relu()
        return (hidden @ self.last).view(pairs.shape[:4])


class EntityAttention(nn.Module):
    offsets: Tensor

    def __init__(
        self,
        *,
        span_size: int,
        value_counts: Sequence[int],
        feature_size: int = 8,
        entity_size: int = 8,
        hidden: int = 16,
    ) -> None:
        super().__init__()
        counts = [1 + count for count in value_counts]  # 0 is no entity, or no question
        starts = torch.tensor([0, *accumulate(counts)][:-1])
        self.register_buffer("offsets", starts * CLASS_COUNT, persistent=False)
        self.embeddings = nn.Embedding(sum(counts), feature_size)
        self.by_class = nn.Embedding(sum(counts) * CLASS_COUNT, feature_size)
        nn.init.normal_(self.by_class.weight, std=0.3)
        self.entity = nn.Linear(span_size, entity_size)
        self.scorers = _Comparers(len(counts), feature_size, hidden)
        self.weighers = _Comparers(len(counts), entity_size + feature_size, hidden)
        self.sources = len(counts)

    def forward(self, vectors: Tensor, values: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """`vectors` is (anaphors, options, size). `values` is (anaphors, options, sources), each
        the anaphor's class plus the number of classes times the source's value."""
        rows = (values + self.offsets).permute(2, 0, 1)
        known = self.by_class(rows) + self.embeddings(rows // CLASS_COUNT)
        entities = self.entity(vectors).tanh().expand(self.sources, -1, -1, -1)
        weights = self.weighers(torch.cat([entities, known], -1)).softmax(0)  # eq. 7 and 8
        scores = self.scorers(known) * self.sources  # eq. 9; equal weights then give their sum
        places = present.long().cumsum(1)
        rivals = (present.unsqueeze(1) & (places.unsqueeze(1) != places.unsqueeze(2))).float()
        rivals = rivals / rivals.sum(-1, keepdim=True)
        shares, attention = (weights * scores * rivals).sum(-1), (weights * rivals).sum(-1)
        return shares.permute(1, 2, 0), attention.permute(1, 2, 0)  # eq. 10 and 11
