"""Torch stages to ONNX files, and their weights back again. Weights keep their torch names."""

import io
import warnings
from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

_INT8, _SCALE = ":int8", ":scale"
# Seven bits: on CPUs without VNNI, products of full bytes overflow in pairs.
_MATRIX_RANGE, _EMBEDDING_RANGE = 63, 127
_NEAR_WHOLE = 0.2  # on average; other numbers are 0.25 from one
_SMALL = 100_000  # an embedding table of fewer numbers stays as it is


class _Attention(torch.autograd.Function):
    """Written as ONNX Runtime's own operator, which never holds the whole matrix of weights."""

    @staticmethod
    def forward(context: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        split = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in (query, key, value))
        return nn.functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return node.setType(query.type())


def with_fused_attention(encoder: nn.Module) -> nn.Module:
    """A copy for unpadded windows. Attention of another make than BERT's stays as it is."""

    def attend(layer: Any, states: Tensor, *_: Any, **__: Any) -> tuple[Tensor]:
        parts = layer.query(states), layer.key(states), layer.value(states)
        return (_Attention.apply(*parts, layer.num_attention_heads),)

    encoder = deepcopy(encoder)
    for layer in encoder.modules():
        if hasattr(layer, "query") and getattr(layer, "position_embedding_type", "") == "absolute":
            layer.forward = partial(attend, layer)
    return encoder


def traced(stage: nn.Module, inputs: Mapping[str, Tensor]) -> onnx.ModelProto:
    """`inputs` are an example, in the order of the stage's arguments. Every axis is dynamic, but
    the last of a float input."""
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(value.dim() - value.is_floating_point())}
        for name, value in inputs.items()
    }
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            stage,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # or equal weights would be merged under one name
        )
    model = onnx.load_from_string(file.getvalue())
    for node in [node for node in model.graph.input if node.name not in inputs]:
        model.graph.input.remove(node)
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    return model


def _rounded(values: np.ndarray) -> np.ndarray:
    """Weights that were int8 before a short fine-tuning still lie near whole numbers. The nearest
    ones would undo it; rounding by chance keeps it on average."""
    nearest = np.round(values)
    if np.abs(values - nearest).mean() > _NEAR_WHOLE:
        return nearest
    return np.floor(values + np.random.default_rng(0).random(values.shape))


def _product(rows: str, matrix: list[str], output: str) -> onnx.NodeProto:
    inputs = [rows, *matrix]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [output], domain="com.microsoft")


def _product_by_piece(rows: str, matrix: list[str], output: str) -> list[onnx.NodeProto]:
    """A few pieces have huge values there. One scale for all would flatten the others."""
    size, largest, least, scale, level, product = (f"{output}/{step}" for step in range(6))
    return [
        helper.make_node("Abs", [rows], [size]),
        helper.make_node("ReduceMax", [size], [largest], axes=[-1]),
        helper.make_node("Constant", [], [least], value_float=1e-6),
        helper.make_node("Max", [largest, least], [scale]),
        helper.make_node("Div", [rows, scale], [level]),
        _product(level, matrix, product),
        helper.make_node("Mul", [product, scale], [output]),
    ]


def quantise(model: onnx.ModelProto) -> None:
    """Linear layers and large embedding tables as int8, with a scale for each output or row."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose"}

    def store(name: str, limit: int, *, transpose: bool) -> list[str]:
        values = numpy_helper.to_array(weights[name])
        scale = np.maximum(np.abs(values).max(1, keepdims=True), 1e-12) / limit
        rounded = _rounded(values / scale).clip(-limit, limit).astype(np.int8)
        graph.initializer.remove(weights[name])
        graph.initializer.append(
            numpy_helper.from_array(rounded.T if transpose else rounded, name + _INT8)
        )
        graph.initializer.append(
            numpy_helper.from_array(scale[:, 0] if transpose else scale, name + _SCALE)
        )
        return [name + _INT8, name + _SCALE]

    nodes, products = [], {}
    for node in graph.node:
        first, output = (*node.input, "")[0], node.output[0]
        if node.op_type == "MatMul" and transposed.get(node.input[1]) in weights:
            name = transposed[node.input[1]]
            stored = store(name, _MATRIX_RANGE, transpose=True)
            if len(set(weights[name].dims)) > 1:  # of a feed-forward block
                nodes += _product_by_piece(first, stored, output)
            else:
                nodes.append(_product(first, stored, output))
                products[output] = nodes[-1]
        elif node.op_type == "Add" and first in weights and node.input[1] in products:
            product = products[node.input[1]]  # takes the bias itself, after an absent zero point
            product.input.extend(["", first])
            product.output[0] = output
        elif (
            node.op_type == "Gather" and first in weights and np.prod(weights[first].dims) > _SMALL
        ):
            rows, scale = store(first, _EMBEDDING_RANGE, transpose=False)
            nodes += [
                helper.make_node("Gather", [rows, node.input[1]], [f"{output}/rows"]),
                helper.make_node("Gather", [scale, node.input[1]], [f"{output}/scale"]),
                helper.make_node(
                    "Cast", [f"{output}/rows"], [f"{output}/float"], to=onnx.TensorProto.FLOAT
                ),
                helper.make_node("Mul", [f"{output}/float", f"{output}/scale"], [output]),
            ]
        else:
            nodes.append(node)
    replaced = weights.keys() - {tensor.name for tensor in graph.initializer}
    graph.ClearField("node")
    graph.node.extend(node for node in nodes if replaced.isdisjoint(node.input))
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def load_weights(stage: nn.Module, path: Path) -> None:
    """Raises KeyError or RuntimeError if the file holds another shape of stage."""
    stored = {t.name: numpy_helper.to_array(t) for t in onnx.load(path).graph.initializer}
    with torch.no_grad():
        for name, parameter in stage.named_parameters():
            if name + _INT8 in stored:
                values = stored[name + _INT8] * stored[name + _SCALE]
                stored[name] = values.T if stored[name + _SCALE].ndim == 1 else values
            if stored[name].shape != parameter.shape:
                raise RuntimeError(f"{name} has the shape {stored[name].shape}")
            parameter.copy_(torch.tensor(stored[name]))
