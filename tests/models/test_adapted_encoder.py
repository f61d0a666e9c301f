import pytest
import torch
from transformers import AutoModel, RobertaConfig, RobertaModel

from kcoref.errors import ModelError
from kcoref.models.resolver.adapted_encoder import Adaptation, AdaptedEncoder

PIECES = torch.tensor([[2, 40, 41, 42, 43, 3], [2, 50, 51, 3, 0, 0]])
MASK = PIECES > 0
FEATURES = torch.zeros(2, 6, 1, dtype=torch.long)


def adapted(transformer, precision="float32", first_layer=1):
    torch.manual_seed(0)
    how = Adaptation(rank=2, first_layer=first_layer, precision=precision)
    return AdaptedEncoder(transformer, [3], how, PIECES[0].tolist())


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_a_new_adapter_leaves_the_encoder_as_it_was(kind, tiny_encoder):
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    transformer = (
        AutoModel.from_pretrained(tiny_encoder)
        if kind == "bert"
        else RobertaModel(RobertaConfig(60, num_hidden_layers=2, **sizes))
    )
    expected = transformer.eval()(PIECES, MASK).last_hidden_state
    assert torch.allclose(
        adapted(transformer)(PIECES, FEATURES, MASK)[MASK], expected[MASK], atol=1e-5
    )


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_a_cheaper_precision_gives_nearly_the_same_gradient(precision, tiny_encoder):
    gradients = []
    for encoder in (
        adapted(AutoModel.from_pretrained(tiny_encoder), p) for p in ("float32", precision)
    ):
        (encoder(PIECES, FEATURES, MASK) * torch.arange(32)).sum().backward()
        gradients.append(encoder.layers[1].adapters["widen"].up.grad.flatten())
    assert not torch.equal(*gradients)
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99


def test_a_checkpoint_holds_only_what_learns(tiny_encoder):
    stored = adapted(AutoModel.from_pretrained(tiny_encoder)).state_dict()
    assert {name.rsplit(".", 2)[0] for name in stored} == {"layers.1.adapters", "features"}


@pytest.mark.parametrize(
    ("settings", "message"), [({"precision": "half"}, "one of"), ({"first_layer": 2}, "0 to 1")]
)
def test_a_wrong_setting_is_named(settings, message, tiny_encoder):
    with pytest.raises(ModelError, match=message):
        adapted(AutoModel.from_pretrained(tiny_encoder), **settings)
