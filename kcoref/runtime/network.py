"""A bundle's stages, run by ONNX Runtime."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kcoref.errors import ModelError
from kcoref.io.onnx_sessions import available_providers, session
from kcoref.models.shared.network import Done, Inputs, Item
from kcoref.runtime.threads import Mappers

_GPU_PROVIDERS = [f"{name}ExecutionProvider" for name in ("CUDA", "MIGraphX", "ROCM")]


def gpu_provider() -> str:
    for provider in available_providers():
        if provider in _GPU_PROVIDERS:
            return provider
    raise ModelError(
        "this ONNX Runtime has no GPU provider; install onnxruntime-gpu in place of onnxruntime"
    )


class Stage:
    def __init__(self, path: Path, gpu: str | None = None) -> None:
        self._session = session(path, [gpu] if gpu else [])
        if gpu and gpu not in self._session.get_providers():
            raise ModelError(f"ONNX Runtime could not start its {gpu}; check the GPU's drivers")
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, inputs: Inputs) -> Sequence[np.ndarray]:
        return self._session.run(None, {name: inputs[name] for name in self._inputs})


@dataclass(frozen=True)
class OnnxNetwork:
    stages: Mapping[str, Stage]
    mappers: Mappers = Mappers()

    def run(self, stage: str, **inputs: np.ndarray) -> Sequence[np.ndarray]:
        return self.stages[stage](inputs)

    def encode(
        self, windows: Sequence[Inputs], then: Callable[[int, np.ndarray], Done]
    ) -> list[Done]:
        """A window a run, unpadded. In a batch, int8's shared scale would make one text's scores
        depend on the others'."""

        def encode(index: int) -> Done:
            inputs = {name: array[None] for name, array in windows[index].items()}
            return then(index, self.stages["encoder"](inputs)[0][0])

        return list(self.mappers.networks(encode, range(len(windows))))

    def map(self, function: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        items = list(items)  # a lone block is too brief to pass to another thread
        return (self.mappers.networks if len(items) > 1 else map)(function, items)

    def concatenate(self, arrays: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(arrays)

    def numpy(self, array: np.ndarray) -> np.ndarray:
        return array

    tensor = numpy
