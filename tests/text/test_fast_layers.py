import numpy as np
import pytest
from onnx import parser

from kcoref.text.fast_layers import PRODUCT, WINDOW_LAYER, use_fast_layers
from kcoref.text.pipelines import load_pipeline

GRAPHS = {
    PRODUCT: """product (float[?, ?] rows, float[?, ?] weights) => (float[?, ?] product) {
        product = Gemm <transB = 1> (rows, weights)
    }""",
    WINDOW_LAYER: """layer (
        float[?, ?] rows, float[?, ?] weights, float[?] bias, float[?] scale, float[?] shift
    ) => (float[?, ?] sum) {
        down = Constant <value = int64[4] {1, 0, -1, 0}> ()
        up = Constant <value = int64[4] {-1, 0, 1, 0}> ()
        before = Pad (rows, down)
        after = Pad (rows, up)
        window = Concat <axis = 1> (before, rows, after)
        pieces = Gemm (window, weights, bias)
        first, second, third = Split <axis = 1> (pieces)
        largest = Max (first, second, third)
        normal = LayerNormalization <epsilon = 1e-8> (largest, scale, shift)
        sum = Add (rows, normal)
    }""",
}


def serialised(graph):
    header = '<ir_version: 8, opset_import: ["" : 17]>'
    return parser.parse_model(header + graph).SerializeToString()


@pytest.mark.parametrize("path", GRAPHS, ids=lambda path: path.name)
def test_the_shipped_graphs_are_these(path):
    assert path.read_bytes() == serialised(GRAPHS[path])


@pytest.mark.parametrize(
    "texts", [["Hi"], ["Ann said that she had won.", "No", "She said that Ann had, and she had."]]
)
def test_the_parser_computes_the_same(texts):
    pipeline = load_pipeline("en_core_web_sm", exclude=["ner"])
    usual = list(pipeline.pipe(texts))
    use_fast_layers(pipeline)
    for before, after in zip(usual, pipeline.pipe(texts), strict=True):
        np.testing.assert_allclose(after.tensor, before.tensor, atol=1e-4)
        assert [token.dep_ for token in after] == [token.dep_ for token in before]
