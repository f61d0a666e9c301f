"""The preference table: how often each argument was seen with each predicate, in each relation."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from kcoref.knowledge import storage
from kcoref.knowledge.builders.counting import Triple
from kcoref.text.languages import ENGLISH

SHIPPED_TABLE = storage.SHIPPED / "preference.h5"
_KIND = "preference table"
_FLUSH_AT = 500_000


def class_of(lemma: str, is_name: bool, classes: Mapping[str, str]) -> str | None:
    """The class as the table spells it, which no word can be."""
    form = ENGLISH.pronouns.get(lemma)
    if is_name or (form and form.gender in ("masculine", "feminine", "person")):
        return "<person>"
    return f"<{classes[lemma]}>" if lemma in classes and not form else None


class PreferenceTable:
    """Sparse rows, one for each relation and predicate. `<any>` is the sum over all classes."""

    def __init__(self, path: Path = SHIPPED_TABLE) -> None:
        with storage.reading(path, _KIND) as file:
            self.provenance = storage.read_provenance(file)
            self._rows = {row: i for i, row in enumerate(storage.read_words(file, "rows"))}
            self._columns = {w: i for i, w in enumerate(storage.read_words(file, "arguments"))}
            self._starts = file["row_starts"][:]
            self._arguments, self._counts = file["argument_ids"][:], file["counts"][:]

    def __len__(self) -> int:
        return len(self._counts)

    def count(self, predicate: str, argument: str, relation: str) -> int:
        row, column = self._rows.get(f"{relation} {predicate}"), self._columns.get(argument)
        if row is None or column is None:
            return 0
        start, end = self._starts[row : row + 2].tolist()
        at = start + int(self._arguments[start:end].searchsorted(np.uint32(column)))
        return int(self._counts[at]) if at < end and self._arguments[at] == column else 0

    def totals(self, relation: str) -> dict[str, int]:
        """Each argument's count over all predicates."""
        sums = f"{relation} <any>"
        own = [row.startswith(f"{relation} ") and row != sums for row in self._rows]
        inside = np.repeat(own, np.diff(self._starts))
        counts = np.bincount(self._arguments[inside], self._counts[inside], len(self._columns))
        return {word: int(n) for word, n in zip(self._columns, counts.tolist(), strict=True) if n}


def write_table(
    counts: Iterable[tuple[Triple, int]],
    path: Path,
    classes: Mapping[str, str],
    provenance: Mapping[str, Any],
    least_count: int = 1,
) -> None:
    """Streams sorted counts to disk. Rarer pairs than `least_count` add only to their class."""
    columns: dict[str, int] = {}
    rows, starts = [], [0]
    waiting: list[tuple[int, int]] = []
    with storage.writing(path, _KIND, provenance) as file:
        datasets = [
            file.create_dataset(
                name, (0,), "u4", maxshape=(None,), chunks=(2**16,), **storage.PACKED
            )
            for name in ("argument_ids", "counts")
        ]

        def flush() -> None:
            for dataset, values in zip(datasets, np.reshape(waiting, (-1, 2)).T, strict=True):
                dataset.resize((starts[-1],))
                dataset[starts[-1] - len(values) :] = values
            waiting.clear()

        for name, row in _rows(counts, classes, least_count):
            rows.append(name)
            waiting += sorted((columns.setdefault(w, len(columns)), n) for w, n in row.items())
            starts.append(starts[-1] + len(row))
            if len(waiting) >= _FLUSH_AT:
                flush()
        flush()
        file.create_dataset("row_starts", data=starts, **storage.PACKED)
        storage.write_words(file, "rows", rows)
        storage.write_words(file, "arguments", columns)


def _rows(
    counts: Iterable[tuple[Triple, int]], classes: Mapping[str, str], least_count: int
) -> Iterable[tuple[str, Mapping[str, int]]]:
    for relation, in_relation in groupby(counts, key=lambda item: item[0][0]):
        totals: Counter[str] = Counter()
        for predicate, items in groupby(in_relation, key=lambda item: item[0][1]):
            words: Counter[str] = Counter()
            by_class: Counter[str] = Counter()
            for (_, _, argument, is_name), count in items:
                words[argument] += count
                if name := class_of(argument, is_name, classes):
                    by_class[name] += count
                    by_class["<any>"] += count
            totals.update(by_class)
            kept = {word: count for word, count in words.items() if count >= least_count}
            yield f"{relation} {predicate}", {**kept, **by_class}
        yield f"{relation} <any>", totals
