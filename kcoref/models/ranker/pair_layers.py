"""The mention ranker's pair network, where nearly all of its time goes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

NEGLIGIBLE = 1e-4  # of the steepest slope in a block of pairs


class PairNetwork(nn.Module):
    """s(c, m) (Clark and Manning, section 2). Three things make it cheap:

    - W_1 [m; c; features] is the sum of three products, and two are taken once a mention.
    - A block of pairs shares its dropout masks, so dropped units are never computed.
    - The backward pass visits only the pairs on which the loss depends.
    """

    def __init__(
        self, *, mention_size: int, feature_count: int, hidden: Sequence[int], dropout: float
    ) -> None:
        super().__init__()
        self.anaphor = nn.Linear(mention_size, hidden[0])
        self.candidate = nn.Linear(mention_size, hidden[0], bias=False)
        self.features = nn.Linear(feature_count, hidden[0], bias=False)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([*hidden, 1]))
        self._dropout = dropout

    def shares(self, mentions: Tensor) -> Tensor:
        """(2 × mentions, hidden) each mention's part of the first layer as an anaphor, and then
        each one's as a candidate."""
        return torch.cat([self.anaphor(mentions), self.candidate(mentions)])

    def forward(self, shares: Tensor, anaphors: Tensor, others: Tensor, features: Tensor) -> Tensor:
        """(pairs,) for one block of pairs."""
        used, pairs = torch.stack([anaphors, others + len(shares) // 2]).unique(return_inverse=True)
        weights = [shares.index_select(0, used), self.features.weight.T]
        for layer in self.layers:
            weights += layer.parameters()
        if self.training and self._dropout:
            weights = self._thinned(weights)
        return _SparseBackward.apply(pairs, features, *weights)

    def _thinned(self, weights: list[Tensor]) -> list[Tensor]:
        """The network of the units that dropout keeps."""

        def draw(size: int) -> Tensor:
            count = max(1, round(size * (1 - self._dropout)))
            return torch.randperm(size, device=weights[0].device)[:count].sort().values

        kept = draw(weights[0].shape[1])
        thinned = [first.index_select(1, kept) for first in weights[:2]]
        for weight, bias in zip(weights[2::2], weights[3::2], strict=True):
            inputs, kept = kept, draw(len(bias))
            scale = weight.shape[1] / len(inputs)
            thinned += [scale * weight.index_select(0, kept).index_select(1, inputs), bias[kept]]
        return thinned


def _scores(pairs: Tensor, features: Tensor, weights: Sequence[Tensor]) -> Tensor:
    shares, feature_weight = weights[:2]
    states = shares.index_select(0, pairs[0]).add_(shares.index_select(0, pairs[1]))
    states = states.addmm_(features, feature_weight)
    for weight, bias in zip(weights[2::2], weights[3::2], strict=True):
        states = linear(states.relu_(), weight, bias)
    return states[:, 0]


class _SparseBackward(torch.autograd.Function):
    """Keeps no hidden states, and computes again those of the pairs whose slope is not negligible.
    For a max-margin loss that is at most two pairs an anaphor."""

    @staticmethod
    def forward(context: Any, pairs: Tensor, features: Tensor, *weights: Tensor) -> Tensor:
        context.save_for_backward(pairs, features, *weights)
        return _scores(pairs, features, weights)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        pairs, features, *saved = context.saved_tensors
        steep = slopes.abs() > NEGLIGIBLE * slopes.abs().max()
        weights = [weight.detach().requires_grad_() for weight in saved]
        with torch.enable_grad():
            scores = _scores(pairs[:, steep], features[steep], weights)
        return None, None, *torch.autograd.grad(scores, weights, slopes[steep])
