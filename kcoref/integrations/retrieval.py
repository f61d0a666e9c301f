"""What the retrieval frameworks' adapters share."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import kcoref
from kcoref.document import Span
from kcoref.errors import warn

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver


class Piece(NamedTuple):
    text: str
    metadata: dict[str, Any]  # flat, as vector stores want it


METADATA_KEYS = ["original_text", "start_index", "end_index", "entities"]


@lru_cache(maxsize=2)
def loaded(model: str | None) -> "Resolver":
    return kcoref.load(model)


def standalone_pieces(
    model: str | None, text: str, pieces: Sequence[str], style: Any, markup: str | None
) -> list[Piece]:
    """`pieces` is what a splitter has made of `text`."""
    result, spans = loaded(model).resolve(text, markup=markup), list(_places(text, pieces))
    chunks = iter(result.standalone(style, [span for span in spans if span]))
    mentions = sorted(
        (start, entity.name) for entity in result.entities for start, _ in entity.mentions
    )
    done = []
    for piece, span in zip(pieces, spans, strict=True):
        if span is None:
            warn("the splitter has changed a chunk's words, so that chunk is left as it is")
        start, end = span or (-1, -1)
        inside = mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]
        names = "; ".join(dict.fromkeys(name for _, name in inside))
        own = next(chunks).text if span else piece
        metadata = dict(zip(METADATA_KEYS, (piece, start, end, names), strict=True))
        done.append(Piece(piece if own == text[start:end] else own, metadata))
    return done


def _places(text: str, pieces: Sequence[str]) -> Iterator[Span | None]:
    """Splitters change white space, and their pieces may overlap or repeat."""
    visible = [found.start() for found in re.finditer(r"\S", text)]
    bare, start, end = "".join(text.split()), -1, 0
    for piece in ("".join(piece.split()) for piece in pieces):
        nearest = (
            end
            if bare.startswith(piece, end)
            else bare.find(piece, max(start + 1, end - len(piece) + 1))
        )
        found = nearest if nearest >= 0 else bare.find(piece)
        if piece and found >= 0:
            start, end = found, found + len(piece)
        yield (visible[start], visible[end - 1] + 1) if piece and found >= 0 else None


def standalone_question(model: str | None, messages: Sequence[tuple[str, str]]) -> str:
    """`messages` has each one's role and content."""
    record = {"messages": [{"role": role, "content": content} for role, content in messages]}
    return loaded(model).resolve(record).rewrite().text
