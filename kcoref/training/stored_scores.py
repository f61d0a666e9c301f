"""A teacher's scores on plain text, kept by character span, so that any student can learn them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from kcoref.decode.weighing import Comparison
from kcoref.document import Coverage, Document, Gold, Parse
from kcoref.errors import InputError, ModelError
from kcoref.io.batches import batched
from kcoref.io.files import usable_cores, writing
from kcoref.io.json_lines import json_objects
from kcoref.knowledge.transcripts import with_labelled_turns
from kcoref.models.resolver.scoring import LinkBiases, ResolverScorer
from kcoref.models.shared.scores import Scores, total_scores
from kcoref.runtime.bundle import read_manifest
from kcoref.runtime.model import load_model
from kcoref.runtime.threads import Mappers, in_threads
from kcoref.text.cache import cached_parses
from kcoref.text.parser import Parser

SUFFIX = ".scores.jsonl.gz"
_VERSION = 1
_RANGE = 8.0  # options that score this far below the best, or the best noun, are left out
_TEXTS_A_BATCH = 16


@dataclass(frozen=True)
class TeacherScores:
    """One item a mention in each sequence. Having no antecedent scores 0."""

    keys: Sequence[tuple[int, bool]]  # where the head starts, and whether it is a coordination
    entities: Sequence[int]
    options: Sequence[np.ndarray]  # (options, 2) an antecedent and its score


class ScoreWriter:
    def __init__(self, bundle: Path) -> None:
        self._model, self._parser = load_model(bundle, read_manifest(bundle)), Parser()
        if not isinstance(self._model.scorer, ResolverScorer):
            raise ModelError(f"{bundle}: a teacher must be a resolver")
        self._scorer = replace(self._model.scorer, biases=LinkBiases())
        self._decoder = replace(self._model.decoder, gender_prior=0.0)  # a student has its own

    def write(self, texts: Sequence[str], path: Path) -> None:
        batches = list(batched(texts, _TEXTS_A_BATCH))
        done = in_threads(self._lines, batches, usable_cores())
        with writing(path) as file:
            file.writelines(json.dumps(line) + "\n" for lines in done for line in lines)

    def _lines(self, texts: list[str], mappers: Mappers) -> list[dict[str, Any]]:
        documents = [with_labelled_turns(Document("", text), self._model.lexicon) for text in texts]
        parses = cached_parses(self._parser, documents)
        network = replace(self._model.network, mappers=mappers)
        return list(map(self._line, self._scorer.score(network, parses)))

    def _line(self, scores: Scores) -> dict[str, Any]:
        decoder, parse = self._decoder, scores.parse
        scores = decoder.prepared(scores)
        linker = decoder.linked(scores, record=True)
        compared = linker.weigher.comparisons if linker.weigher else {}
        total, table = total_scores(scores), scores.candidates.table
        is_noun = np.array([mention.kind != "pronoun" for mention in scores.mentions] + [False])
        mentions = []
        for index, mention in enumerate(scores.mentions):
            row = total[index] + _knowledge(compared.get(index), table[index])
            kept = row > max(row.max(), 0.0) - _RANGE
            if mention.kind == "pronoun":
                nouns = np.where(is_noun[table[index]], row, -np.inf)
                kept |= nouns > max(nouns.max(), 0.0) - _RANGE
            options = zip(table[index, kept].tolist(), row[kept].tolist(), strict=True)
            mentions.append(
                {
                    "span": parse.char_span(mention.span),
                    "head": parse.offsets[mention.head][0],
                    "list": mention.kind == "list",
                    "entity": linker.entities.of(index),
                    "scores": [[other, round(score, 2)] for other, score in options],
                }
            )
        return {"version": _VERSION, "text": parse.text, "mentions": mentions}


def _knowledge(compared: Comparison | None, candidates: np.ndarray) -> np.ndarray:
    """Each candidate's F_k."""
    scores = np.zeros(len(candidates))
    if compared:
        nothing, *others = compared.shares.sum(1)
        for members, score in zip(compared.members, others, strict=True):
            scores[np.isin(candidates, members)] = score - nothing
    return scores


def read_scores(path: Path) -> Iterator[tuple[Document, TeacherScores]]:
    """Each document has the teacher's entities as its labels."""
    for number, line in json_objects(path):
        try:
            if line["version"] != _VERSION:
                raise ValueError
            yield _document(line), _scores(line["mentions"])
        except (KeyError, TypeError, ValueError):
            cause = f"not a teacher's scores of version {_VERSION}; delete the file to score again"
            raise InputError(cause, path, number) from None


def _document(line: Mapping[str, Any]) -> Document:
    clusters: dict[int, list[tuple[int, int]]] = {}
    for mention in line["mentions"]:
        clusters.setdefault(mention["entity"], []).append(tuple(mention["span"]))
    linked = tuple(tuple(spans) for spans in clusters.values() if len(spans) > 1)
    return Document("", line["text"], gold=Gold(linked, Coverage.COMPLETE))


def _scores(mentions: Sequence[Mapping[str, Any]]) -> TeacherScores:
    return TeacherScores(
        [(mention["head"], mention["list"]) for mention in mentions],
        [mention["entity"] for mention in mentions],
        [np.array(mention["scores"], dtype=np.float32).reshape(-1, 2) for mention in mentions],
    )


def for_student(teacher: TeacherScores, scores: Scores) -> tuple[np.ndarray, np.ndarray]:
    """(mentions, 1 + candidates) the teacher's scores for the student's options, and (mentions,)
    its entities. An altered text has other mentions: where one is missing, or its likely
    antecedent is, the row is all -inf."""
    parse: Parse = scores.parse
    theirs = {key: index for index, key in enumerate(teacher.keys)}
    keys = ((parse.offsets[m.head][0], m.kind == "list") for m in scores.mentions)
    twins = np.array([*(theirs.get(key, -1) for key in keys), -1])
    table = np.full((len(scores.mentions), 1 + scores.candidates.table.shape[1]), -np.inf, "f")
    by_mention = np.full(len(teacher.keys) + 1, -np.inf, "f")
    for index, twin in enumerate(twins[:-1].tolist()):
        if twin >= 0:
            others, values = teacher.options[twin].T
            by_mention[others.astype(int)] = values
            row = np.append(0.0, by_mention[twins[scores.candidates.table[index]]])
            by_mention[others.astype(int)] = -np.inf
            if row.max() > values.max(initial=0.0) - 1:
                table[index] = row
    return table, np.array([*teacher.entities, -1])[twins[:-1]]
