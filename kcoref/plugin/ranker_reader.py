"""The names that configs give the readers of long documents in parts, and of stored scores."""

from kcoref.training.parts_reader import PartsReader
from kcoref.training.scored_reader import ScoredReader

__all__ = ["PartsReader", "ScoredReader"]
