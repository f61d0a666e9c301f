"""The learned parts as named stages, so that torch and ONNX Runtime can each supply them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

Array = Any  # a torch tensor or a numpy array, as the network prefers
Inputs = dict[str, Array]
Item = TypeVar("Item")
Done = TypeVar("Done")


class Network(Protocol):
    def run(self, stage: str, **inputs: Array) -> Sequence[Array]:
        """A stage's outputs. Inputs may always be numpy arrays."""

    def encode(self, windows: Sequence[Inputs], then: Callable[[int, Array], Done]) -> list[Done]:
        """`then(index, states)` of each window, where states is (pieces, hidden)."""

    def map(self, function: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """In order, and perhaps in parallel."""

    def concatenate(self, arrays: Sequence[Array]) -> Array: ...

    def numpy(self, array: Array) -> np.ndarray: ...

    def tensor(self, array: np.ndarray) -> Array: ...
