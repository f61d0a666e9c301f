"""Training data that is made from plain text, as input lines."""

import random
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, tee
from pathlib import Path
from typing import Any, TypeVar

from kcoref.corpora import document_from_record
from kcoref.corpora.winogrande import filled_sentences
from kcoref.document import Coverage, Document, Gold, Parse, Span
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.io.json_lines import json_objects
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.models.shared.labels import UNLABELLED, align
from kcoref.text.languages import ENGLISH
from kcoref.text.mentions import detect_mentions
from kcoref.text.parser import Parser
from kcoref.training.free_labels import FreeLabeller

Lines = Iterator[dict[str, Any]]
Item = TypeVar("Item")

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


def news_lines(path: Path, words: int, after: int = 0) -> Lines:
    """About that many words of TNE. It lists singletons too, so all links among its noun phrases
    are known. Other mentions are not, nor predicates and appositions, where its scheme differs."""
    documents = _portion(_in_paragraphs(path), lambda document: document.text, words, after)
    for parse, document in _parsed_with(documents):
        mentions = detect_mentions(parse)
        entities = align(parse, mentions, document.gold or Gold(())).entities
        clusters: dict[int, list[Span]] = defaultdict(list)
        ignored: list[Span] = []
        for mention, entity in zip(mentions, entities.tolist(), strict=True):
            is_known = entity != UNLABELLED and parse.deps[mention.head] not in ("attr", "appos")
            (clusters[entity] if is_known else ignored).append(parse.char_span(mention.span))
        labels = {"coverage": Coverage.LINKS, "clusters": [*clusters.values()], "ignore": ignored}
        yield {"text": document.text} | labels


def _in_paragraphs(path: Path) -> Iterator[Document]:
    """TNE has one space between its blocks, so a title would run into the first sentence."""
    for _, record in json_objects(path):
        if record.get("overlaps_gum"):
            continue
        text = record["text"]
        starts = [start for start, _ in record.get("blocks", ())[1:]]
        blocks = (text[a:b] for a, b in pairwise([0, *starts, len(text)]))
        clusters = [
            [[edge + 2 * bisect_right(starts, span[0]) for edge in span] for span in cluster]
            for cluster in record["clusters"]
            if all(bisect_right(starts, a) == bisect_right(starts, b - 1) for a, b in cluster)
        ]
        yield document_from_record({"text": "\n\n".join(blocks), "clusters": clusters})


def sampled_lines(documents: Iterable[Document], words: int, after: int = 0) -> Lines:
    """About that many words of labelled passages: the denser in pronouns, the likelier. Those of
    an earlier sample of `after` words are left out."""
    chance = random.Random(0)
    lines = (line for document in documents for line in _labelled_passages(document))
    drawn = [(chance.expovariate(d), line) for line in lines if (d := _pronoun_density(line))]
    ranked = (line for _, line in sorted(drawn, key=lambda pair: pair[0]))
    return _portion(ranked, lambda line: line["text"], words, after)


def _portion(
    items: Iterable[Item], text_of: Callable[[Item], str], words: int, after: int
) -> Iterator[Item]:
    for item in items:
        if after > 0:
            after -= len(text_of(item).split())
        elif words > 0:
            words -= len(text_of(item).split())
            yield item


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


def _parsed_with(documents: Iterator[Document]) -> Iterator[tuple[Parse, Document]]:
    to_parse, kept = tee(documents)
    return zip(_parsed(to_parse), kept, strict=True)


def _parsed(documents: Iterator[Document]) -> Iterator[Parse]:
    parser = Parser()
    for batch in batched(documents, 16):
        yield from parser.parse_all(batch)
