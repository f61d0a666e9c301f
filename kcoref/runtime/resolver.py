"""Text -> Result, with an exported model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from kcoref.corpora import document_from_record
from kcoref.corpora.names import Names, people_from
from kcoref.document import Document, Parse, Person
from kcoref.errors import InputError, ModelError
from kcoref.features.candidates import window_candidates
from kcoref.features.windows import Windower
from kcoref.files import usable_cores
from kcoref.inference.chains import ChainScorer
from kcoref.inference.constraints import Constraints
from kcoref.inference.decoding import Decoder
from kcoref.inference.scores import Scores
from kcoref.inference.two_layer import Problem, TwoLayerScorer
from kcoref.inference.weighing import KnowledgeLayer
from kcoref.knowledge.cast import cast_of
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, load_lexicon
from kcoref.knowledge.source import build_source
from kcoref.knowledge.stand_ins import readings
from kcoref.result import Result
from kcoref.runtime.bundle import MERGED_WEIGHTS, Manifest, bundle_folder, read_manifest
from kcoref.runtime.network import OnnxNetwork, Stage, gpu_provider
from kcoref.runtime.threads import Mappers, in_threads
from kcoref.syntax.mentions import detect_mentions
from kcoref.syntax.parser import BATCH_CHARACTERS, Parser

Text = str | Mapping[str, Any]  # a text, or an input line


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
        folder, provider = bundle_folder(bundle), gpu_provider() if gpu else None
        self._manifest = manifest = read_manifest(folder)
        if manifest.base and not (folder / MERGED_WEIGHTS).exists():
            from kcoref.runtime.preparing import cached

            folder = cached(folder, manifest, gpu=gpu)
        self._threads = threads or usable_cores()
        self._parser = Parser(manifest.language, entities=manifest.entities)
        with ThreadPoolExecutor(1) as pool:  # spaCy is the slowest part to load
            pipeline = pool.submit(lambda: parses and self._parser.pipeline)
            self._network = OnnxNetwork(
                {
                    name: Stage(folder / f"{name}.onnx", provider if name == "encoder" else None)
                    for name in manifest.stages
                }
            )
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._windower = Windower(tokenizer, natural_spacing=manifest.natural_spacing)
            sources = [build_source(spec, folder) for spec in _specs(manifest, preference_table)]
            lexicon = load_lexicon(
                folder / manifest.lexicon if manifest.lexicon else SHIPPED_LEXICON
            )
            pipeline.result()
        self._knowledge = KnowledgeLayer(
            sources, manifest.pruning_threshold, manifest.most_survivors
        )
        self._lexicon = lexicon
        chains = manifest.model == "resolver"
        self._decoder = Decoder(
            sources,
            manifest.calibration,
            manifest.threshold if threshold is None else threshold,
            pool=chains,
            kinds=Kinds(lexicon) if chains else None,
            rewrite_threshold=manifest.rewrite_threshold if threshold is None else 0.0,
            knows_singular_they=manifest.knows_singular_they,
        )

    def resolve(
        self,
        text: Text,
        *,
        explain: bool = False,
        names: Names | None = None,
        speakers: Sequence[Any] | None = None,
    ) -> Result:
        """`explain` adds each pronoun's candidates, with the numbers that decided among them.
        `names` adds to those given to `load`. `speakers` is as on an input line."""
        if speakers is not None:
            text = {**(text if isinstance(text, Mapping) else {"text": text}), "speakers": speakers}
        return self.resolve_many([text], explain=explain, names=names)[0]

    def resolve_many(
        self, texts: Iterable[Text], *, explain: bool = False, names: Names | None = None
    ) -> list[Result]:
        """The same results as one by one, faster. A text without an id gets its place, from 1."""
        if isinstance(texts, str | Mapping):
            raise InputError("resolve_many takes a list of texts; for one text, call resolve")
        records = (text if isinstance(text, Mapping) else {"text": text} for text in texts)
        documents = [document_from_record(record, str(n)) for n, record in enumerate(records, 1)]
        if people := people_from(names):
            documents = [replace(d, names=people + d.names) for d in documents]
        return self._resolve_documents(documents, explain)

    def _resolve_documents(
        self, documents: Sequence[Document], explain: bool = False
    ) -> list[Result]:
        def resolve(batch: list[Document], mappers: Mappers) -> list[Result]:
            ids, parses = [d.id for d in batch], self._parser.parse_all(batch, mappers.parts)
            named = list(zip(ids, parses, strict=True))
            return self._resolve_parsed(named, explain, mappers, [d.names for d in batch])

        sizes = [len(document.text) for document in documents]
        threads = 1 if sum(sizes) < BATCH_CHARACTERS // 4 else self._threads
        brief = max(sizes, default=0) < 10 * BATCH_CHARACTERS
        done = in_threads(resolve, list(_batches(documents)), threads, brief=brief)
        return [result for results in done for result in results]

    def _resolve_parsed(
        self,
        parses: Sequence[tuple[str, Parse]],
        explain: bool = False,
        mappers: Mappers = Mappers(),  # noqa: B008
        names: Sequence[tuple[Person, ...]] | None = None,
    ) -> list[Result]:
        """`names` has each text's own."""
        casts = [
            cast_of(parse, self._names + own, self._lexicon)
            for (_, parse), own in zip(parses, names or [()] * len(parses), strict=True)
        ]
        read = [
            readings(cast, Kinds(self._lexicon)) if cast else {"": parse}
            for (_, parse), cast in zip(parses, casts, strict=True)
        ]
        distinct = list(dict.fromkeys(parse for own in read for parse in own.values()))
        scored = dict(zip(distinct, self._score(distinct, mappers), strict=True))
        results = []
        for (name, _), cast, own in zip(parses, casts, read, strict=True):
            scores = {pronoun: scored[parse] for pronoun, parse in own.items()}
            constraints = Constraints(cast, scores) if cast else None
            results.append(
                self._decoder.decode(scores[""], name, explain=explain, constraints=constraints)
            )
        return results

    def _score(self, parses: Sequence[Parse], mappers: Mappers) -> list[Scores]:
        network, manifest = replace(self._network, mappers=mappers), self._manifest
        if manifest.model != "resolver":
            return [self._score_pronouns(network, parse) for parse in parses]
        return ChainScorer(self._windower, manifest.window, self._knowledge).score(network, parses)

    def _score_pronouns(self, network: OnnxNetwork, parse: Parse) -> Scores:
        manifest, mentions = self._manifest, detect_mentions(parse)
        windows = self._windower.windows(parse, manifest.window)
        words = network.encode(
            [{"pieces": window.pieces} for window in windows],
            lambda index, states: states[windows[index].first_pieces],
        )
        problem = Problem(parse, mentions, window_candidates(parse, mentions))
        scorer = TwoLayerScorer(self._knowledge, manifest.genres, manifest.concatenate)
        return scorer.score(network, [problem], np.concatenate(words or [np.zeros((0, 0))]))[0]


def _specs(manifest: Manifest, table: str | PathLike[str] | None) -> list[dict[str, Any]]:
    if table is None:
        return manifest.knowledge
    if all(spec["type"] != "preference" for spec in manifest.knowledge):
        raise ModelError(
            "this bundle was trained without a preference table, so none can be swapped in"
        )
    swapped = {"table": Path(table).absolute()}
    return [spec | swapped if spec["type"] == "preference" else spec for spec in manifest.knowledge]


def _batches(documents: Sequence[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
