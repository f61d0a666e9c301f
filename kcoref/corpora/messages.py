"""A conversation's messages, as one text in which the roles are the speakers."""

from collections.abc import Mapping, Sequence
from typing import Any

from kcoref.document import Document, Turn

_BETWEEN = "\n\n"
# These are no names, and the text may use the same words for other things.
_PARTS = ("user", "assistant", "system", "human", "ai", "bot", "model", "tool", "developer")


def conversation(name: str, messages: Sequence[Mapping[str, Any]]) -> Document:
    contents = [message["content"] or "" for message in messages]
    turns, start = [], 0
    for message, content in zip(messages, contents, strict=True):
        role = message["role"].strip()
        speaker = f"({role.lower()})" if role.lower() in _PARTS or not role else role
        turns.append(Turn((start, start + len(content)), speaker))
        start += len(content) + len(_BETWEEN)
    spoken = tuple(turn for turn, content in zip(turns, contents, strict=True) if content.strip())
    return Document(name, _BETWEEN.join(contents), turns=spoken, last_message=turns[-1].span)
