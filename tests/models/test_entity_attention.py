import pytest
import torch

from kcoref.models.resolver.entity_attention import EntityAttention
from kcoref.models.shared.entity_layer import CLASS_COUNT


@pytest.fixture
def compare():
    torch.manual_seed(0)
    layer = EntityAttention(span_size=5, value_counts=[3, 2])
    torch.nn.init.normal_(layer.scorers.last)
    torch.nn.init.normal_(layer.weighers.last)
    vectors, values = torch.randn(1, 4, 5), torch.randint(3 * CLASS_COUNT, (1, 4, 2))

    def compare(options, present=4):
        mask = torch.arange(len(options))[None] < present
        return [part[0] for part in layer(vectors[:, options], values[:, options], mask)]

    return compare


def test_attention_is_a_distribution_over_the_sources(compare):
    assert compare([0, 1, 2, 3])[1].sum(-1).tolist() == pytest.approx([1] * 4)


def test_a_score_is_the_mean_of_those_against_each_rival(compare):
    against = [compare([1, rival])[0][0] for rival in (0, 2, 3)]
    assert torch.allclose(compare([0, 1, 2, 3])[0][1], sum(against) / 3, atol=1e-5)


def test_padding_is_no_rival(compare):
    assert torch.allclose(compare([0, 1, 2, 3], present=2)[0][:2], compare([0, 1])[0], atol=1e-5)
