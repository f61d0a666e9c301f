import numpy as np
from onnx import TensorProto, helper

from kcoref.text.fast_products import GRAPH, use_fast_products
from kcoref.text.pipelines import load_pipeline


def product_graph():
    rows, weights, product = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
        for name in ("rows", "weights", "product")
    )
    node = helper.make_node("Gemm", ["rows", "weights"], ["product"], transB=1)
    graph = helper.make_graph([node], "product", [rows, weights], [product])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def test_the_shipped_graph_is_that_one_product():
    assert GRAPH.read_bytes() == product_graph().SerializeToString()


def test_the_parser_computes_the_same():
    pipeline, text = load_pipeline("en_core_web_sm", exclude=["ner"]), "Ann said that she had won."
    before = pipeline(text)
    use_fast_products(pipeline)
    after = pipeline(text)
    np.testing.assert_allclose(after.tensor, before.tensor, atol=1e-4)
    assert [token.dep_ for token in after] == [token.dep_ for token in before]
