import pytest
import torch
from allennlp.data import Vocabulary

from kcoref.document import Document, Gold
from kcoref.training import resolver_model
from kcoref.training.reader import Example
from kcoref.training.resolver_model import ResolverModel

TEXT = "The girl met the boy. She gave him a ball."


@pytest.fixture
def example(parse):
    gold = Gold((((0, 8), (22, 25)), ((13, 20), (31, 34))))
    return Example(Document("", TEXT, gold=gold), parse(TEXT), True)


def model_of(encoder, **settings):
    torch.manual_seed(0)
    return ResolverModel(Vocabulary(), [], str(encoder), mention_size=16, hidden=[12], **settings)


def test_validation_calibrates_the_checkpoint_and_leaves_the_model(tiny_encoder, example):
    model = model_of(tiny_encoder)
    before = model.decoder.weights
    model.train()([example])
    model.eval()([example])
    model.get_metrics(reset=True)
    checkpoint = model.state_dict()
    assert model.decoder.weights == before != checkpoint["calibration"].tolist()
    model.load_state_dict(checkpoint)
    model([example])
    model.get_metrics(reset=True)  # as on test data, which must fit nothing
    assert model.state_dict()["calibration"].tolist() == model.decoder.weights != before


def test_the_link_biases_are_settings(tiny_encoder, example):
    usual, plain = (
        model_of(tiny_encoder, **settings).eval()([example])["scores"][0]
        for settings in ({}, {"from_noun_bias": 0, "pronoun_to_noun_bias": 0})
    )
    # the boy -> The girl; She -> the boy, The girl, a ball; him -> She
    assert (usual.context - plain.context)[:5] == pytest.approx([-0.5, 0.5, 0.5, 0.5, 0], abs=1e-5)


@pytest.mark.parametrize(("swap_gender", "builds"), [(0, 1), (1, 3)])
def test_arrays_are_built_again_only_for_a_varied_text(
    swap_gender, builds, tiny_encoder, example, monkeypatch
):
    built, build = [], resolver_model.ResolverInputs
    monkeypatch.setattr(resolver_model, "ResolverInputs", lambda *a: built.append(a) or build(*a))
    model = model_of(tiny_encoder, swap_gender=swap_gender).train()
    for _ in range(3):
        model([example])
    assert len(built) == builds
