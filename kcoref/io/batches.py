"""A stream, in batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(
    items: Iterable[Item], full: int, size_of: Callable[[Item], int] = lambda _: 1
) -> Iterator[list[Item]]:
    """A batch ends with the item that brings its size to `full`."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
