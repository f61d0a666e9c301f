"""A long corpus document as several short ones, which give training more steps."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from kcoref.document import Cluster, Document, Span, Turn


def in_parts(document: Document, most_words: int) -> Iterator[Document]:
    """About equal parts, cut between sentences. Links between parts are dropped. A document
    without sentences stays whole."""
    size = len(document.tokens)
    if size <= most_words or not document.sentences:
        yield document
        return
    count = -(-size // most_words)
    for index, group in groupby(document.sentences, lambda span: span[0] * count // size):
        yield _part(document, list(group), f"{document.id}/{index + 1}")


def _part(document: Document, sentences: list[Span], name: str) -> Document:
    first = sentences[0][0]
    tokens = document.tokens[first : sentences[-1][1]]
    start, end = tokens[0][0], tokens[-1][1]

    def inside(spans: Iterable[Span]) -> Cluster:
        return tuple((a - start, b - start) for a, b in spans if start <= a < b <= end)

    clipped = ((max(t.span[0], start), min(t.span[1], end)) for t in document.turns)
    turns = [
        Turn(span, turn.speaker)
        for turn, whole in zip(document.turns, clipped, strict=True)
        for span in inside([whole])
    ]
    gold = document.gold
    if gold:
        pairs = map(inside, gold.non_links)
        splits = [(inside([whole, *members]), len(members)) for whole, members in gold.splits]
        gold = replace(
            gold,
            clusters=tuple(filter(None, map(inside, gold.clusters))),
            non_links=tuple((pair[0], pair[1]) for pair in pairs if len(pair) == 2),
            splits=tuple((spans[0], spans[1:]) for spans, size in splits if len(spans) > size),
        )
    return replace(
        document,
        id=name,
        text=document.text[start:end],
        tokens=inside(tokens),
        sentences=tuple((a - first, b - first) for a, b in sentences),
        turns=tuple(turns),
        gold=gold,
    )
