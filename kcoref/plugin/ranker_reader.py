"""The name that configs give the reader of long documents in parts."""

from kcoref.training.parts_reader import PartsReader

__all__ = ["PartsReader"]
