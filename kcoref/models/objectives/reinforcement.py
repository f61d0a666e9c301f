"""The two objectives that learn from the B³ reward (Clark and Manning, 3.2).

An action is a labelled option that points back. Where a corpus labels only some entities, no
action therefore links two unlabelled mentions, and the reward is that of the clusters that hold a
labelled one. Where it does not label whole entities, the heuristic's costs stand in for B³.
"""

import numpy as np
import torch
from torch import Tensor

from kcoref.models.objectives.margin import max_margin_loss
from kcoref.models.objectives.options import ErrorCosts, labelled_options
from kcoref.models.objectives.reward import action_rewards, reward_costs, reward_scale
from kcoref.models.shared.labels import Labels


def reward_rescaling_loss(scores: Tensor, labels: Labels, *, margin: float = 1.0) -> Tensor:
    """The max-margin loss with the costs Δ_r, taken around the best-scoring actions."""
    actions = _action_scores(scores, labels).argmax(1)
    return max_margin_loss(scores, action_costs(scores, labels, actions), margin=margin)


def reinforce_loss(scores: Tensor, labels: Labels, actions: Tensor | None = None) -> Tensor:
    """Each anaphor's expected cost, while the others keep `actions`, which are sampled unless
    given. Its gradient is minus the paper's estimate of ∇J: a row's probabilities sum to 1, so
    the softmax subtracts the baseline b_i by itself."""
    if actions is None:
        actions = _action_scores(scores, labels).softmax(1).multinomial(1)[:, 0]
    costs = action_costs(scores, labels, actions)
    rows = np.flatnonzero(np.isfinite(costs).any(1))
    delta = torch.as_tensor(costs[rows]).to(scores)
    policy = scores[rows].masked_fill(delta.isinf(), -torch.inf).softmax(1)
    return (policy * delta.masked_fill(delta.isinf(), 0.0)).sum()


def action_costs(scores: Tensor, labels: Labels, actions: Tensor) -> np.ndarray:
    """(anaphors, 1 + candidates) Δ_r times `reward_scale`; inf for what is no action."""
    if not labels.alignment.coverage.has_whole_entities:
        return ErrorCosts().of(scores, labels)
    candidates = labels.candidates.keeping(_links(scores, labels))
    rewards = action_rewards(candidates, actions.cpu().numpy(), labels.alignment)
    return reward_scale(labels.alignment) * reward_costs(rewards)


def _links(scores: Tensor, labels: Labels) -> np.ndarray:
    right, wrong = labelled_options(scores, labels)
    candidates = labels.candidates
    return (right | wrong)[:, 1:] & (candidates.table < candidates.anaphors[:, None])


def _action_scores(scores: Tensor, labels: Labels) -> Tensor:
    others = np.pad(~_links(scores, labels), ((0, 0), (1, 0)))
    return scores.detach().masked_fill(torch.as_tensor(others, device=scores.device), -torch.inf)
