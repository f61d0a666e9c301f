"""Labels that are kept apart from their texts, and find them again by a digest."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kcoref.corpora.jsonl import document_from_record
from kcoref.document import Coverage
from kcoref.errors import InputError
from kcoref.io.json_lines import json_objects


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Standoff:
    """A line has its `source`'s digest, a passage's `span` in it, and that passage's `clusters`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._by_source: dict[str, list[tuple[int, int, int, Any]]] = defaultdict(list)
        for number, record in json_objects(path):
            match record:
                case {"source": str(source), "span": [int(start), int(end)], "clusters": [*_]}:
                    labels = {key: record[key] for key in ("clusters", "ignore") if key in record}
                    self._by_source[source].append((number, start, end, labels))
                case _:
                    raise InputError('expected "source", "span" and "clusters"', path, number)

    def __len__(self) -> int:
        return sum(map(len, self._by_source.values()))

    @property
    def sources(self) -> frozenset[str]:
        return frozenset(self._by_source)

    def passages(self, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
        """An input line for each passage whose source is among `texts`."""
        waiting = dict(self._by_source)
        for text in texts:
            for number, start, end, labels in waiting.pop(digest(text), ()):
                line = {"text": text[start:end]} | labels | {"coverage": Coverage.LINKS}
                try:
                    if not 0 <= start < end <= len(text):
                        raise InputError(f"[{start}, {end}] is not a span of its source")
                    document_from_record(line)
                except InputError as error:
                    raise InputError(error.cause, self._path, number) from None
                yield line
