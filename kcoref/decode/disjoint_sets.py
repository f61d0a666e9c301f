"""The entities, as linking builds them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np


class Entities:
    """Disjoint sets of mentions, each known by its first."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))
        self.required: dict[int, int] = {}  # pronoun -> the antecedent that the user has given it
        self.links: list[tuple[int, int, float]] = []  # with how sure each is
        self.on_join: Callable[[int, int], None] | None = None  # told of the two, in order

    def of(self, mention: int) -> int:
        parents = self._parents
        while parents[mention] != mention:
            parents[mention] = mention = parents[parents[mention]]
        return mention

    def join(self, first: int, second: int, chance: float = 1.0) -> None:
        self.links.append((first, second, chance))
        low, high = sorted((self.of(first), self.of(second)))
        self._parents[high] = low
        if self.on_join and low != high:
            self.on_join(low, high)

    def groups(self) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for mention in range(len(self._parents)):
            groups[self.of(mention)].append(mention)
        return groups

    def may_join(self, first: int, second: int) -> bool:
        return True

    def adjusted(self, anaphor: int, candidates: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """An anaphor's scores, given the links so far. Constraints lower some."""
        return scores

    def listed_pronouns(self, mention: int) -> tuple[str, ...]:
        """Those that the user has given this mention's entity."""
        return ()
