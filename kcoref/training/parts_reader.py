"""Long training documents in parts, as OntoNotes has them: each is one step of training."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from allennlp.data import DatasetReader, Instance

from kcoref.document import Document, Parse
from kcoref.training.reader import CorpusReader


@DatasetReader.register("kcoref_parts")
class PartsReader(CorpusReader):
    """Cuts each document of a corpus, between sentences, into parts of about `words` words. Links
    between parts are lost, so name a plain `validation_dataset_reader` beside it."""

    def __init__(self, words: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._words = words

    def _read(self, file_path: Any) -> Iterator[Instance]:
        for instance in super()._read(file_path):
            whole = instance["examples"].metadata
            documents, parses = zip(*parts(whole.document, whole.parse, self._words), strict=True)
            yield from self.instances(documents, list(parses))


def parts(document: Document, parse: Parse, words: int) -> Iterator[tuple[Document, Parse]]:
    """Each part keeps the whole text, so that character offsets hold."""
    edges = [0]
    for _, end in parse.sentences:
        if end - edges[-1] >= words and len(parse) - end >= words / 2:
            edges.append(end)
    if len(edges) == 1:
        yield document, parse
        return
    for tokens in pairwise([*edges, len(parse)]):
        gold = document.gold and document.gold.within(parse.char_span(tokens))
        yield replace(document, gold=gold), _parse_within(parse, *tokens)


def _parse_within(parse: Parse, first: int, last: int) -> Parse:
    columns = ("offsets", "words", "lemmas", "pos", "tags", "deps")
    return replace(
        parse,
        **{name: getattr(parse, name)[first:last] for name in columns},
        heads=[head - first for head in parse.heads[first:last]],
        sentences=[(a - first, b - first) for a, b in parse.sentences if first <= a < last],
        entities=[
            (a - first, b - first, n) for a, b, n in parse.entities if first <= a < b <= last
        ],
    )
