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
        self._flat = sources, -1, 3 * size

    def forward(self, options: Tensor) -> Tensor:
        """(sources, anaphors, options, size) -> (sources, every option and rival, 1)"""
        own, other = options.unsqueeze(3), options.unsqueeze(2)
        product = own * other
        zeros = product * 0  # an export broadcasts by a sum in one step, and else in ten
        pairs = torch.cat([own + zeros, other + zeros, product], -1).reshape(self._flat)
        return (pairs @ self.first + self.bias).relu() @ self.last


class EntityAttention(nn.Module):
    offsets: Tensor
    value_of_row: Tensor
    for_each_source: Tensor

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
        rows = torch.arange(sum(counts) * CLASS_COUNT)
        self.register_buffer("value_of_row", rows // CLASS_COUNT, persistent=False)
        self.register_buffer("for_each_source", torch.ones(len(counts), 1, 1, 1), persistent=False)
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
        table = self.by_class.weight + self.embeddings.weight[self.value_of_row]
        known = nn.functional.embedding(rows, table)
        entities = self.entity(vectors).tanh() * self.for_each_source
        weights = self.weighers(torch.cat([entities, known], -1)).softmax(0)  # eq. 7 and 8
        scores = self.scorers(known) * self.sources  # eq. 9; equal weights then give their sum
        places = present.long().cumsum(1)
        rivals = (present.unsqueeze(1) & (places.unsqueeze(1) != places.unsqueeze(2))).float()
        rivals = rivals / rivals.sum(-1, keepdim=True)
        by_pair = torch.cat([weights * scores, weights]).transpose(0, 1)  # eq. 10
        options = present.shape[1]
        means = rivals.unsqueeze(2) @ by_pair.reshape(-1, options, options, 2 * self.sources)
        shares, attention = means.squeeze(2).split(self.sources, -1)  # eq. 11
        return shares, attention
