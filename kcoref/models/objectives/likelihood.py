"""The pronoun paper's objective."""

import torch
from torch import Tensor

from kcoref.models.shared.labels import Labels


def likelihood_loss(scores: Tensor, labels: Labels) -> Tensor:
    """-log of the right options' share of the softmax (Zhang et al., eq. 1), among the options
    that are labelled. Where pruning left no right candidate, having no antecedent is right."""
    present = scores.detach().isfinite()
    right = torch.as_tensor(labels.right, device=scores.device) & present
    known = right | (torch.as_tensor(labels.wrong, device=scores.device) & present)
    right[:, 0] |= known[:, 0] & ~right.any(1)
    rows = right.any(1)
    scores, right, known = scores[rows], right[rows], known[rows]
    everything = scores.masked_fill(~known, -torch.inf).logsumexp(1)
    return (everything - scores.masked_fill(~right, -torch.inf).logsumexp(1)).sum()
