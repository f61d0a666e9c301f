"""The names that configs import. Importing this package registers every component with AllenNLP.

Configs name the reader as `kcoref.plugin.CorpusReader`, so that an archive loads from any folder.
"""

from kcoref.training import components  # noqa: F401
from kcoref.training.reader import CorpusReader

__all__ = ["CorpusReader"]
