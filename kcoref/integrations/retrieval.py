"""What the retrieval frameworks' adapters share."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import kcoref
from kcoref.document import Span
from kcoref.errors import warn
from kcoref.prose import Prose
from kcoref.runtime.result import Result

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
    result = loaded(model).resolve(text, markup=markup)
    found = _pieces(result, pieces, style, None)
    if None in found and result.in_prose:  # some splitters take the tags out
        read, prose = result.in_prose
        plain = _pieces(Result(**vars(read)), pieces, style, prose)
        found = [own or other for own, other in zip(found, plain, strict=True)]
    if None in found:
        warn("the splitter has changed a chunk's words, so that chunk is left as it is")
    return [own or _piece(p, p, (-1, -1), "") for own, p in zip(found, pieces, strict=True)]


def _pieces(
    result: Result, pieces: Sequence[str], style: Any, prose: Prose | None
) -> list[Piece | None]:
    """With `prose`, the result is of that."""
    spans = list(_places(result.text, pieces))
    chunks = iter(result.standalone(style, [span for span in spans if span]))
    mentions = sorted((start, own.name) for own in result.entities for start, _ in own.mentions)

    def made(piece: str, span: Span) -> Piece:
        first, last = (bisect_left(mentions, (edge,)) for edge in span)
        names = "; ".join(dict.fromkeys(name for _, name in mentions[first:last]))
        text = next(chunks).text
        text = piece if text == result.text[slice(*span)] else text
        if prose:
            return _piece(
                prose.with_literals(text), piece, prose.in_source(span), prose.with_literals(names)
            )
        return _piece(text, piece, span, names)

    return [span and made(piece, span) for piece, span in zip(pieces, spans, strict=True)]


def _piece(text: str, original: str, span: Span, names: str) -> Piece:
    return Piece(text, dict(zip(METADATA_KEYS, (original, *span, names), strict=True)))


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
