"""The HDF5 conventions that the lexicon and the preference table share."""

import io
import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import h5py
import kcoref_tables
import numpy as np

from kcoref.errors import InputError, ModelError
from kcoref.io.files import replacing

SHIPPED = Path(kcoref_tables.__file__).parent
FORMAT_VERSION = 1
PACKED = {"compression": "gzip", "shuffle": True}


class _PatientFile(io.FileIO):
    """HDF5 crashes the process after a failed write, so the error waits until it has finished."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        try:
            while rest and not self.error:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.error = error
        return memoryview(data).nbytes

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.error = self.error or error
            return 0


@contextmanager
def writing(path: Path, kind: str, provenance: Mapping[str, Any]) -> Iterator[h5py.File]:
    with replacing(path) as scratch, _PatientFile(scratch, "w+") as stream:
        try:
            with h5py.File(stream, "w") as file:
                file.attrs.update(format=f"kcoref {kind}", version=FORMAT_VERSION)
                yield file
                write_words(file, "provenance", [json.dumps(provenance)])
        finally:
            if stream.error:
                raise InputError(f"cannot be written: {stream.error.strerror}", path) from None


@contextmanager
def reading(path: Path, kind: str) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, "r", locking=False) as file:  # locks fail on network file systems
            if file.attrs.get("format") != f"kcoref {kind}":
                raise ModelError(f"{path}: not a kcoref {kind}")
            if file.attrs["version"] > FORMAT_VERSION:
                raise ModelError(f"{path}: a newer kcoref made this {kind}; upgrade to read it")
            yield file
    except (OSError, KeyError, ValueError) as error:
        cause = "is damaged or not HDF5" if path.exists() else "does not exist"
        raise ModelError(f"{path}: the {kind} {cause}") from error


def write_words(file: h5py.File, name: str, words: Iterable[str]) -> None:
    """As one run of bytes, which loads many times faster than HDF5's own strings."""
    data = "".join(f"{word}\n" for word in words).encode()
    file.create_dataset(name, data=np.frombuffer(data, np.uint8), **PACKED)


def read_words(file: h5py.File, name: str) -> list[str]:
    return file[name][:].tobytes().decode().split("\n")[:-1]


class _Lines:
    """What `write_words` wrote, left as bytes."""

    def __init__(self, data: np.ndarray) -> None:
        self._bytes = data.tobytes()
        self._starts = np.concatenate([[0], np.flatnonzero(data == ord("\n")) + 1]).data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> bytes:
        return self._bytes[self._starts[index] : self._starts[index + 1] - 1]


class SortedWords(Mapping[str, str]):
    """A group's `words`, which are sorted, and their `values`. It opens at once, where a dict of a
    few hundred thousand words would be a tenth of the time to a first result."""

    def __init__(self, group: h5py.Group) -> None:
        self._words, self._values = _Lines(group["words"][:]), _Lines(group["values"][:])
        self._find = lru_cache(maxsize=10_000)(self._search)

    def _search(self, word: str) -> str | None:
        wanted = word.encode(errors="replace")
        at = bisect_left(self._words, wanted)
        return self._values[at].decode() if at < len(self) and self._words[at] == wanted else None

    def __getitem__(self, word: str) -> str:
        if (value := self._find(word)) is None:
            raise KeyError(word)
        return value

    def __iter__(self) -> Iterator[str]:
        return (self._words[index].decode() for index in range(len(self)))

    def __len__(self) -> int:
        return len(self._words)


def read_provenance(file: h5py.File) -> dict[str, Any]:
    return json.loads(read_words(file, "provenance")[0])
