"""Counts and distances as a few classes."""

import numpy as np

BUCKET_COUNT = 10
_STARTS = np.array([1, 2, 3, 4, 5, 8, 16, 32, 64])


def bucket(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2, 3, 4, 5-7, 8-15, 16-31, 32-63, 64+"""
    return _STARTS.searchsorted(counts, side="right")


def signed_bucket(distances: np.ndarray) -> np.ndarray:
    """Twice as many classes: negative distances have their own."""
    return bucket(np.abs(distances)) + BUCKET_COUNT * (distances < 0)


def identities(values: list[str]) -> np.ndarray:
    """Equal strings get equal numbers, and the empty string gets 0."""
    known = {"": 0}
    return np.array([known.setdefault(value, len(known)) for value in values], dtype=np.int64)


def same_if_known(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """For identities: 0 if either is unknown, 1 if they differ, 2 if they agree."""
    return ((left > 0) & (right > 0)) * (1 + (left == right))
