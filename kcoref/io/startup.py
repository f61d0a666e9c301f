"""Keeps our own processes small, and quick to start."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class _NoTorch:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch":
            raise ModuleNotFoundError("torch is not used in this process", name=name)


def keep_torch_out() -> Callable[[], None]:
    """spaCy imports torch wherever it finds it, which triples start-up time and memory.
    Returns what lets it in again."""
    sys.meta_path.insert(0, finder := _NoTorch())
    return lambda: sys.meta_path.remove(finder)


@contextmanager
def long_lived_objects() -> Iterator[None]:
    """Around loading a model, where searching for garbage would take a fifth of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
