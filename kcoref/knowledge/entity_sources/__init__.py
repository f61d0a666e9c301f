"""The sources that read what is known of an entity. Importing this package registers them."""

from kcoref.knowledge.entity_sources import (  # noqa: F401
    agreement,
    binding,
    salience,
    speech,
    wording,
)
from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question

__all__ = ["EntitySource", "Option", "Question"]
