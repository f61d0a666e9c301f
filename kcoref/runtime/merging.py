"""A pretrained encoder and its adapter -> the weights that the encoder's graph reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import numpy as np

from kcoref.models.resolver.layer_parts import LARGEST_WEIGHT, NORMS, PRODUCTS
from kcoref.runtime.base_encoder import Checkpoint

Tensors = Iterator[tuple[str, np.ndarray]]

_PAGE = 4096  # ONNX Runtime maps tensors that start on one, and copies the others


class Placed(NamedTuple):
    """A tensor in the file of weights."""

    name: str
    shape: tuple[int, ...]
    type: np.dtype
    offset: int
    length: int


@dataclass(frozen=True)
class Merger:
    """The order, shapes and types of its tensors are part of the bundle format."""

    base: Checkpoint
    adapter: Mapping[str, np.ndarray]
    int8: bool

    def write(self, file: BinaryIO) -> list[Placed]:
        placed, offset = [], 0
        for name, tensor in self._tensors():
            padding = bytes(-tensor.nbytes % _PAGE)
            file.writelines([tensor.tobytes(), padding])
            placed.append(Placed(name, tensor.shape, tensor.dtype, offset, tensor.nbytes))
            offset += tensor.nbytes + len(padding)
        return placed

    def _tensors(self) -> Tensors:
        yield from self._embeddings()
        for index in range(int(self.adapter["layers"])):
            source, own = f"encoder.layer.{index}", f"layers.{index}"
            for product, parts in PRODUCTS.items():
                yield from self._product(own, product, [f"{source}.{part}" for part in parts])
            for number, norm in enumerate(NORMS):
                yield from self._norm(f"{own}.norms.{number}", f"{source}.{norm}")

    def _embeddings(self) -> Tensors:
        words = self.base["embeddings.word_embeddings.weight"]
        if self.int8:
            words, scale = _rounded(words, 127)
            yield "words.scale", scale
        yield "words", words
        places = self.base["embeddings.position_embeddings.weight"][self.adapter["first_place"] :]
        yield "places", places + self.base["embeddings.token_type_embeddings.weight"][0]
        yield from self._norm("norm", "embeddings.LayerNorm")

    def _product(self, layer: str, product: str, parts: list[str]) -> Tensors:
        name, adapter = f"{layer}.{product}", f"{layer}.adapters.{product}"
        weight = np.concatenate([self.base[f"{part}.weight"] for part in parts])  # (out, in)
        if f"{adapter}.up" in self.adapter:
            up = self.adapter[f"{adapter}.up"] * self.adapter["scale"]  # (parts, out / parts, rank)
            down = self.adapter[f"{adapter}.down"].reshape(len(up), -1, weight.shape[1])
            weight += (up @ down).reshape(weight.shape)
        if self.int8:
            smoothing = self.adapter[f"{layer}.frozen.{product}.smoothing"]
            weight, scale = _rounded(weight * smoothing, LARGEST_WEIGHT)
            yield f"{name}.smoothing", 1 / smoothing
            yield f"{name}.scale", scale[:, 0]
        yield f"{name}.weight", weight.T
        yield f"{name}.bias", np.concatenate([self.base[f"{part}.bias"] for part in parts])

    def _norm(self, name: str, source: str) -> Tensors:
        for part in ("weight", "bias"):
            yield f"{name}.{part}", self.base[f"{source}.{part}"]


def _rounded(rows: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """int8 values, and a scale for each row."""
    scale = np.abs(rows).max(1, keepdims=True).clip(min=1e-12) / largest
    return np.rint(rows / scale).astype(np.int8), scale
