"""Outside knowledge. Importing this package registers the built-in sources."""

from kcoref.knowledge import animacy_gender, entity_sources, plurality, preference  # noqa: F401
from kcoref.knowledge.source import KnowledgeSource

__all__ = ["KnowledgeSource"]
