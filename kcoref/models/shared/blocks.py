"""The two building blocks of every scorer."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn


def layers_after_first(hidden: Sequence[int], *, dropout: float, outputs: int = 1) -> nn.Sequential:
    """The rest of a feed-forward network whose first product has been taken in parts."""
    layers: list[nn.Module] = []
    for size, following in pairwise([*hidden, outputs]):
        layers += [nn.ReLU(), nn.Dropout(dropout), nn.Linear(size, following)]
    return nn.Sequential(*layers)


def feed_forward(
    inputs: int, hidden: Sequence[int], *, dropout: float, outputs: int = 1
) -> nn.Sequential:
    rest = layers_after_first(hidden, dropout=dropout, outputs=outputs)
    return nn.Sequential(nn.Linear(inputs, hidden[0]), *rest)


class FeatureEmbeddings(nn.Module):
    """(..., features) of small integers -> (..., features, size), a table for each feature."""

    offsets: Tensor

    def __init__(self, value_counts: Sequence[int], size: int) -> None:
        super().__init__()
        self.table = nn.Embedding(sum(value_counts), size)
        offsets = torch.tensor([0, *accumulate(value_counts)][:-1])
        self.register_buffer("offsets", offsets, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        return self.table(features + self.offsets)
