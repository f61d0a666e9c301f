"""Importing this module registers every component with AllenNLP."""

from kcoref.training import (  # noqa: F401
    compatibility,
    end_to_end,
    parts_reader,
    predictor,
    pronoun_model,
    ranker_model,
    resolver_model,
    sampler,
    scored_reader,
)
