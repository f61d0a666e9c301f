"""Builds a preference table from text."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tqdm import tqdm

from kcoref.files import cache_folder, numbered_lines
from kcoref.knowledge.shards import count_texts, in_shards, shard_path, write_shard
from kcoref.syntax.parser import Parser


def read_texts(paths: Sequence[Path]) -> Iterator[str]:
    for path in paths:
        if ".jsonl" in path.suffixes:
            yield from (json.loads(line)["text"] for _, line in numbered_lines(path))
        else:
            yield "".join(line for _, line in numbered_lines(path))


def _count(job: tuple[list[str], Path]) -> None:
    write_shard(count_texts(job[0]), job[1])


def count_shards(paths: Sequence[Path], workers: int) -> list[Path]:
    folder, parser = cache_folder("shards"), Parser().name
    jobs = [(texts, shard_path(texts, parser, folder)) for texts in in_shards(read_texts(paths))]
    todo = [job for job in jobs if not job[1].exists()]
    with ProcessPoolExecutor(workers) as pool:
        list(tqdm(pool.map(_count, todo), total=len(todo)))
    return [path for _, path in jobs]
