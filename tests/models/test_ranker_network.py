import pytest
import torch

from kcoref.models.ranker.layers import RankerNetwork
from kcoref.models.ranker.pair_layers import PairNetwork

ANAPHORS, OTHERS = torch.tril_indices(6, 6, -1)


def inputs(dropout, hidden=(12, 8, 8)):
    torch.manual_seed(0)
    network = PairNetwork(mention_size=5, feature_count=3, hidden=hidden, dropout=dropout)
    mentions = torch.randn(6, 5, dtype=torch.float64, requires_grad=True)
    return network.double(), mentions, torch.randn(len(ANAPHORS), 3, dtype=torch.float64)


@pytest.mark.parametrize("used", [slice(None), slice(3, 5), slice(0)])
def test_scores_and_gradients_are_those_of_the_plain_network(used):
    network, mentions, features = inputs(dropout=0.0)
    first = torch.cat(
        [network.anaphor.weight, network.candidate.weight, network.features.weight], 1
    )
    states = torch.cat([mentions[ANAPHORS], mentions[OTHERS], features], 1) @ first.T
    states = states + network.anaphor.bias
    for layer in network.layers:
        states = layer(states.relu())
    scores = network(network.shares(mentions), ANAPHORS, OTHERS, features)
    torch.testing.assert_close(scores, states[:, 0])
    leaves = [mentions, *network.parameters()]
    slopes = [torch.autograd.grad(s[used].exp().sum(), leaves) for s in (scores, states[:, 0])]
    torch.testing.assert_close(*slopes)


def test_the_gradient_is_right_under_dropout():
    network, mentions, features = inputs(dropout=0.5)

    def scores(mentions):
        torch.manual_seed(1)
        return network(network.shares(mentions), ANAPHORS, OTHERS, features)

    assert torch.autograd.gradcheck(scores, [mentions])


def test_dropout_varies_scores_and_keeps_their_mean():
    network, mentions, features = inputs(dropout=0.5, hidden=[12])
    arguments = network.shares(mentions), ANAPHORS, OTHERS, features
    drawn = torch.stack([network(*arguments) for _ in range(600)])
    assert drawn.std(0).min() > 0.05
    torch.testing.assert_close(drawn.mean(0), network.eval()(*arguments), atol=0.04, rtol=0)


def test_missing_words_and_empty_groups_are_zero():
    sizes = {"input_size": 1, "word_size": 1, "hidden": [2], "genres": []}
    network = RankerNetwork(**sizes, word_dropout=0.0, dropout=0.0)
    words, groups = torch.tensor([[1.0], [2.0], [6.0]]), torch.tensor([[[0, 3], [1, 3], [1, 1]]])
    assert network.embed(words, torch.tensor([[2, -1]]), groups).tolist() == [[6, 0, 3, 4, 0]]
