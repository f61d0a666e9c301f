import torch
from transformers import AutoModel

from kcoref.models.resolver.featured_encoder import FeaturedEncoder


def test_a_whole_encoder_uses_bfloat16_in_training_alone(tiny_encoder):
    transformer = AutoModel.from_pretrained(
        tiny_encoder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
    )
    exact, rough = (FeaturedEncoder(transformer, [2], bfloat16=flag) for flag in (False, True))
    inputs = torch.arange(8)[None], torch.zeros(1, 8, 1, dtype=torch.long)
    assert 0 < (rough.train()(*inputs) - exact(*inputs)).abs().max() < 0.05
    assert torch.equal(rough.eval()(*inputs), exact(*inputs))
