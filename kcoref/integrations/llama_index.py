"""For LlamaIndex: chunks and questions that stand alone. Needs the extra `llama-index`."""

from collections.abc import Sequence
from typing import Any

from llama_index.core.indices.query.query_transform.base import BaseQueryTransform
from llama_index.core.schema import BaseNode, QueryBundle, TransformComponent
from pydantic import SerializeAsAny

from kcoref.integrations.retrieval import METADATA_KEYS, standalone_pieces, standalone_question

__all__ = ["StandaloneChunks", "StandaloneQuestion"]


class StandaloneChunks(TransformComponent):
    """Splits each document with `splitter`, and gives each node the names that it needs."""

    splitter: SerializeAsAny[TransformComponent]  # whole, since a pipeline's cache is keyed by it
    style: str = "replace"
    model: str | None = None
    markup: str | None = None

    def __init__(self, splitter: TransformComponent, **settings: Any) -> None:
        super().__init__(splitter=splitter, **settings)

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        chunks = []
        for document in nodes:
            text, parts = document.get_content(), self.splitter([document], **kwargs)
            contents = [part.get_content() for part in parts]
            pieces = standalone_pieces(self.model, text, contents, self.style, self.markup)
            for part, piece in zip(parts, pieces, strict=True):
                part.set_content(piece.text)
                part.metadata = part.metadata | piece.metadata
                for key in ("excluded_embed_metadata_keys", "excluded_llm_metadata_keys"):
                    setattr(part, key, [*getattr(part, key), *METADATA_KEYS])
            chunks += parts
        return chunks


class StandaloneQuestion(BaseQueryTransform):
    """Rewrites a query by the messages in `metadata["chat_history"]`, or else in `memory`."""

    def __init__(self, memory: Any = None, *, model: str | None = None) -> None:
        self._memory, self._model = memory, model

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts_dict: dict[str, Any]) -> None:
        """It has none."""

    def _run(self, query_bundle: QueryBundle, metadata: dict[str, Any]) -> QueryBundle:
        remembered = () if self._memory is None else self._memory.get()
        history = metadata.get("chat_history", remembered) or ()
        said = [(message.role.value, message.content or "") for message in history]
        question = "user", query_bundle.query_str
        said += [question] * (said[-1:] != [question])  # a memory may hold it already
        return QueryBundle(standalone_question(self._model, said))
