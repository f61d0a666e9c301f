"""Records -> output lines: the job that `kcoref resolve` gives to a worker."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import kcoref
from kcoref.errors import InputError, ModelError, input_warnings
from kcoref.io.journal import Outcome
from kcoref.io.records import Record
from kcoref.io.startup import long_lived_objects
from kcoref.runtime.result import Result

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver

_LOADING = Lock()  # a Dask worker's threads share one resolver


@dataclass(frozen=True)
class Model:
    """What to load. Paths are absolute, since a worker has a folder of its own. A shipped model
    keeps its name, since a worker has an installation of its own."""

    bundle: Path | None
    threshold: float | None
    preference_table: Path | None
    names: Path | None
    edition: str  # changes with the files, so that no worker or resumed job uses stale ones
    gpu: bool = False


@dataclass(frozen=True)
class Request:
    """What to say of each record."""

    rewrite: bool
    outside_sentence: bool
    candidates: bool
    for_terminal: bool
    entities: bool = False
    standalone: str | None = None  # the style


@dataclass(frozen=True)
class Answer:
    id: str | int | float
    key: str  # the record's fingerprint
    line: str
    error: InputError | None = None
    result: Result | None = None  # for a terminal only
    rewritten: str | None = None  # likewise
    chunks: tuple[str, ...] = ()  # likewise
    outcome: Outcome = Outcome.GOOD
    warnings: tuple[str, ...] = ()  # of its batch, for the main process to tell


def fingerprint(record: Record) -> str:
    """The same however the file's path is spelt."""
    if record.path:
        real, name = Path(os.path.realpath(record.path)), record.id
        if isinstance(name, str) and name.partition(str(record.path))[:2] == ("", str(record.path)):
            name = name.replace(str(record.path), str(real), 1)
        record = replace(record, id=name, path=real, request=record.request | {"id": name})
    return hashlib.sha256(ascii(record).encode()).hexdigest()


def as_now_named(records: Iterable[Record], lines: Iterator[bytes]) -> Iterator[bytes]:
    """A resumed job's lines, with the paths as this run spells them."""
    for record, line in zip(records, lines, strict=False):
        fields = json.loads(line)
        place = {"file": str(record.path)} if "pronouns" not in fields else {}
        yield json.dumps(fields | {"id": record.id} | place).encode() + b"\n"
    yield from lines


def loaded(model: Model, threads: int | None) -> "Resolver":
    with _LOADING:
        return _load(model, threads)


@lru_cache(maxsize=2)
def _load(model: Model, threads: int | None) -> "Resolver":
    with long_lived_objects():
        return kcoref.load(
            model.bundle,
            threshold=model.threshold,
            preference_table=model.preference_table,
            names=model.names,
            threads=threads,
            gpu=model.gpu,
        )


def answer_all(
    model: Model, threads: int | None, request: Request, records: Sequence[Record]
) -> list[Answer]:
    readable = [record for record in records if record.error is None]
    warnings: list[str] = []
    with input_warnings(warnings.append):
        answers = iter(_answers(loaded(model, threads), request, readable))
    first, *rest = (next(answers) if r.error is None else _failure(r, r.error) for r in records)
    return [replace(first, warnings=tuple(dict.fromkeys(warnings))), *rest]


def _answers(resolver: "Resolver", request: Request, records: Sequence[Record]) -> list[Answer]:
    """A batch that fails is halved until the record at fault stands alone."""
    try:
        results = resolver.resolve_many([r.request for r in records], explain=request.candidates)
        return [_answer(*pair, request) for pair in zip(records, results, strict=True)]
    except ModelError:
        raise
    except Exception as error:  # even a fault of ours must not cost the other records
        if len(records) == 1 and isinstance(error, InputError):
            return [_failure(records[0], str(error))]
        if len(records) == 1:
            return [_failure(records[0], f"kcoref failed: {error!r}", Outcome.UNSETTLED)]
    half = len(records) // 2
    return _answers(resolver, request, records[:half]) + _answers(resolver, request, records[half:])


def _answer(record: Record, result: Result, request: Request) -> Answer:
    fields: dict[str, Any] = result.to_dict(entities=request.entities) | {"id": record.id}
    if request.rewrite:
        fields |= result.rewrite(outside=_outside(record, request)).to_dict()
    if request.standalone:
        style: Any = request.standalone
        chunks = result.standalone(
            style, _outside(record, replace(request, outside_sentence=False))
        )
        fields["standalone"] = [chunk.to_dict() for chunk in chunks]
    line = json.dumps(fields | {k: v for k, v in record.others.items() if k not in fields})
    answer = Answer(record.id, fingerprint(record), line)
    if request.for_terminal:
        return replace(
            answer,
            result=result,
            rewritten=fields.get("rewritten"),
            chunks=tuple(chunk["text"] for chunk in fields.get("standalone", ())),
        )
    return answer


def _outside(record: Record, request: Request) -> Any:
    chunks = record.others.get("chunks")
    if chunks is None:
        return "sentence" if request.outside_sentence else None
    if not isinstance(chunks, list) or not all(isinstance(chunk, list) for chunk in chunks):
        raise InputError('"chunks" must be a list of [start, end] character offsets')
    return chunks


def _failure(record: Record, cause: str, outcome: Outcome = Outcome.FAILED) -> Answer:
    file = {"file": str(record.path)} if record.path else {}
    line = json.dumps({"id": record.id, **file, "line": record.line, "error": cause})
    return Answer(record.id, fingerprint(record), line, record.failure(cause), outcome=outcome)
