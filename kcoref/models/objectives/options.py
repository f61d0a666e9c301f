"""Which options an objective may learn from, and what the heuristic charges for each."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from kcoref.models.shared.labels import Labels


def labelled_options(scores: Tensor, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """The right and the wrong options among those present. Where pruning left no right
    candidate, having no antecedent is right."""
    present = scores.detach().isfinite().cpu().numpy()
    right, wrong = labels.right & present, labels.wrong & present
    orphans = wrong[:, 0] & ~right.any(1)
    right[orphans, 0], wrong[orphans, 0] = True, False
    return right, wrong


@dataclass(frozen=True)
class ErrorCosts:
    """The defaults are the paper's for English."""

    false_new: float = 0.8
    false_anaphor: float = 0.4
    wrong_link: float = 1.0

    def of(self, scores: Tensor, labels: Labels) -> np.ndarray:
        """(anaphors, 1 + candidates) Δ_h (Clark and Manning, 3.1); inf where not known."""
        right, wrong = labelled_options(scores, labels)
        costs = np.where(wrong, np.where(right[:, :1], self.false_anaphor, self.wrong_link), np.inf)
        costs[wrong[:, 0], 0] = self.false_new
        costs[right] = 0.0
        return costs
