"""An output file that appears only when it is whole, from a job that can be killed and resumed.

Lines gather in `NAME.partial`, each after a digest of itself, its input and the settings. A later
run keeps them as far as the digests agree, so a torn line or a changed input is done again. What
it cannot use goes to `NAME.earlier.partial`, in case an option was only mistyped.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from kcoref.errors import InputError
from kcoref.io.files import destination, replacing

Item = TypeVar("Item")

_DIGEST = 16  # characters


class Outcome(bytes, Enum):
    GOOD = b" "
    FAILED = b"!"
    UNSETTLED = b"?"  # it failed for lack of memory or the like, so a later run tries again


class Journal:
    def __init__(self, path: Path, settings: str) -> None:
        self.kept = self.kept_failures = self.forgotten = self.resumed = 0
        self._path, self._settings = destination(path), settings
        self._partial = self._path.with_name(f"{self._path.name}.partial")
        self._earlier = self._path.with_name(f"{self._path.name}.earlier.partial")
        self._end: int | None = 0  # of what is kept, until the rest has been cut off
        self._retried: list[int] = []  # the places of the unsettled lines that are still to come
        self._settled: dict[int, bytes] = {}
        self._has_succeeded = False
        self._file = self._partial.open("a+b")
        try:
            _lock(self._file)
        except (BlockingIOError, PermissionError):
            self._file.close()
            raise InputError("another job is writing to this file", path) from None

    def remaining(self, items: Iterable[Item], key_of: Callable[[Item], str]) -> Iterator[Item]:
        """The items that no earlier run has settled. Each must then be added, in this order."""
        items, end, retried = iter(items), 0, []
        rest = list(islice(items, 1)) if self._earlier.exists() else []
        if rest:
            self._restore(key_of(rest[0]))
        items, rest = chain(rest, items), []
        self._file.seek(0)
        for place, entry in enumerate(self._file):
            rest = list(islice(items, 1))
            if not rest or not self._fits(entry, key_of(rest[0])):
                self.forgotten = sum(e.endswith(b"\n") for e in chain([entry], self._file))
                break
            if entry.startswith(Outcome.UNSETTLED, _DIGEST):
                retried += rest
                self._retried.append(place)
            else:
                self.kept += 1
                self.kept_failures += entry.startswith(Outcome.FAILED, _DIGEST)
            rest, end = [], end + len(entry)
        self._end, self._has_succeeded = end, self.kept > self.kept_failures
        self.resumed = self.kept + len(retried)
        return chain(retried, rest, items)

    def add(self, key: str, line: str, outcome: Outcome) -> None:
        self._has_succeeded |= outcome is Outcome.GOOD
        if self._retried:
            self._settled[self._retried.pop(0)] = line.encode() + b"\n"
            return
        self._cut_off_the_rest()
        content = outcome + line.encode() + b"\n"
        self._file.write(self._digest(key, content) + content)
        self._file.flush()

    def finish(self, revised: Callable[[Iterator[bytes]], Iterable[bytes]] = iter) -> None:
        import smart_open

        self._cut_off_the_rest()
        scratch = self._path.with_name(f".finishing.{self._path.name}")  # the next run reuses it
        try:
            with smart_open.open(scratch, "wb") as output:
                self._file.seek(0)
                lines = (self._settled.get(n, e[_DIGEST + 1 :]) for n, e in enumerate(self._file))
                output.writelines(revised(lines))
            with scratch.open("r+b") as written:
                os.fsync(written)
            scratch.replace(self._path)
        finally:
            scratch.unlink(missing_ok=True)
        self._file.truncate(0)
        if self._has_succeeded:
            self._earlier.unlink(missing_ok=True)

    def close(self) -> None:
        is_empty = not self._size()
        self._file.close()
        if is_empty:
            self._partial.unlink(missing_ok=True)

    def _cut_off_the_rest(self) -> None:
        if self._end is None:
            return
        if self.forgotten and self._size() > self._earlier_size():
            self._file.seek(0)
            with replacing(self._earlier) as scratch, scratch.open("wb") as copy:
                shutil.copyfileobj(self._file, copy)
        self._file.seek(self._end)
        self._file.truncate()
        self._end = None

    def _restore(self, first_key: str) -> None:
        self._file.seek(0)
        if self._fits(self._file.readline(), first_key):
            return
        with self._earlier.open("rb") as earlier:
            if self._fits(earlier.readline(), first_key):
                earlier.seek(0)
                self._file.truncate(0)
                shutil.copyfileobj(earlier, self._file)
                self._file.flush()

    def _size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _earlier_size(self) -> int:
        return self._earlier.stat().st_size if self._earlier.exists() else 0

    def _fits(self, entry: bytes, key: str) -> bool:
        return entry[:_DIGEST] == self._digest(key, entry[_DIGEST:])

    def _digest(self, key: str, content: bytes) -> bytes:
        source = ascii((self._settings, key)).encode() + content
        return hashlib.sha256(source).hexdigest()[:_DIGEST].encode()


def _lock(file: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        file.seek(0)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
