"""Outside knowledge. Importing this package registers the built-in sources."""

from kcoref.knowledge import animacy_gender, plurality, preference  # noqa: F401
from kcoref.knowledge.source import KnowledgeSource

__all__ = ["KnowledgeSource"]
