"""Reads a teacher's stored scores, beside labelled corpora."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from kcoref.io.batches import batched
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.transcripts import with_labelled_turns
from kcoref.text.cache import cached_parses
from kcoref.text.letter_case import parsed_in_usual_case
from kcoref.training.parts_reader import PartsReader
from kcoref.training.reader import Example
from kcoref.training.stored_scores import SUFFIX, read_scores

_PUNCTUATION = re.compile(r"[.,;:!?\"“”()]")


def _unpunctuated(text: str) -> str:
    return _PUNCTUATION.sub(" ", text)


# Each keeps the offsets. Resolving restores letter case by rule, so those copies matter less.
_ALTERATIONS = (
    _unpunctuated,
    _unpunctuated,
    lambda text: _unpunctuated(text).lower(),
    str.lower,
    str.upper,
)


@DatasetReader.register("kcoref_scored")
class ScoredReader(PartsReader):
    """A share `altered` of the scored texts is read in capitals, in lower case or without
    punctuation, and keeps the teacher's scores for the clean text."""

    def __init__(self, altered: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._altered = altered

    def _read(self, file_path: Any) -> Iterator[Instance]:
        paths = [file_path] if isinstance(file_path, str) else file_path
        yield from super()._read([path for path in paths if not path.endswith(SUFFIX)])
        scored = (
            pair for path in paths if path.endswith(SUFFIX) for pair in read_scores(Path(path))
        )
        lexicon, parse_all = load_lexicon(), partial(cached_parses, self.parser)
        for batch in batched(self.shard_iterable(scored), 64):
            read = (replace(document, text=self._read_as(document.text)) for document, _ in batch)
            documents = [with_labelled_turns(document, lexicon) for document in read]
            parses = parsed_in_usual_case(documents, parse_all, lexicon.is_only_a_name)
            for document, parse, (_, scores) in zip(documents, parses, batch, strict=True):
                yield Instance({"examples": MetadataField(Example(document, parse, True, scores))})

    def _read_as(self, text: str) -> str:
        chance = Random(text)
        altered = chance.choice(_ALTERATIONS)(text) if chance.random() < self._altered else text
        return altered if len(altered) == len(text) else text
