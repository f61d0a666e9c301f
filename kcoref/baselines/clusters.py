"""A system that gives clusters predicts, for each pronoun, the candidates in its cluster."""

from collections.abc import Sequence

import numpy as np

from kcoref.features.candidates import Candidates


def cluster_mates(entities: Sequence[int] | np.ndarray, candidates: Candidates) -> np.ndarray:
    """(pronouns, candidates). `entities` has one item a mention; -1 is in no cluster."""
    entity = np.append(entities, -1)
    own = entity[candidates.anaphors, None]
    return np.asarray((entity[candidates.table] == own) & (own >= 0))
