"""The slack-rescaled max-margin loss, for any costs."""

import numpy as np
import torch
from torch import Tensor


def max_margin_loss(scores: Tensor, costs: np.ndarray, *, margin: float = 1.0) -> Tensor:
    """Σ_i max_c Δ(c, i) (margin + s(c, i) - s(t_i, i)), where t_i is the best-scoring option of
    no cost (Clark and Manning, 3.1). Options of infinite cost are left out."""
    rows = np.flatnonzero((costs == 0).any(1))
    scores, delta = scores[rows], torch.as_tensor(costs[rows]).to(scores)
    best_true = scores.masked_fill(delta != 0, -torch.inf).max(1, keepdim=True).values
    left_out = delta.isinf()
    slack = (margin + scores - best_true).masked_fill(left_out, 0.0)
    return (delta.masked_fill(left_out, 0.0) * slack).max(1).values.sum()
