"""Keeps our own processes small where the training stack is installed too."""

import sys
from collections.abc import Callable


class _NoTorch:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch":
            raise ModuleNotFoundError("torch is not used in this process", name=name)


def keep_torch_out() -> Callable[[], None]:
    """spaCy imports torch wherever it finds it, which triples start-up time and memory.
    Returns what lets it in again."""
    sys.meta_path.insert(0, finder := _NoTorch())
    return lambda: sys.meta_path.remove(finder)
