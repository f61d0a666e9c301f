"""Training data that is made from plain text, as input lines."""

import random
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import islice, tee
from pathlib import Path
from typing import Any

from kcoref.corpora.winogrande import filled_sentences
from kcoref.document import Document, Parse
from kcoref.errors import InputError
from kcoref.features.free_labels import FreeLabeller
from kcoref.features.passages import is_rich_in_pronouns, passages
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.syntax.parser import Parser

Lines = Iterator[dict[str, Any]]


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


def _parsed(documents: Iterator[Document]) -> Iterator[Parse]:
    parser = Parser()
    while batch := list(islice(documents, 16)):
        yield from parser.parse_all(batch)
