"""The resolver's F_c: a small mention ranker, its scores set against having no antecedent."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from kcoref.features.pairs import KINDS_COLUMN, PAIR_FEATURE_SIZES
from kcoref.nn.basics import feed_forward
from kcoref.nn.context_scorer import ContextScorer
from kcoref.syntax.mentions import KINDS

# Added outside training, and chosen on dev. The loss does not count that a noun's wrong link
# misleads every pronoun after it, nor that a link to a pronoun inherits that one's mistakes.
FROM_A_NOUN, FROM_PRONOUN_TO_NOUN = -0.5, 0.5


class LinkScorer(nn.Module):
    """s(c, m) - s(NA, m) (Clark and Manning, section 2), with a bilinear term in s(c, m)."""

    biases: Tensor

    def __init__(
        self, *, size: int, hidden: Sequence[int], feature_size: int, dropout: float
    ) -> None:
        super().__init__()
        self.pair = ContextScorer(
            span_size=size,
            value_counts=PAIR_FEATURE_SIZES,
            hidden=hidden,
            feature_size=feature_size,
            dropout=dropout,
        )
        self.query = nn.Linear(size, size)
        self.anaphoricity = feed_forward(size, hidden[:1], dropout=dropout)
        self.scale = size**-0.5
        biases = [
            FROM_A_NOUN if anaphor != "pronoun" else FROM_PRONOUN_TO_NOUN * (other != "pronoun")
            for anaphor in KINDS
            for other in KINDS
        ]
        self.register_buffer("biases", torch.tensor(biases), persistent=False)

    def forward(self, vectors: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """(mentions, size), (2, pairs) and (pairs, features) -> (pairs,)"""
        anaphors, candidates = pairs[0], pairs[1]
        bilinear = (self.query(vectors) * self.scale) @ vectors.T  # (mentions, mentions)
        similarity = bilinear.flatten().index_select(0, anaphors * vectors.shape[0] + candidates)
        nothing = self.anaphoricity(vectors).squeeze(-1).index_select(0, anaphors)
        scores = self.pair(vectors, pairs, features) + similarity - nothing
        return scores if self.training else scores + self.biases[features[:, KINDS_COLUMN]]
