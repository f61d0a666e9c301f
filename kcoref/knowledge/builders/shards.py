"""Shards of counts on disk: they make a build resumable and keep its memory bounded."""

import gzip
import hashlib
import heapq
import itertools
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from kcoref.document import Document
from kcoref.errors import KcorefError
from kcoref.io.batches import batched
from kcoref.io.files import cache_folder, replacing
from kcoref.knowledge.builders.counting import Triple, count_edges
from kcoref.text.parser import Parser

SHARD_CHARACTERS = 1_000_000
MOST_OPEN = 200  # files; macOS allows a process 256
COUNTING_VERSION = 2  # raise it when the edges change, so that old shards are not reused


def in_shards(texts: Iterable[str], size: int = SHARD_CHARACTERS) -> Iterator[list[str]]:
    return batched(texts, size, len)


def shard_path(texts: Sequence[str], parser_name: str, folder: Path) -> Path:
    digest = hashlib.sha256(f"{COUNTING_VERSION} {parser_name}".encode())
    for text in texts:
        digest.update(b"\0" + text.encode("utf-8", "replace"))
    return folder / f"{digest.hexdigest()[:32]}.tsv.gz"


def count_texts(texts: Sequence[str]) -> list[tuple[Triple, int]]:
    """A worker's job."""
    parses = Parser().parse_all([Document("", text) for text in texts])
    return sorted(count_edges(parses).items())


def write_shard(counts: Iterable[tuple[Triple, int]], path: Path) -> None:
    with replacing(path) as scratch, gzip.open(scratch, "wt", 3, encoding="utf-8") as rows:
        for (relation, predicate, argument, is_name), count in counts:
            rows.write(f"{relation}\t{predicate}\t{argument}\t{is_name:d}\t{count}\n")


def read_shard(path: Path) -> Iterator[tuple[Triple, int]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as rows:
            for row in rows:
                relation, predicate, argument, is_name, count = row.split("\t")
                yield (relation, predicate, argument, is_name == "1"), int(count)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        path.unlink()
        raise KcorefError(f"{path} was damaged and is removed; run the command again") from None


def merged(paths: Sequence[Path], most_open: int = MOST_OPEN) -> Iterator[tuple[Triple, int]]:
    """The shards' counts, summed, in order. Too many to open at once are merged in rounds."""
    with TemporaryDirectory(prefix="merge-", dir=cache_folder()) as scratch:
        waiting, names = deque(paths), itertools.count()
        while len(waiting) > most_open:
            size = min(most_open, len(waiting) - most_open + 1)
            group = [waiting.popleft() for _ in range(size)]
            waiting.append(Path(scratch, f"{next(names)}.tsv.gz"))
            write_shard(_summed(group), waiting[-1])
            for path in group:
                if path.is_relative_to(scratch):
                    path.unlink()
        yield from _summed(waiting)


def _summed(paths: Iterable[Path]) -> Iterator[tuple[Triple, int]]:
    rows = heapq.merge(*map(read_shard, paths))
    for triple, same in itertools.groupby(rows, key=lambda row: row[0]):
        yield triple, sum(count for _, count in same)
