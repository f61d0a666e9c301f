"""The ranker's two pre-training objectives. Each score is a logit; that of column 0 is the logit
of having no antecedent, so it trains the anaphoricity network."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from kcoref.models.objectives.options import labelled_options
from kcoref.models.shared.labels import Labels


def all_pairs_loss(scores: Tensor, labels: Labels) -> Tensor:
    """Binary cross-entropy on every labelled option."""
    right, wrong = _masks(scores, labels)
    return softplus(-scores[right]).sum() + softplus(scores[wrong]).sum()


def top_pairs_loss(scores: Tensor, labels: Labels) -> Tensor:
    """The same on column 0, and on each anaphor's best right and best wrong candidate only."""

    def top(mask: Tensor) -> Tensor:
        best = scores[:, 1:].masked_fill(~mask[:, 1:], -torch.inf).max(1).values
        return torch.cat([scores[mask[:, 0], 0], best[mask[:, 1:].any(1)]])

    right, wrong = _masks(scores, labels)
    return softplus(-top(right)).sum() + softplus(top(wrong)).sum()


def _masks(scores: Tensor, labels: Labels) -> list[Tensor]:
    masks = labelled_options(scores, labels)
    return [torch.as_tensor(mask, device=scores.device) for mask in masks]
