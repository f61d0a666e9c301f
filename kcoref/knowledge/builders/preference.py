"""Builds a preference table: counts shards on any workers, then merges them on disk."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any

from kcoref.io.files import cache_folder, replacing
from kcoref.io.workers import in_order
from kcoref.knowledge.builders.counting import Triple, count_edges
from kcoref.knowledge.builders.shards import count_texts, in_shards, shard_path, write_shard
from kcoref.knowledge.builders.treebank import parse_of_sentence
from kcoref.text.parser import Parser


class Kind(StrEnum):
    TEXT = "text"
    MARKUP = "markup"  # a Wikipedia article; workers strip it, or reading would hold them up
    TREE = "tree"  # a sentence from `treebank.sentences`


@dataclass(frozen=True)
class Shard:
    kind: Kind
    texts: list[str]
    name: str  # of its file
    mark: int  # how far the reading had come


@dataclass(frozen=True)
class Counts:
    name: str
    mark: int
    edges: list[tuple[Triple, int]]
    words: int


@dataclass(frozen=True)
class Counted:
    """Finished shards, ready to merge."""

    paths: list[Path]
    words: int
    parser: str | None  # none if all came parsed


def count_shards(
    texts: Iterable[tuple[Kind, str]],
    workers: int | None = None,
    scheduler: str | None = None,
    *,
    mark: Callable[[], int] = int,
    reached: Callable[[int], object] = int,
) -> Counted:
    """Counts what the cache lacks. `reached` gets a shard's `mark()` when it is done."""
    folder, paths, words, parsers = cache_folder("shards"), [], [], set()

    def unfinished() -> Iterator[Shard]:
        is_resuming = True
        for kind, run in groupby(texts, key=lambda item: item[0]):
            parser = "" if kind is Kind.TREE else Parser().name
            parsers.add(parser)
            method = parser if kind is Kind.TEXT else f"{kind} {parser}"
            for shard in in_shards(text for _, text in run):
                paths.append(path := shard_path(shard, method, folder))
                if not path.exists():
                    is_resuming = False
                    yield Shard(kind, shard, path.name, mark())
                    continue
                noted = _words_path(path)
                words.append(
                    int(noted.read_text()) if noted.exists() else _prepared(kind, shard)[1]
                )
                if is_resuming:
                    reached(mark())

    # Only this process writes, so a cluster needs no shared disk.
    with closing(in_order(_count, unfinished(), workers, scheduler)) as results:
        for counts in results:
            with replacing(_words_path(folder / counts.name)) as scratch:
                scratch.write_text(str(counts.words))
            write_shard(counts.edges, folder / counts.name)
            words.append(counts.words)
            reached(counts.mark)
    return Counted(paths, sum(words), max(parsers, default="") or None)


def _words_path(shard: Path) -> Path:
    return shard.with_suffix(".words")


def _prepared(kind: Kind, texts: Sequence[str]) -> tuple[Sequence[str], int]:
    """The texts without markup, and how many words they have."""
    if kind is Kind.TREE:
        return texts, sum(text.count("\n") + 1 - text.count("\tPUNCT\t") for text in texts)
    if kind is Kind.MARKUP:
        from kcoref.knowledge.builders.wikipedia import prose

        texts = list(map(prose, texts))
    return texts, sum(len(text.split()) for text in texts)


def _count(shard: Shard) -> Counts:
    texts, words = _prepared(shard.kind, shard.texts)
    if shard.kind is Kind.TREE:
        edges = sorted(count_edges(map(parse_of_sentence, texts)).items())
    else:
        edges = count_texts(texts)
    return Counts(shard.name, shard.mark, edges, words)


def described(source: Path) -> dict[str, Any]:
    """A source as a table's provenance records it. Its folder is the builder's own business."""
    with source.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": source.name, "bytes": source.stat().st_size, "sha256": checksum}
