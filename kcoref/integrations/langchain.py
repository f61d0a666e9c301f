"""For LangChain: chunks and questions that stand alone. Needs the extra `langchain`."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document
from langchain_core.messages import convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig

from kcoref.errors import InputError
from kcoref.integrations.retrieval import standalone_pieces, standalone_question

__all__ = ["StandaloneChunks", "StandaloneQuestion"]


class StandaloneChunks(BaseDocumentTransformer):
    """Splits each document with `splitter`, and gives each chunk the names that it needs."""

    def __init__(
        self,
        splitter: Any,
        *,
        style: str = "replace",
        model: str | None = None,
        markup: str | None = None,
    ) -> None:
        self._splitter, self._style, self._model, self._markup = splitter, style, model, markup

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        chunks = []
        for document in documents:
            text = document.page_content
            # Those that split by headings give documents, and the others strings.
            parts = [
                Document(p) if isinstance(p, str) else p for p in self._splitter.split_text(text)
            ]
            contents = [part.page_content for part in parts]
            pieces = standalone_pieces(self._model, text, contents, self._style, self._markup)
            chunks += [
                Document(piece.text, metadata=document.metadata | part.metadata | piece.metadata)
                for part, piece in zip(parts, pieces, strict=True)
            ]
        return chunks


class StandaloneQuestion(Runnable[Any, str]):
    """From messages, or {"input", "chat_history"}, to the last one as a query for a retriever."""

    def __init__(self, *, model: str | None = None) -> None:
        self._model = model

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> str:
        return self._call_with_config(self._rewritten, input, config)

    def _rewritten(self, given: Any) -> str:
        if isinstance(given, Mapping):
            asked = [*(given.get("chat_history") or ()), given.get("input")]
            if (given := given.get("messages") or asked)[-1] is None:
                raise InputError('expected "messages", or "input" and "chat_history"')
        messages = convert_to_messages([given] if isinstance(given, str) else given)
        said = [(getattr(message, "role", message.type), str(message.text)) for message in messages]
        return standalone_question(self._model, said)
