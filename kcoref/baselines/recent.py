"""The pronoun paper's simplest baseline."""

from collections.abc import Sequence

import numpy as np

from kcoref.features.candidates import Candidates
from kcoref.syntax.mentions import Mention


def nearest_earlier(mentions: Sequence[Mention], candidates: Candidates) -> np.ndarray:
    """(pronouns, candidates): the one that ends last before each pronoun; of two, the longer."""
    chosen = np.zeros_like(candidates.mask)
    for row, pronoun in enumerate(candidates.anaphors):
        earlier = [
            (mentions[index].end, -mentions[index].start, column)
            for column, index in enumerate(candidates.table[row])
            if index >= 0 and mentions[index].end <= mentions[pronoun].start
        ]
        if earlier:
            chosen[row, max(earlier)[-1]] = True
    return chosen
