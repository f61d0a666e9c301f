"""spaCy's networks with the same results in less time. Its own library takes three times as long as
ONNX Runtime for a matrix product. numpy's is as fast, but starts threads that we could not limit.
"""

from pathlib import Path
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

from kcoref.io.onnx_sessions import session

# tests/text/test_fast_layers.py builds both graphs.
PRODUCT = Path(__file__).with_name("product.onnx")
WINDOW_LAYER = Path(__file__).with_name("window_layer.onnx")


class _Ops(NumpyOps):
    def __init__(self) -> None:
        super().__init__()
        self._session = session(PRODUCT)

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        if trans1 or not trans2 or x.dtype != np.float32 or not len(x):
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        (product,) = self._session.run(None, {"rows": x, "weights": y})
        if out is not None:
            out[:] = product
        return product if out is None else out


def use_fast_layers(pipeline: Any) -> None:
    ops = _Ops()
    for _, component in pipeline.pipeline:
        for layer in (
            component.model.walk() if hasattr(component, "model") and component.model else ()
        ):
            if type(layer.ops) is NumpyOps:
                layer.ops = ops
    if pipeline.lang == "en":  # whose release, and so whose shape, is pinned
        words = pipeline.get_pipe("tok2vec").model
        embedding, context = words.layers
        words.layers[0], context.layers[0] = _each_word_once(embedding), _in_one_graph(context)


def _each_word_once(embedding: Model) -> Model:
    features, _, hashed, mixed, _ = embedding.layers

    def forward(model: Model, docs: list[Any], is_train: bool) -> tuple[list[np.ndarray], None]:
        rows = np.concatenate(features.predict(docs))  # (tokens, features)
        distinct, places = np.unique(rows, axis=0, return_inverse=True)
        vectors = mixed.predict(hashed.predict(distinct))[places]
        return np.split(vectors, np.cumsum([len(doc) for doc in docs[:-1]], dtype=int)), None

    return Model("each_word_once", forward)


def _in_one_graph(context: Model) -> Model:
    """Each layer adds the normalised maxout of a word and its two neighbours."""
    graph, layers = session(WINDOW_LAYER), []
    nodes = list(context.walk(order="dfs_pre"))
    maxouts, norms = ([n for n in nodes if n.name == name] for name in ("maxout", "layernorm"))
    for maxout, norm in zip(maxouts, norms, strict=True):
        weights = np.asarray(maxout.get_param("W")).T  # (inputs, pieces, outputs)
        layers.append(
            {
                "weights": np.ascontiguousarray(weights.reshape(len(weights), -1)),
                "bias": maxout.get_param("b").T.flatten(),
                "scale": norm.get_param("G"),
                "shift": norm.get_param("b"),
            }
        )

    def forward(model: Model, rows: np.ndarray, is_train: bool) -> tuple[np.ndarray, None]:
        for layer in layers:
            (rows,) = graph.run(None, {"rows": rows, **layer})
        return rows, None

    return Model("window_layers", forward)
