"""The incremental B³ reward against brute force, on every action of a 300-mention document.

Run: python benchmarks/reward.py
"""

import sys
from time import process_time

import numpy as np

from kcoref.document import Coverage
from kcoref.models.objectives.reward import action_rewards
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import Alignment

MENTIONS, ENTITIES, REPEATS, TARGET = 300, 40, 20, 50


def b_cubed(parents: np.ndarray, alignment: Alignment) -> float:
    """From scratch, but in numpy and for B³ alone, so that the comparison is fair."""
    roots = parents
    while ((higher := roots[roots]) != roots).any():
        roots = higher
    sizes = np.bincount(roots)
    kept = sizes[roots] > 1
    gold = kept & (alignment.entities >= 0)
    cells, shared = np.unique(roots[gold] * ENTITIES + alignment.entities[gold], return_counts=True)
    precision = (shared**2 / sizes[cells // ENTITIES]).sum() / kept.sum()
    recall = (shared**2 / alignment.sizes[cells % ENTITIES]).sum() / alignment.sizes.sum()
    return 2 * precision * recall / (precision + recall)


def brute_force(actions: np.ndarray, alignment: Alignment) -> np.ndarray:
    """Column k links a mention to the one k places before it."""
    rewards = np.full((MENTIONS, MENTIONS), -np.inf)
    for anaphor in range(MENTIONS):
        parents = np.arange(MENTIONS) - actions
        for column in range(anaphor + 1):
            parents[anaphor] = anaphor - column
            rewards[anaphor, column] = b_cubed(parents, alignment)
    return rewards


def main() -> None:
    random = np.random.default_rng(0)
    entities = np.where(random.random(MENTIONS) < 0.6, random.integers(ENTITIES, size=MENTIONS), -1)
    sizes = np.bincount(entities[entities >= 0], minlength=ENTITIES) + 2  # some were not detected
    alignment = Alignment(Coverage.COMPLETE, entities, np.zeros((MENTIONS, 2)), sizes, ())
    candidates = Candidates.from_rows(range(MENTIONS), [range(m)[::-1] for m in range(MENTIONS)])
    actions = random.integers(np.arange(MENTIONS) + 1) * (random.random(MENTIONS) < 0.5)

    start = process_time()
    for _ in range(REPEATS):
        rewards = action_rewards(candidates, actions, alignment)
    fast = (process_time() - start) / REPEATS
    start = process_time()
    expected = brute_force(actions, alignment)
    slow = process_time() - start

    np.testing.assert_allclose(rewards, expected, atol=1e-12)
    print(f"{np.isfinite(rewards).sum()} actions, equal rewards")
    print(f"brute force {slow:.2f} s, incremental {1000 * fast:.1f} ms: {slow / fast:.0f} times")
    if slow / fast < TARGET:
        sys.exit(f"below the target of {TARGET} times")


if __name__ == "__main__":
    main()
