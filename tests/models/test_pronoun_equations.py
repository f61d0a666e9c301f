"""Each equation of Zhang et al., section 3, against a plain loop."""

import math

import numpy as np
import pytest
import torch

from kcoref.models.objectives.likelihood import likelihood_loss
from kcoref.models.pronoun.sentence_encoder import SentenceEncoder
from kcoref.models.pronoun.span_encoder import SpanEncoder
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.context_scorer import ContextScorer, LevelledContextScorer
from kcoref.models.shared.knowledge_attention import KnowledgeAttention
from kcoref.models.shared.labels import Labels
from kcoref.models.shared.pruning import prune, rivalries

SIZES = {"hidden": [7, 5], "feature_size": 3, "dropout": 0.0}
close = torch.testing.assert_close


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_lstm_equals_a_bidirectional_one_on_each_sentence_alone():
    encoder = SentenceEncoder(word_size=4, hidden_size=3, layers=1, dropout=0.0)
    reference = torch.nn.LSTM(4, 3, bidirectional=True)
    reference.load_state_dict(
        encoder.ahead[0].state_dict()
        | {f"{name}_reverse": value for name, value in encoder.behind[0].state_dict().items()}
    )
    words = torch.randn(2, 4, 4)
    states = encoder(words, torch.tensor([[3, 2, 1, 0], [1, 0, 2, 3]]))
    close(states[0], reference(words[0])[0])
    close(states[1, :2], reference(words[1, :2])[0])


def test_span_vectors_follow_equations_3_to_5():
    encoder = SpanEncoder(word_size=4, state_size=6, **SIZES)
    words, states = torch.randn(5, 4), torch.randn(5, 6)
    inside = torch.tensor([[0, 1, 2], [3, 4, 4], [1, 1, 1]])
    mask = torch.tensor([[1, 1, 1], [1, 1, 0], [1, 0, 0]], dtype=torch.bool)
    found = encoder(words, states, inside, mask, torch.tensor([2, 1, 0]))
    for vector, span in zip(found, [[0, 1, 2], [3, 4], [1]], strict=True):
        powers = [encoder.attention(states[t]).exp() for t in span]
        weighted = sum(
            power / sum(powers) * words[t] for power, t in zip(powers, span, strict=True)
        )
        width = encoder.widths.weight[len(span) - 1]
        close(vector, torch.cat([states[span[0]], states[span[-1]], weighted, width]))


def test_context_score_follows_equation_6():
    scorer = ContextScorer(span_size=4, value_counts=[2, 3], **SIZES)
    e, pairs, features = torch.randn(3, 4), [(2, 0), (2, 1), (1, 0)], [(0, 2), (1, 0), (1, 1)]
    found = scorer(e, torch.tensor(pairs).T, torch.tensor(features))
    whole = torch.cat([scorer.candidate.weight, scorer.anaphor.weight, scorer.pair.weight], 1)
    table = scorer.features.table.weight
    for score, (p, n), (first, second) in zip(found, pairs, features, strict=True):
        inputs = torch.cat([e[n], e[p], e[n] * e[p], table[first], table[2 + second]])
        close(score, scorer.rest(whole @ inputs + scorer.pair.bias)[0])


def test_the_level_lowers_scores_only_outside_training():
    scorer = LevelledContextScorer(span_size=4, value_counts=[2], **SIZES)
    scorer.level.fill_(1.5)
    inputs = torch.randn(2, 4), torch.tensor([[1], [0]]), torch.tensor([[1]])
    close(scorer.train()(*inputs) - 1.5, scorer.eval()(*inputs))


def pairwise(layer, e, values, n, rival):
    """f_k(n, n', p) by source, and the weights: equations 7 to 10."""
    scores, betas = [], []
    for i, scorer in enumerate(layer.scorers):
        k, other = (
            scorer.embeddings.weight[values[n][i]],
            scorer.embeddings.weight[values[rival][i]],
        )
        scores.append(scorer.network(torch.cat([k, other, k * other])))
        if layer.weighers:
            weigher = layer.weighers[i]
            o, o2 = torch.cat([e[n], k]), torch.cat([e[rival], other])
            a, b, c = weigher.knowledge.weight.chunk(3, 1)
            parts = [weigher.own.weight, a, weigher.other.weight, b, weigher.product.weight, c]
            first = torch.cat(parts, 1) @ torch.cat([o, o2, o * o2]) + weigher.knowledge.bias
            betas.append(weigher.rest(first))
    weights = torch.cat(betas).softmax(0) if betas else torch.ones(len(scores))
    return weights * torch.cat(scores), weights


@pytest.mark.parametrize("attention", [True, False])
def test_knowledge_score_follows_equations_7_to_11(attention):
    layer = KnowledgeAttention(span_size=4, value_counts=[2, 3], attention=attention, **SIZES)
    vectors, mention_of = torch.randn(4, 4), np.array([0, 1, 2, 3, 2, 1])
    values = [[0, 2], [1, 0], [1, 1], [0, 0], [0, 1], [1, 2]]
    pairs = {
        k: torch.tensor(v) for k, v in vars(rivalries(np.array([3, 1, 2]), mention_of)).items()
    }
    shares, weights = layer(vectors, torch.tensor(mention_of), torch.tensor(values), **pairs)
    for group in ([0, 1, 2], [4, 5]):
        for n in group:
            terms = [pairwise(layer, vectors[mention_of], values, n, r) for r in group if r != n]
            close(shares[n], sum(term for term, _ in terms) / len(terms))
            close(weights[n], sum(weight for _, weight in terms) / len(terms))
    assert shares[3].tolist() == [0, 0]  # a lone survivor


def test_pruning_follows_equation_12():
    scores = np.log([[6, 3, 1, 1e-9], [1, 1, 1, 1]])
    scores[1, 2:] = -np.inf
    assert prune(scores, threshold=0.2, most=9).tolist() == [[1, 1, 0, 0], [1, 1, 0, 0]]
    assert prune(scores, threshold=0.05, most=9).tolist() == [[1, 1, 1, 0], [1, 1, 0, 0]]
    assert prune(scores, threshold=0.0, most=1).tolist() == [[1, 0, 0, 0], [1, 0, 0, 0]]


def test_only_survivors_are_paired_and_each_couple_is_multiplied_once():
    pairs = rivalries(np.array([3, 2]), np.array([0, 1, 2, 2, 1]))
    assert len(pairs.left) == 3 * 2 + 2 * 1
    assert pairs.couples.tolist() == [[0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize(
    ("powers", "right", "wrong", "share"),
    [
        ([1, 2, 3, 4], [0, 1, 1, 0], [1, 0, 0, 1], 5 / 10),
        ([1, 2, 3, 4], [0, 1, 0, 0], [1, 0, 0, 1], 2 / 7),  # an unlabelled option is left out
        ([1, 0, 3, 4], [0, 1, 0, 0], [1, 0, 1, 1], 1 / 8),  # the answer was pruned
        ([1, 2, 3, 4], [0, 0, 0, 0], [0, 0, 0, 0], 1),
    ],
)
def test_loss_follows_equation_1(powers, right, wrong, share):
    candidates = Candidates.from_rows([3], [[0, 1, 2]])
    labels = Labels(candidates, None, np.array([right], bool), np.array([wrong], bool))
    loss = likelihood_loss(torch.tensor([powers]).log(), labels)
    assert loss.item() == pytest.approx(-math.log(share), abs=1e-6)
