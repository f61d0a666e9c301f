"""The chance that two mentions are of one entity, over all the links that might have been made."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from kcoref.decode.weighing import Shares

REACH = 256  # mentions; it keeps time and memory linear in a book's length


def sameness(
    count: int, shares: Mapping[int, Shares], links: Iterable[tuple[int, int, float]]
) -> Iterator[np.ndarray]:
    """For each mention a in turn, P(a ~ x) = sum over m of share(a, m) P(m ~ x). An earlier x
    within reach is at x % REACH, until the next item is asked for."""
    by_rule = defaultdict(list)
    for one, other, chance in links:
        earlier, later = sorted((one, other))
        if 0 < later - earlier < REACH and earlier not in shares.get(later, ()):
            by_rule[later].append((earlier % REACH, chance))
    size = min(count, REACH)
    table, nobody = np.zeros((size, size), np.float32), np.zeros(size, np.float32)
    for mention in range(count):
        row, own = nobody, shares.get(mention, {})
        if near := [other for other in own if 0 < mention - other < REACH]:
            weights = np.array([own[other] for other in near], np.float32)
            row = weights @ table.take(near, axis=0, mode="wrap")
        for place, chance in by_rule.get(mention, ()):
            row = np.maximum(row, chance * table[place])
        place = mention % REACH
        table[place] = table[:, place] = row
        table[place, place] = 1
        yield table[place]
