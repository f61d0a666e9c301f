"""Softmax pruning, and the knowledge layer's input for the candidates that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.document import Parse
from kcoref.knowledge import KnowledgeSource
from kcoref.text.mentions import Mention


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis; a row of -inf gives zeros."""
    weights = np.exp(scores - np.maximum(scores.max(-1, keepdims=True), -1e30))
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1e-30)


def prune(context_scores: np.ndarray, *, threshold: float, most: int) -> np.ndarray:
    """Keep the candidates whose share of the softmax exceeds `threshold` (Zhang et al., eq. 12).

    At most `most` are kept, since the work that follows is quadratic. Padding scores -inf.
    """
    shares = softmax(context_scores)  # (pronouns, candidates)
    ranks = np.argsort(-context_scores, axis=-1, kind="stable").argsort(axis=-1)
    return (shares > threshold) & (ranks < most)


def knowledge_values(
    sources: Sequence[KnowledgeSource],
    parse: Parse,
    mentions: Sequence[Mention],
    pronouns: np.ndarray,
    candidates: np.ndarray,
) -> np.ndarray:
    """(pairs, sources): the index of each source's value."""
    pairs = [(mentions[p], mentions[c]) for p, c in np.stack([pronouns, candidates], 1).tolist()]
    values = np.zeros((len(pairs), len(sources)), dtype=np.int64)
    for column, source in enumerate(sources):
        values[:, column] = [source.values.index(source.value(parse, *pair)) for pair in pairs]
    return values


@dataclass(frozen=True)
class Rivalries:
    """Every ordered pair of one pronoun's kept candidates. They are numbered across pronouns."""

    left: np.ndarray  # (pairs,) kept candidates
    right: np.ndarray  # (pairs,)
    couples: np.ndarray  # (couples, 2) the distinct unordered pairs of mentions
    couple_of: np.ndarray  # (pairs,)
    pairs_of: np.ndarray  # (kept, rivals) the pairs in which it is on the left; -1 pads


def rivalries(counts: np.ndarray, mention_of: np.ndarray) -> Rivalries:
    """`counts` is each pronoun's number of kept candidates; `mention_of` has their mentions."""
    first = (counts.cumsum() - counts).repeat(counts)  # (kept,)
    slots = np.arange(max(1, counts.max(initial=0) - 1))
    exists = slots < (counts.repeat(counts) - 1)[:, None]  # (kept, rivals)
    left, slot = np.nonzero(exists)
    right = first[left] + slot + (first[left] + slot >= left)
    pairs_of = np.where(exists, exists.cumsum().reshape(exists.shape) - 1, -1)
    low, high = np.sort([mention_of[left], mention_of[right]], axis=0)
    base = mention_of.max(initial=0) + 1
    codes, couple_of = np.unique(low * base + high, return_inverse=True)
    return Rivalries(left, right, np.stack(np.divmod(codes, base), 1), couple_of, pairs_of)
