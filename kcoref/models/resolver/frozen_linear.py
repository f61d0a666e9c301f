"""A pretrained matrix that never learns, in a cheap number format, and its low-rank adapter."""

from typing import Any

import torch
from torch import Tensor, nn

from kcoref.models.resolver.layer_parts import LARGEST_WEIGHT

PRECISIONS = ("float32", "bfloat16", "int8")


def _largest(rows: Tensor) -> Tensor:
    """(rows, 1), never 0."""
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20)


class _Int8Matrix:
    """rows -> rows @ diag(before) @ values.T @ diag(after), with each row rounded to bytes."""

    def __init__(self, values: Tensor, before: Tensor, after: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(values.contiguous(), None)
        self._before, self._after = None if (before == 1).all() else before, after
        self._zeros = torch.zeros(len(after), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        rows = rows if self._before is None else rows * self._before
        scale = _largest(rows) / 127
        values = torch.addcmul(torch.tensor(128.5), rows, 1 / scale).to(torch.uint8)
        weights = self._packed, self._after, self._zeros, None
        product = torch.ops.onednn.qlinear_pointwise(
            values, 1.0, 128, *weights, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scale)


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: _Int8Matrix, transposed: _Int8Matrix) -> Any:
        context.transposed = transposed
        return matrix(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return context.transposed(gradient), None, None


class FrozenLinear(nn.Module):
    """Its numbers are in no checkpoint. `smoothing` divides each input and multiplies its weights,
    so that a few huge inputs do not use up int8's range (Xiao and others 2023)."""

    weight: Tensor
    bias: Tensor
    smoothing: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, smoothing: Tensor, precision: str) -> None:
        super().__init__()
        self._int8: tuple[_Int8Matrix, ...] = ()
        if precision == "int8":
            scale = _largest(weight * smoothing) / LARGEST_WEIGHT
            values = (weight * smoothing / scale).round().to(torch.int8)
            sides = 1 / smoothing, scale[:, 0]
            self._int8 = _Int8Matrix(values, *sides), _Int8Matrix(values.T, *sides[::-1])
        else:
            self.register_buffer("weight", weight.to(getattr(torch, precision)), persistent=False)
        self.register_buffer("bias", bias, persistent=False)
        self.register_buffer("smoothing", smoothing, persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        if self._int8:
            product = _Int8Product.apply(rows, *self._int8)
        else:
            product = (rows.to(self.weight.dtype) @ self.weight.T).float()
        return product.add_(self.bias)


class LowRankAdapter(nn.Module):
    """LoRA (Hu and others 2021) for `parts` matrices of one input, their outputs side by side."""

    def __init__(self, inputs: int, outputs: int, *, parts: int, rank: int, scale: float) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.down = nn.Parameter(torch.empty(parts * rank, inputs).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(parts, outputs // parts, rank))
        self.scale = scale

    def whole_up(self) -> Tensor:
        """(outputs, parts * rank); times `down`, it is the change to the matrix."""
        return self.scale * torch.block_diag(*self.up)

    def forward(self, rows: Tensor, frozen: Tensor) -> Tensor:
        return frozen.addmm_(rows @ self.down.T, self.whole_up().T)
