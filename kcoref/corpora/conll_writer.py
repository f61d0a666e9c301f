"""Writes clusters as CoNLL-2012, for the official scorer and for `read_documents`."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kcoref.corpora.assembly import distinct_clusters
from kcoref.document import Cluster, Document, Span, covering_tokens
from kcoref.errors import InputError

NAME_AND_PART = re.compile(r"(.+):([1-9]\d{0,8})")


def conll_lines(document: Document, clusters: Sequence[Cluster]) -> Iterator[str]:
    """The lines of one document, each with its line end. Spans widen to whole tokens."""
    if not document.tokens and document.text.strip():
        raise InputError(f"document {document.id!r} has no tokens to write as CoNLL")
    name, part = " ".join(document.id.split()), 0
    if match := NAME_AND_PART.fullmatch(name):
        name, part = match[1], int(match[2])
    first_column = name.replace(" ", "_").lstrip("#\ufeff") or "-"
    brackets = _brackets(document, clusters)
    speakers = {
        token: "_".join(turn.speaker.split())
        for turn in document.turns
        for token in range(*covering_tokens(document.tokens, turn.span))
    }
    yield f"#begin document ({name}); part {part:03}\n"
    for first, last in document.sentences or [(0, len(document.tokens))]:
        for token in range(first, last):
            word = " ".join(document.text[slice(*document.tokens[token])].split())
            cells = [first_column, str(part), str(token - first), word, *"-----"]
            cells += [speakers.get(token) or "-", "*", "|".join(brackets[token]) or "-"]
            yield "\t".join(cells) + "\n"
        yield "\n"
    yield "#end document\n"


def in_tokens(clusters: Iterable[Cluster], tokens: Sequence[Span]) -> tuple[Cluster, ...]:
    """Clusters of character spans as clusters of the tokens that they touch."""
    snapped = ((covering_tokens(tokens, span) for span in cluster) for cluster in clusters)
    return distinct_clusters((span for span in spans if span[0] < span[1]) for spans in snapped)


def _brackets(document: Document, clusters: Sequence[Cluster]) -> dict[int, list[str]]:
    brackets: dict[int, list[str]] = defaultdict(list)
    for entity, cluster in enumerate(in_tokens(clusters, document.tokens)):
        for start, end in _without_crossings(cluster, document.id):
            if end - start == 1:
                brackets[start].append(f"({entity})")
            else:
                brackets[start].append(f"({entity}")
                brackets[end - 1].append(f"{entity})")
    return brackets


def _without_crossings(cluster: Cluster, name: str) -> Iterator[Span]:
    """Brackets of one entity pair up innermost first, and on one token the official scorer opens
    before it closes. So its mentions must nest, or share no token."""
    open_ends: list[int] = []
    for start, end in sorted(cluster, key=lambda span: (span[0], -span[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and end > open_ends[-1]:
            warnings.warn(
                f"{name!r}: the mention at tokens {start}-{end} crosses another of its entity, "
                "which CoNLL cannot express; it is left out",
                stacklevel=2,
            )
        else:
            open_ends.append(end)
            yield start, end
