"""From the shares of the softmax to the probability that an answer is right."""

from collections.abc import Sequence
from math import log

import numpy as np

from kcoref.decode.linking import Choice

# The weights that leave the chain's share as it is.
UNCALIBRATED = (0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


def signals(choice: Choice, answer: int, gender: str) -> list[float]:
    """A constant; the log odds of the entity, the chain and the answer itself; it; they."""
    shares = choice.share, choice.chain, choice.shares.get(answer, 0.0)
    clipped = (min(max(share, 1e-3), 1 - 1e-3) for share in shares)
    return [1.0, *(log(p / (1 - p)) for p in clipped), gender == "neuter", gender == "any"]


def probabilities(signals: np.ndarray, weights: Sequence[float] | np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-signals @ np.asarray(weights)))


def fit(
    signals: np.ndarray, right: np.ndarray, start: Sequence[float] = UNCALIBRATED
) -> np.ndarray:
    """Logistic regression by Newton's method, drawn towards `start` when data is scarce."""
    prior = np.array(start)
    weights = np.zeros_like(prior)
    for _ in range(25):
        guessed = probabilities(signals, weights)
        gradient = signals.T @ (guessed - right) + weights - prior
        curvature = (signals.T * guessed * (1 - guessed)) @ signals + np.eye(len(prior))
        weights = weights - np.linalg.solve(curvature, gradient)
    return weights
