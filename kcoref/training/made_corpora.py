"""Training data that is made from plain text, as input lines."""

import random
import re
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import pairwise, tee
from pathlib import Path
from typing import Any

from kcoref.corpora.winogrande import filled_sentences
from kcoref.document import Document, Gold, Parse, Span
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.text.languages import ENGLISH
from kcoref.text.parser import Parser
from kcoref.training.free_labels import FreeLabeller
from kcoref.training.passages import is_rich_in_pronouns, passages

Lines = Iterator[dict[str, Any]]

_LONGEST_WHOLE, _SHORTEST_PASSAGE = 5000, 500  # characters


def free_lines(labeller: FreeLabeller, chosen: Iterable[str]) -> Lines:
    for parse in _parsed(Document("", passage) for passage in chosen):
        yield from labeller.records(parse)


def winogrande_lines(path: Path) -> Lines:
    """The sentences in whose blank a pronoun can stand."""
    labeller = FreeLabeller(Kinds(load_lexicon()))
    sentences, ends = tee(filled_sentences(path))
    for parse, (_, end) in zip(_parsed(document for document, _ in sentences), ends, strict=True):
        if record := labeller.record_at(parse, end):
            yield record
    if not labeller.counts:
        raise InputError("holds no question in whose blank a pronoun can stand", path)


def unlabelled_lines(texts: Iterable[str], count: int) -> Lines:
    """For the teacher: the same random sample of the passages that are rich in pronouns."""
    rich = (p for text in texts for p in passages(text) if is_rich_in_pronouns(p))
    chance = random.Random(0)
    for passage in nsmallest(count, rich, key=lambda _: chance.random()):
        yield {"text": passage}


def sampled_lines(documents: Iterable[Document], words: int) -> Lines:
    """About that many words of labelled passages: the denser in pronouns, the likelier."""
    chance = random.Random(0)
    lines = (line for document in documents for line in _labelled_passages(document))
    drawn = [(chance.expovariate(d), line) for line in lines if (d := _pronoun_density(line))]
    for _, line in sorted(drawn, key=lambda pair: pair[0]):
        if words <= 0:
            break
        words -= len(line["text"].split())
        yield line


def _labelled_passages(document: Document) -> Lines:
    """A long document is cut between its lines."""
    text, edges = document.text, [0]
    if len(text) > _LONGEST_WHOLE:
        for line_end in re.finditer(r"\n+", text):
            if line_end.end() - edges[-1] >= _SHORTEST_PASSAGE:
                edges.append(line_end.end())
    for span in pairwise([*edges, len(text)]):
        if document.gold:
            yield _line(document, document.gold.within(span), *span)


def _line(document: Document, gold: Gold, start: int, end: int) -> dict[str, Any]:
    def moved(spans: Iterable[Span]) -> list[Span]:
        return [(first - start, last - start) for first, last in spans]

    turns = [turn for turn in document.turns if start <= turn.span[0] and turn.span[1] <= end]
    return {
        "text": document.text[start:end],
        "coverage": gold.coverage,
        "clusters": list(map(moved, gold.clusters)),
        "nonreferring": moved(gold.nonreferring),
        "ignore": moved(gold.ignored),
        "speakers": [{"span": moved([turn.span])[0], "name": turn.speaker} for turn in turns],
    }


def _pronoun_density(line: dict[str, Any]) -> float:
    linked = (line["text"][a:b].lower() for spans in line["clusters"] for a, b in spans[1:])
    forms = filter(None, map(ENGLISH.pronouns.get, linked))
    return sum(form.person == 3 for form in forms) / max(1, len(line["text"]))


def _parsed(documents: Iterator[Document]) -> Iterator[Parse]:
    parser = Parser()
    for batch in batched(documents, 16):
        yield from parser.parse_all(batch)
