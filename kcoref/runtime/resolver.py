"""Text -> Result, with an exported model."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from kcoref.corpora.jsonl import input_document
from kcoref.decode.source_spans import in_source
from kcoref.document import LONGEST_TEXT, TOO_LONG, Document, Parse, Person
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.io.files import usable_cores
from kcoref.io.name_list import Names, people_from
from kcoref.io.own_fields import markup_named, without_own_fields
from kcoref.knowledge.declared import declared_people
from kcoref.knowledge.transcripts import with_labelled_turns
from kcoref.models.shared.scores import Scores
from kcoref.prose import Prose
from kcoref.result import Resolution
from kcoref.runtime.bundle import bundle_folder, edition_of, read_manifest
from kcoref.runtime.model import load_model
from kcoref.runtime.readings import scored_readings
from kcoref.runtime.result import Result
from kcoref.runtime.review import Review
from kcoref.runtime.threads import Mappers, in_threads
from kcoref.text.extraction import extracted
from kcoref.text.letter_case import parsed_in_usual_case
from kcoref.text.parser import BATCH_CHARACTERS, Parser, parse_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

Text = str | Mapping[str, Any] | Document  # a text, an input line, or a corpus's document


class Resolver:
    """Made by `kcoref.load()`. One resolver may be used from several threads."""

    def __init__(
        self,
        bundle: str | PathLike[str] | None,
        *,
        threshold: float | None,
        preference_table: str | PathLike[str] | None,
        threads: int | None,
        names: Names | None = None,
        parses: bool = True,  # not so in a spaCy pipeline, which has its own parser
        gpu: bool = False,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"the threshold is a probability, from 0 to 1, not {threshold}")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")
        self._names = people_from(names)
        folder = bundle_folder(bundle)
        manifest = read_manifest(folder)
        table = preference_table and Path(preference_table).absolute()
        model = folder.absolute() if bundle and folder == Path(bundle) else bundle
        self._recipe = (
            model,
            edition_of(folder),
            threshold,
            table,
            threads,
            self._names,
            parses,
            gpu,
        )
        self._threads = threads or usable_cores()
        self._parser = Parser(manifest.language, entities=manifest.entities)
        with ThreadPoolExecutor(1) as pool:  # spaCy is the slowest part to load
            pipeline = pool.submit(lambda: parses and self._parser.pipeline)
            self._model = load_model(folder, manifest, preference_table, gpu=gpu)
            pipeline.result()
        self._decoder = self._model.decoder
        if threshold is not None:
            self._decoder = replace(self._decoder, threshold=threshold, rewrite_threshold=0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle names the model, and each process loads it once."""
        return _restored, self._recipe

    def resolve(
        self,
        text: Text,
        *,
        explain: bool = False,
        names: Names | None = None,
        speakers: Sequence[Any] | None = None,
        markup: str | None = None,
        corrections: Sequence[Any] | None = None,
    ) -> Result:
        """`explain` adds each pronoun's candidates, with the numbers that decided among them.
        `names` adds to those given to `load`. The others are as on an input line."""
        given = {"speakers": speakers, "corrections": corrections}
        document = _document(text, "1", markup, **{key: v for key, v in given.items() if v})
        return self.resolve_many([document], explain=explain, names=names)[0]

    def resolve_many(
        self,
        texts: Iterable[Text],
        *,
        explain: bool = False,
        names: Names | None = None,
        markup: str | None = None,
        stop: Event | None = None,
    ) -> list[Result]:
        """The same results as one by one, faster. A text without an id gets its place, from 1.
        Setting `stop` from another thread ends the work with a `CancelledError`."""
        if isinstance(texts, str | Mapping):
            raise InputError("resolve_many takes a list of texts; for one text, call resolve")
        people = people_from(names)
        given = (_document(text, str(place), markup) for place, text in enumerate(texts, 1))
        documents = [replace(document, names=people + document.names) for document in given]

        def resolve(batch: list[tuple[Document, Prose | None]], mappers: Mappers) -> list[Result]:
            mappers = mappers.until(stop) if stop else mappers
            read, parses = self._parsed([document for document, _ in batch], mappers)
            found = zip(self._resolutions(read, parses, explain, mappers), batch, strict=True)
            return [Result(**vars(in_source(r, prose) if prose else r)) for r, (_, prose) in found]

        sizes = [len(document.text) for document in documents]
        if max(sizes, default=0) > LONGEST_TEXT:
            raise InputError(TOO_LONG)
        threads = 1 if sum(sizes) < BATCH_CHARACTERS // 4 else self._threads
        brief = max(sizes, default=0) < 10 * BATCH_CHARACTERS
        batches = list(
            batched(map(extracted, documents), BATCH_CHARACTERS, lambda d: len(d[0].text))
        )
        done = in_threads(resolve, batches, threads, brief=brief)
        return [result for results in done for result in results]

    def resolve_parsed(self, docs: Sequence["Doc"]) -> list[Result]:
        """Over the tokens, tags and parse that a spaCy pipeline has made."""
        if not all(doc.has_annotation("DEP") and doc.has_annotation("POS") for doc in docs if doc):
            raise InputError("kcoref needs tags and a parse: add it after those components")
        parses = [parse_of(doc, entities=self._parser.entities) for doc in docs]
        documents = [Document(str(place), parse.text) for place, parse in enumerate(parses, 1)]
        return [Result(**vars(r)) for r in self._resolutions(documents, parses, False, Mappers())]

    def review(self, document: Document) -> Review:
        """For the review page, which decodes one text many times."""
        read, prose = extracted(document)
        (read,), (parse,) = self._parsed([read], Mappers())

        def score(parses: list[Parse]) -> list[Scores]:
            return in_threads(self._scores, [parses], self._threads)[0]

        people = self._names + read.names
        return Review(parse, prose, people, self._model.lexicon, score, self._decoder)

    def _parsed(
        self, documents: Sequence[Document], mappers: Mappers
    ) -> tuple[list[Document], list[Parse]]:
        """With the speakers and pronouns that each text itself gives."""
        lexicon = self._model.lexicon
        read = [with_labelled_turns(document, lexicon) for document in documents]
        parse_all = partial(self._parser.parse_all, mapper=mappers.parser)
        parses = parsed_in_usual_case(read, parse_all, lexicon.is_only_a_name)
        return [
            replace(own, names=declared_people(parse, self._names + own.names, lexicon) + own.names)
            for own, parse in zip(read, parses, strict=True)
        ], parses

    def _scores(self, parses: Sequence[Parse], mappers: Mappers) -> list[Scores]:
        return self._model.scorer.score(replace(self._model.network, mappers=mappers), parses)

    def _resolutions(
        self,
        documents: Sequence[Document],
        parses: Sequence[Parse],
        explain: bool,
        mappers: Mappers,
    ) -> list[Resolution]:
        people = [self._names + document.names for document in documents]
        score = partial(self._scores, mappers=mappers)
        scored = scored_readings(parses, people, self._model.lexicon, score)
        results = []
        for document, own, (scores, constraints) in zip(documents, people, scored, strict=True):
            outcome = self._decoder.outcome(
                scores, constraints, document.corrections, record=explain
            )
            resolution = outcome.resolution(document.id, explain=explain)
            chunks, last = document.chunks, document.last_message
            results.append(replace(resolution, people=own, chunks=chunks, last_message=last))
        return results


def _document(text: Text, default_id: str, markup: str | None, **fields: Any) -> Document:
    if isinstance(text, Document):
        if fields:
            raise InputError(f"{' and '.join(fields)} go with a text, and not with a Document")
        return replace(text, markup=markup_named(markup)) if markup else text
    record = without_own_fields(text) if isinstance(text, Mapping) else {"text": text}
    return input_document(record | fields, default_id, markup)


@lru_cache(maxsize=2)
def _restored(
    bundle: Any,
    _edition: str,
    threshold: float | None,
    table: Path | None,
    threads: int | None,
    people: tuple[Person, ...],
    parses: bool,
    gpu: bool,
) -> Resolver:
    names = list(map(asdict, people))
    return Resolver(
        bundle,
        threshold=threshold,
        preference_table=table,
        threads=threads,
        names=names,
        parses=parses,
        gpu=gpu,
    )
