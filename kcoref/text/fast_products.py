"""spaCy's matrix products, by ONNX Runtime. They are half of the parser's time, and its own library
takes three times as long. numpy's is as fast, but starts threads that we could not limit."""

from pathlib import Path
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from kcoref.io.onnx_sessions import session

GRAPH = Path(__file__).with_name("product.onnx")  # one node: Gemm(rows, weights, transB=1)


class _Ops(NumpyOps):
    def __init__(self) -> None:
        super().__init__()
        self._session = session(GRAPH)

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        if trans1 or not trans2 or x.dtype != np.float32 or not len(x):
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        (product,) = self._session.run(None, {"rows": x, "weights": y})
        if out is not None:
            out[:] = product
        return product if out is None else out


def use_fast_products(pipeline: Any) -> None:
    ops = _Ops()
    for _, component in pipeline.pipeline:
        for layer in (
            component.model.walk() if hasattr(component, "model") and component.model else ()
        ):
            if type(layer.ops) is NumpyOps:
                layer.ops = ops
