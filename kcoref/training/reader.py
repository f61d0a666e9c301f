"""Corpus files and input lines -> one instance a document."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from os import PathLike
from typing import Any, TypeVar

from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import Field, MetadataField, TextField

from kcoref.corpora import read_documents
from kcoref.document import Coverage, Document, Parse
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.models.shared.candidates import Candidates, window_candidates
from kcoref.models.shared.labels import Alignment, align, gold_mentions
from kcoref.text.cache import cached_parses
from kcoref.text.mentions import Mention, detect_mentions
from kcoref.text.parser import Parser
from kcoref.training.stored_scores import TeacherScores

_DOCUMENTS_PARSED_TOGETHER = 64
_CHINESE_OR_ARABIC = re.compile("[\u0600-\u06ff\u3400-\u9fff]")

Arrays = TypeVar("Arrays")


@dataclass(frozen=True, eq=False)
class Example:
    """What an instance holds. Models make their arrays from it with `arrays`."""

    document: Document
    parse: Parse
    detected: bool  # else the mentions are the gold ones
    teacher: TeacherScores | None = None
    _arrays: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def arrays(self, build: Callable[..., Arrays], *settings: Hashable) -> Arrays:
        """`build(example, *settings)`, made in the first epoch and kept for the others."""
        if (key := (build, *settings)) not in self._arrays:
            self._arrays[key] = build(self, *settings)
        return self._arrays[key]

    def read_as(self, parse: Parse) -> "Example":
        return Example(self.document, parse, self.detected, self.teacher)

    @cached_property
    def mentions(self) -> list[Mention]:
        gold = self.document.gold
        if self.detected or gold is None:
            return detect_mentions(self.parse)
        return gold_mentions(self.parse, gold)

    @cached_property
    def alignment(self) -> Alignment | None:
        gold = self.document.gold
        return align(self.parse, self.mentions, gold) if gold else None

    def to_json(self) -> str:
        """What `allennlp evaluate` writes beside a prediction."""
        return self.document.id


def in_window(example: Example) -> Candidates:
    """For `Example.arrays`."""
    return window_candidates(example.parse, example.mentions)


@DatasetReader.register("kcoref")
class CorpusReader(DatasetReader):
    """Reads a path, or a list of paths, in any format of `kcoref.corpora`.

    `mentions` is "detected" or "gold"; documents without labels always get detected ones.
    `raw_text` drops a corpus file's tokens and sentences. `entities` runs spaCy's name recogniser.
    `coverage` says, by path, how much a corpus labels, where its files do not show it.
    `every` keeps one document in that many, and `least_pronoun_share` those in which linked
    pronouns are that share of the words. `token_indexers` are for "text_field" word vectors.
    """

    def __init__(
        self,
        mentions: str = "detected",
        language: str = "en",
        raw_text: bool = False,
        entities: bool = True,
        every: int = 1,
        least_pronoun_share: float = 0.0,
        coverage: dict[str, str] = {},  # noqa: B006  AllenNLP cannot read `X | None` here
        token_indexers: dict[str, TokenIndexer] = {},  # noqa: B006
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if mentions not in ("detected", "gold"):
            raise ConfigurationError(f'mentions must be "detected" or "gold", not {mentions!r}')
        if every < 1:
            raise ConfigurationError(f"every must be 1 or more, not {every}")
        if unknown := set(coverage.values()) - set(Coverage):
            raise ConfigurationError(f"coverage must be of {', '.join(Coverage)}, not {unknown}")
        self._every, self._least_pronoun_share = every, least_pronoun_share
        self.parser = Parser(language, entities=entities)
        self._detected, self._raw_text = mentions == "detected", raw_text
        self._coverage = {path: Coverage(name) for path, name in coverage.items()}
        self._token_indexers = token_indexers

    def _read(self, file_path: str | Sequence[str]) -> Iterator[Instance]:
        paths = [file_path] if isinstance(file_path, str | PathLike) else file_path
        read = (d for path in paths for d in self._documents(str(path)))
        rich = filter(self._is_rich, read) if self._least_pronoun_share else read
        kept = islice(rich, 0, None, self._every)
        for batch in batched(self.shard_iterable(kept), _DOCUMENTS_PARSED_TOGETHER):
            yield from self.instances(batch, cached_parses(self.parser, self._to_parse(batch)))

    def text_to_instance(self, document: Document) -> Instance:
        return next(self.instances([document], [self.parser.parse(document)]))

    def apply_token_indexers(self, instance: Instance) -> None:
        if self._token_indexers:
            instance["text"].token_indexers = self._token_indexers

    def _documents(self, path: str) -> Iterator[Document]:
        language = self.parser.language.code
        for document in read_documents(path, self._coverage.get(path), language):
            foreign = len(_CHINESE_OR_ARABIC.findall(document.text))
            if language == "en" and document.tokens and 2 * foreign > len(document.text):
                cause = f"{document.id!r} is not English; for Chinese, give the reader a language"
                raise InputError(cause, path)
            yield document

    def _is_rich(self, document: Document) -> bool:
        clusters = document.gold.clusters if document.gold else ()
        linked = (document.text[a:b].lower() for spans in clusters if spans[1:] for a, b in spans)
        pronouns = sum(word in self.parser.language.pronouns for word in linked)
        return pronouns >= self._least_pronoun_share * len(document.text.split())

    def _to_parse(self, documents: list[Document]) -> list[Document]:
        return [replace(d, tokens=(), sentences=()) if self._raw_text else d for d in documents]

    def instances(self, documents: Iterable[Document], parses: list[Parse]) -> Iterator[Instance]:
        for document, parse in zip(documents, parses, strict=True):
            example = Example(document, parse, self._detected or document.gold is None)
            fields: dict[str, Field] = {"examples": MetadataField(example)}
            if self._token_indexers:
                fields["text"] = TextField([Token(word) for word in parse.words or ["."]])
            yield Instance(fields)
