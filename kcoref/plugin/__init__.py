"""AllenNLP's view of kcoref. Importing this package registers every component.

Configs name the reader as `kcoref.plugin.CorpusReader`, so that an archive loads from any folder.
"""

from kcoref.plugin import (  # noqa: F401
    compatibility,
    end_to_end,
    predictor,
    pronoun_model,
    ranker_model,
    resolver_model,
    sampler,
)
from kcoref.plugin.reader import CorpusReader

__all__ = ["CorpusReader"]
