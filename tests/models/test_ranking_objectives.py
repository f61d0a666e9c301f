from dataclasses import replace
from itertools import product
from math import exp, inf, log

import numpy as np
import pytest
import torch

from kcoref.document import Coverage
from kcoref.metrics.coreference import count_coreference
from kcoref.models.objectives.classification import all_pairs_loss, top_pairs_loss
from kcoref.models.objectives.margin import max_margin_loss
from kcoref.models.objectives.options import ErrorCosts
from kcoref.models.objectives.reinforcement import reinforce_loss, reward_rescaling_loss
from kcoref.models.objectives.reward import reward_scale
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import Alignment, label
from kcoref.text.mentions import Mention


def heuristic_loss(scores, labels):
    return max_margin_loss(scores, ErrorCosts().of(scores, labels))


LOSSES = [all_pairs_loss, top_pairs_loss, heuristic_loss, reward_rescaling_loss, reinforce_loss]


def labelled(entities, rows=None, coverage=Coverage.COMPLETE):
    """Unless `rows` says otherwise, column k is mention k - 1."""
    entities = np.array(entities, dtype=np.int64)
    places = range(len(entities))
    alignment = Alignment(coverage, entities, None, np.bincount(entities[entities >= 0]), ())
    candidates = Candidates.from_rows(places, rows or [range(place) for place in places])
    return label(None, [Mention(p, p + 1, p, "pronoun") for p in places], candidates, alignment)


def table(*rows):
    width = max(map(len, rows))
    padded = [[*row, *[-inf] * (width - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.float64, requires_grad=True)


def random_scores(labels):
    present = torch.as_tensor(np.pad(labels.candidates.mask, ((0, 0), (1, 0)), constant_values=1))
    scores = torch.randn(present.shape, generator=torch.Generator().manual_seed(0)).double()
    return scores.masked_fill(~present, -inf).requires_grad_()


def gradient(loss, scores):
    return torch.autograd.grad(loss, scores)[0]


def test_classification_losses_by_hand():
    labels = labelled([0, 0, -1, 0])
    scores = table([1], [2, 3], [0, -1, 1], [-2, 4, 5, 2])

    def entropy(right, wrong):
        return sum(log(1 + exp(-s)) for s in right) + sum(log(1 + exp(s)) for s in wrong)

    everything = entropy([1, 3, 0, 4, 5], [2, -1, 1, -2, 2])
    assert all_pairs_loss(scores, labels).item() == pytest.approx(everything)
    top = entropy([1, 3, 0, 5], [2, 1, -2, 2])
    assert top_pairs_loss(scores, labels).item() == pytest.approx(top)


def test_heuristic_charges_each_kind_of_error_its_cost():
    scores = table([0], [2, 1], [0, 3, -1], [0, 1, 2, 4])
    false_new, false_anaphor, wrong_link = 0.8 * (1 + 2 - 1), 0.4 * (1 + 3), 1 + 4 - 2
    loss = heuristic_loss(scores, labelled([0, 0, -1, 0]))
    assert loss.item() == pytest.approx(false_new + false_anaphor + wrong_link)


@pytest.mark.parametrize("loss", [heuristic_loss, reward_rescaling_loss])
def test_right_by_the_margin_costs_nothing(loss):
    assert loss(table([0], [0, 2], [0, -2, -2]), labelled([0, 0, -1])).item() == 0


def test_reward_rescaling_by_hand():
    # Only mention 2 errs: it stays out of {0, 1}, which lowers B³ from 1 to 8/13.
    loss = reward_rescaling_loss(table([0], [0, 5], [0, -1, -2]), labelled([0, 0, 0]))
    assert loss.item() == pytest.approx((3 + 3) / 10 * 5 / 13 * (1 + 0 + 1))


def test_reinforce_gradient_is_that_of_the_expected_reward():
    labels = labelled([0, 1, -1, 0, 1])
    scores = random_scores(labels)
    policy = scores.softmax(1)
    expected_reward, estimate = 0.0, 0.0
    for actions in product(*(range(place + 1) for place in range(5))):
        owners = []
        for place, action in enumerate(actions):
            owners.append(owners[action - 1] if action else place)
        clusters = [[m for m in range(5) if owners[m] == owner] for owner in set(owners)]
        reward = count_coreference([[0, 3], [1, 4]], [c for c in clusters if len(c) > 1]).bcub.f1
        chance = policy[range(5), actions].prod()
        expected_reward += chance * reward
        loss = reinforce_loss(scores, labels, torch.tensor(actions))
        estimate += chance.detach() * gradient(loss, scores)
    exact = reward_scale(labels.alignment) * gradient(expected_reward, scores)
    assert exact.abs().max() > 0.01
    torch.testing.assert_close(-estimate, exact)


def test_reinforce_samples_its_actions_from_the_policy():
    labels, scores = labelled([0, 0, 0]), table([0], [0, 1], [0, 0, -30])
    outcomes = {
        round(reinforce_loss(scores, labels, torch.tensor([0, first, second])).item(), 9)
        for first, second in product((0, 1), repeat=2)
    }
    torch.manual_seed(0)
    assert {round(reinforce_loss(scores, labels).item(), 9) for _ in range(60)} == outcomes
    assert len(outcomes) > 1


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("coverage", [Coverage.ENTITIES, Coverage.PRONOUNS])
def test_unknown_options_get_no_gradient(loss, coverage):
    labels = labelled([-1, 0, -1, 1, 0, -1, 1], coverage=coverage)
    scores = random_scores(labels)
    slopes = gradient(loss(scores, labels), scores).numpy()
    assert np.isfinite(slopes).all() and slopes.any()
    assert not slopes[~(labels.right | labels.wrong)].any()


@pytest.mark.parametrize("loss", LOSSES)
def test_nothing_to_learn_from_gives_a_loss_of_zero(loss):
    for labels in (labelled([0, 0], coverage=Coverage.MENTIONS), labelled([])):
        assert loss(random_scores(labels), labels).item() == 0


@pytest.mark.parametrize("loss", [reward_rescaling_loss, reinforce_loss])
def test_later_candidates_are_no_actions(loss):
    labels = labelled([0, 1, 0], rows=[[1, 2], [0, 2], [0, 1]])
    scores = table([0, 9, 9], [0, -3, 9], [0, -1, -3])
    slopes = gradient(loss(scores, labels), scores)
    assert not slopes[0].any() and slopes[1, 2] == 0 and slopes[2, 1] < 0


def test_pruning_the_answer_makes_no_antecedent_right():
    labels, scores = labelled([0, -1, 0]), table([0], [0, -5], [0, -inf, 2])
    assert heuristic_loss(scores, labels).item() == pytest.approx(0.4 * (1 + 2))


def test_without_whole_entities_the_heuristic_stands_in():
    labels = labelled([0, 1, 0, 1])
    labels = replace(labels, alignment=replace(labels.alignment, coverage=Coverage.CHOICES))
    scores = random_scores(labels)
    assert reward_rescaling_loss(scores, labels) == heuristic_loss(scores, labels) > 0
