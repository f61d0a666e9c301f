"""AllenNLP's view of kcoref. Importing this package registers every component.

Configs name the reader as `kcoref.plugin.CorpusReader`, which makes an archive load from any folder.
"""

from kcoref.plugin import (
    compatibility,
    predictor,
    pronoun_model,
    ranker_model,
    resolver_model,
    sampler,
)  # noqa: F401
from kcoref.plugin.reader import CorpusReader

__all__ = ["CorpusReader"]
