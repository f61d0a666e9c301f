"""The mention ranker's network (Clark and Manning, section 2)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from kcoref.models.ranker.features import (
    PAIR_FEATURES,
    SINGLE_WORDS,
    WORD_GROUPS,
    RankerFeatures,
    mention_feature_count,
)
from kcoref.models.ranker.pair_layers import PairNetwork
from kcoref.models.shared.blocks import feed_forward
from kcoref.models.shared.candidates import Candidates

BLOCK = 32  # anaphors at a time: they share dropout masks, and bound memory


class RankerNetwork(nn.Module):
    """Word vectors wider than `word_size` are projected down to it; the paper's have 50 values."""

    def __init__(
        self,
        *,
        input_size: int,
        word_size: int,
        genres: Sequence[str],
        hidden: Sequence[int],
        word_dropout: float,
        dropout: float,
    ) -> None:
        super().__init__()
        self.projection: nn.Module = nn.Identity()
        if input_size > word_size:
            self.projection = nn.Linear(input_size, word_size, bias=False)
        self.word_dropout, self._genres = nn.Dropout(word_dropout), genres
        size = (SINGLE_WORDS + WORD_GROUPS) * min(input_size, word_size)
        size += mention_feature_count(genres)
        self.anaphoricity = feed_forward(size, hidden, dropout=dropout)
        self.pairs = PairNetwork(
            mention_size=size, feature_count=PAIR_FEATURES, hidden=hidden, dropout=dropout
        )

    def forward(self, words: Tensor, features: RankerFeatures, candidates: Candidates) -> Tensor:
        """(mentions, 1 + candidates): s(NA, m), then s(c, m); -inf where there is no candidate."""

        def tensor(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, device=words.device)

        mentions = self.embed(
            self.projection(words), tensor(features.single_words()), tensor(features.word_groups())
        )
        mentions = torch.cat([mentions, tensor(features.mentions(self._genres))], 1)
        shares = self.pairs.shares(mentions)
        blocks = [words.new_zeros(0)]
        for first in range(0, len(mentions), BLOCK):
            anaphors, others = candidates.pairs(slice(first, first + BLOCK))
            if len(others):
                inputs = anaphors, others, features.pairs(anaphors, others)
                blocks.append(self.pairs(shares, *map(tensor, inputs)))
        links = words.new_full(candidates.table.shape, -torch.inf)
        links = links.masked_scatter(tensor(candidates.mask), torch.cat(blocks))
        return torch.cat([self.anaphoricity(mentions), links], 1)

    def embed(self, words: Tensor, singles: Tensor, groups: Tensor) -> Tensor:
        """(mentions, 13 × size) single words, and the averages of groups; 0 where there is none."""
        single = nn.functional.pad(words, (0, 0, 0, 1))[singles]  # (mentions, singles, size)
        # In single precision, the difference of two long sums would lose a short group.
        before = nn.functional.pad(words.double().cumsum(0), (0, 0, 1, 0))
        starts, ends = groups.unbind(-1)
        averages = (before[ends] - before[starts]) / (ends - starts).clamp(min=1)[..., None]
        return torch.cat([self.word_dropout(single), averages.to(words)], 1).flatten(1)
