"""An adapted encoder as an ONNX graph, whose large weights are in a file that is made later."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from kcoref.models.resolver.adapted_encoder import AdaptedEncoder
from kcoref.runtime.bundle import MERGED_WEIGHTS
from kcoref.runtime.merging import Placed

_FUSED = ("BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention")


class _Graph:
    def __init__(self, config: Any, weights: Sequence[Placed]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors = list(map(_external, weights))
        self._config, self._int8 = config, any(weight.type == np.int8 for weight in weights)

    def add(self, operator: str, *inputs: str, outputs: int = 1, **attributes: Any) -> Any:
        names = [f"{operator}.{len(self.nodes)}.{index}" for index in range(outputs)]
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def constant(self, value: Any) -> str:
        name = f"constant.{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def embedded(self) -> str:
        words = self.add("Gather", "words", "pieces")
        if self._int8:
            words = self.add("Cast", words, to=TensorProto.FLOAT)
            words = self.add("Mul", words, self.add("Gather", "words.scale", "pieces"))
        length = self.add("Shape", "pieces", start=1)
        summed = self.add("Add", words, self.add("Slice", "places", self.constant([0]), length))
        epsilon = self._config.layer_norm_eps
        return self.add("LayerNormalization", summed, "norm.weight", "norm.bias", epsilon=epsilon)

    def with_features(self, states: str, table: np.ndarray, offsets: np.ndarray) -> str:
        rows = self.add("Add", "features", self.constant(offsets))
        vectors = self.add("Gather", self.constant(table), rows)
        summed = self.add("ReduceSum", vectors, self.constant([2]), keepdims=0)
        return self.add("Add", states, summed)

    def layer(self, states: str, name: str) -> str:
        parts = self.add("Split", self._product(states, f"{name}.attention"), outputs=3, axis=2)
        heads = self._config.num_attention_heads
        attended = self.add("MultiHeadAttention", *parts, f"{name}.attention.bias", num_heads=heads)
        attended = self._product(attended, f"{name}.attended")
        states = self._norm(attended, f"{name}.attended.bias", states, f"{name}.norms.0")
        wide = self.add("BiasGelu", self._product(states, f"{name}.widen"), f"{name}.widen.bias")
        narrow = self._product_by_piece(wide, f"{name}.narrow")
        return self._norm(narrow, f"{name}.narrow.bias", states, f"{name}.norms.1")

    def _product(self, rows: str, name: str) -> str:
        """Without the bias, which the next operator adds."""
        if not self._int8:
            return self.add("MatMul", rows, f"{name}.weight")
        smooth = self.add("Mul", rows, f"{name}.smoothing")
        return self.add("DynamicQuantizeMatMul", smooth, f"{name}.weight", f"{name}.scale")

    def _product_by_piece(self, rows: str, name: str) -> str:
        """After the GELU, a few pieces have huge values. One scale would flatten the others."""
        if not self._int8:
            return self._product(rows, name)
        largest = self.add("ReduceMax", rows, axes=[2])
        scale = self.add("Max", largest, self.constant(np.float32(1)))
        level = self.add("Div", rows, scale)
        product = self.add("DynamicQuantizeMatMul", level, f"{name}.weight", f"{name}.scale")
        return self.add("Mul", product, scale)

    def _norm(self, product: str, bias: str, skip: str, name: str) -> str:
        summed = self.add("Add", self.add("Add", product, bias), skip)
        inputs = summed, f"{name}.weight", f"{name}.bias"
        return self.add("LayerNormalization", *inputs, epsilon=self._config.layer_norm_eps)


def encoder_graph(encoder: AdaptedEncoder, weights: Sequence[Placed]) -> onnx.ModelProto:
    """(1, pieces) and (1, pieces, features) -> (1, pieces, hidden)"""
    graph, features = _Graph(encoder.config, weights), encoder.features
    states = graph.embedded()
    for index in range(len(encoder.layers)):
        if index == encoder.adaptation.first_layer:
            table = features.table.weight.detach().cpu().numpy()
            states = graph.with_features(states, table, features.offsets.cpu().numpy())
        states = graph.layer(states, f"layers.{index}")
    shapes: dict[str, Any] = {"pieces": [1, "n"], "features": [1, "n", len(features.offsets)]}
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, s) for n, s in shapes.items()]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    used = {name for node in graph.nodes for name in node.input}
    tensors = [tensor for tensor in graph.tensors if tensor.name in used]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], tensors),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )


def _external(weight: Placed) -> TensorProto:
    tensor = TensorProto(
        name=weight.name,
        dims=weight.shape,
        data_type=helper.np_dtype_to_tensor_dtype(weight.type),
        data_location=TensorProto.EXTERNAL,
    )
    place = {"location": MERGED_WEIGHTS, "offset": weight.offset, "length": weight.length}
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor
