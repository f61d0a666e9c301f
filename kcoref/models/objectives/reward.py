"""The B³ reward of every action that could replace one in a document (Clark and Manning, 3.2)."""

import numpy as np
from scipy.sparse import csr_array

from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import Alignment

_ROUNDING = 1e-10


def action_rewards(candidates: Candidates, actions: np.ndarray, alignment: Alignment) -> np.ndarray:
    """(anaphors, 1 + candidates) the document's B³ F1, without singletons, if one anaphor took
    that option and the others kept their `actions`, which are columns of the same table.

    Links must point back; options that do not, and absent ones, get -inf. So links form a forest,
    and changing one moves a subtree from its cluster to another, which alters only those two.
    """
    anaphors, table = candidates.anaphors, candidates.table
    rewards = np.full((len(table), 1 + table.shape[1]), -np.inf)
    if not len(anaphors):
        return rewards
    parents = np.arange(len(alignment.entities))
    linked = np.flatnonzero(actions)
    parents[anaphors[linked]] = table[linked, actions[linked] - 1]
    if not ((parents >= 0) & (parents <= np.arange(len(parents)))).all():
        raise ValueError("every action must link to an earlier mention or to none")
    forest = _Forest(parents, alignment)

    rows, columns = np.nonzero(candidates.mask & (table < anaphors[:, None]))
    own_roots, roots = forest.roots[anaphors], forest.roots[table[rows, columns]]
    moved, home = forest.subtrees[anaphors], forest.subtrees[own_roots]
    inside = forest.products(anaphors, own_roots) - moved  # of a subtree with what it leaves
    inside[:, 0] = 0
    left = home - moved - 2 * inside
    trees = forest.subtrees[np.unique(forest.roots)]
    without = _terms(trees).sum(0) - _terms(home) + _terms(left)  # all but the moved subtree

    goes_home = (roots == own_roots[rows])[:, None]
    target = np.where(goes_home, left[rows], forest.subtrees[roots])
    shared = np.where(goes_home, inside[rows], forest.products(anaphors[rows], roots))
    joined = without[rows] - _terms(target) + _terms(target + moved[rows] + 2 * shared)

    in_key = alignment.sizes[alignment.sizes > 1].sum()
    rewards[:, 0] = _f1(without + _terms(moved), in_key)
    rewards[rows, 1 + columns] = _f1(joined, in_key)
    return rewards


def reward_costs(rewards: np.ndarray) -> np.ndarray:
    """Δ_r: how far each option's reward is below the best of its row; inf for no option."""
    costs = rewards.max(1, keepdims=True) - rewards
    return np.where(costs < _ROUNDING, 0.0, costs)


def reward_scale(alignment: Alignment) -> float:
    """One link moves the F1 of a long document less; this makes documents comparable."""
    return float(alignment.sizes.sum() + len(alignment.entities)) / 10


class _Forest:
    """B³ needs three sums of a set of mentions that holds n_e of each gold entity e:
    its size, Σ n_e², and Σ n_e² / |e|. `subtrees` has them for each mention's subtree."""

    def __init__(self, parents: np.ndarray, alignment: Alignment) -> None:
        entities, gold_sizes = alignment.entities, alignment.sizes
        counts = (entities[:, None] == np.flatnonzero(gold_sizes > 1)).astype(np.float64)
        sizes, self.roots = np.ones(len(parents)), parents.copy()
        children = np.flatnonzero(parents != np.arange(len(parents))).tolist()
        for child in children:
            self.roots[child] = self.roots[parents[child]]
        for child in reversed(children):
            counts[parents[child]] += counts[child]
            sizes[parents[child]] += sizes[child]
        shares = counts / gold_sizes[gold_sizes > 1]
        self.subtrees = np.stack([sizes, (counts**2).sum(1), (counts * shares).sum(1)], 1)
        trees = csr_array(counts * (parents == np.arange(len(parents)))[:, None]).T
        self._products = [csr_array(part) @ trees for part in (counts, shares)]

    def products(self, mentions: np.ndarray, roots: np.ndarray) -> np.ndarray:
        """(pairs, 3) the cross terms of the three sums, for subtrees with whole trees."""
        products = np.zeros((len(mentions), 3))
        if len(mentions):
            products[:, 1], products[:, 2] = (part[mentions, roots] for part in self._products)
        return products


def _terms(clusters: np.ndarray) -> np.ndarray:
    """What each cluster adds to precision's denominator and numerator, and recall's numerator."""
    terms = clusters * (clusters[:, :1] > 1)
    terms[:, 1] /= np.maximum(clusters[:, 0], 1)
    return terms


def _f1(terms: np.ndarray, in_key: int) -> np.ndarray:
    precision, recall = terms[:, 1] / np.maximum(terms[:, 0], 1), terms[:, 2] / max(in_key, 1)
    return 2 * precision * recall / np.maximum(precision + recall, _ROUNDING)
