"""The resolver's mention vectors, and the boundaries that it learns around each head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kcoref.models.shared.blocks import FeatureEmbeddings

REACH_LEFT, REACH_RIGHT = 16, 40  # a mention's possible boundaries, counted from its head


class BoundaryScorer(nn.Module):
    """Scores the words from a head outwards as the mention's edge. The parse's edge is a hint."""

    steps: Tensor

    def __init__(
        self, *, word_size: int, vector_size: int, size: int, reach: int, direction: int
    ) -> None:
        super().__init__()
        self.word, self.beyond = nn.Linear(word_size, size), nn.Linear(word_size, size, bias=False)
        self.mention = nn.Linear(vector_size, size, bias=False)
        self.distance = nn.Parameter(torch.zeros(reach, size))
        self.hint = nn.Embedding(3, size)  # short of the parse's edge, on it, past it
        self.output = nn.Linear(size, 1)
        self.direction = direction
        self.register_buffer("steps", direction * torch.arange(reach), persistent=False)

    def forward(self, words: Tensor, vectors: Tensor, heads: Tensor, parsed: Tensor) -> Tensor:
        last = words.shape[0] - 1
        neighbours = (torch.arange(words.shape[0], device=words.device) + self.direction).clamp(
            0, last
        )
        edges = self.word(words) + self.beyond(words)[neighbours]  # (words, size)
        places = heads[:, None] + self.steps  # (mentions, reach)
        inside = places.clamp(0, last)
        past = ((places - parsed[:, None]) * self.direction).clamp(-1, 1)
        hidden = (
            edges[inside] + self.mention(vectors)[:, None] + self.distance + self.hint(past + 1)
        )
        scores = self.output(hidden.relu()).squeeze(-1) + 3.0 * (past == 0)
        return scores.masked_fill(inside != places, -1e4)


class MentionEncoder(nn.Module):
    def __init__(
        self,
        *,
        word_size: int,
        size: int,
        value_counts: Sequence[int],
        feature_size: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.features = FeatureEmbeddings(value_counts, feature_size)
        self.project = nn.Linear(3 * word_size + len(value_counts) * feature_size, size)
        self.norm, self.dropout = nn.LayerNorm(size), nn.Dropout(dropout)
        self.starts, self.ends = (
            BoundaryScorer(
                word_size=word_size, vector_size=size, size=48, reach=reach, direction=way
            )
            for reach, way in ((REACH_LEFT, -1), (REACH_RIGHT, 1))
        )

    def forward(
        self, states: Tensor, first_pieces: Tensor, spans: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`spans` is (mentions, 3): the first word, the head and the last word."""
        words = self.dropout(states.index_select(0, first_pieces))  # (words, hidden)
        parts = [words[spans].flatten(1), self.features(features).flatten(1)]
        vectors = self.norm(self.project(torch.cat(parts, -1)))  # (mentions, size)
        starts = self.starts(words, vectors, spans[:, 1], spans[:, 0])
        return vectors, starts, self.ends(words, vectors, spans[:, 1], spans[:, 2])
