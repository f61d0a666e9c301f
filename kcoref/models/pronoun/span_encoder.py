"""Span vectors (Zhang et al., eq. 3 to 5)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kcoref.models.shared.blocks import feed_forward
from kcoref.models.shared.buckets import BUCKET_COUNT


class SpanEncoder(nn.Module):
    def __init__(
        self,
        *,
        word_size: int,
        state_size: int,
        hidden: Sequence[int],
        feature_size: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.attention = feed_forward(state_size, hidden, dropout=dropout)
        self.widths = nn.Embedding(BUCKET_COUNT, feature_size)
        self.size = 2 * state_size + word_size + feature_size

    def forward(
        self, words: Tensor, states: Tensor, inside: Tensor, mask: Tensor, widths: Tensor
    ) -> Tensor:
        """`inside` is (spans, width): each span's words, its last one repeated as padding."""
        alpha = self.attention(states).squeeze(-1)[inside]  # (spans, width)
        weights = alpha.masked_fill(~mask, -torch.inf).softmax(-1)  # eq. 3
        weighted = (weights.unsqueeze(1) @ words[inside]).squeeze(1)  # eq. 4: (spans, word size)
        ends = states[inside[:, 0]], states[inside[:, -1]]
        return torch.cat([*ends, weighted, self.widths(widths)], -1)  # eq. 5
