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
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from kcoref.errors import InputError
from kcoref.io.files import destination, replacing

Item = TypeVar("Item")

_DIGEST = 16  # characters


def progress_files(output: Path) -> tuple[Path, ...]:
    return tuple(output.parent / f"{output.name}.{end}" for end in ("partial", "earlier.partial"))


class Outcome(bytes, Enum):
    GOOD = b" "
    FAILED = b"!"
    UNSETTLED = b"?"  # it failed for lack of memory or the like, so a later run tries again


class _Progress:
    """How far a journal's entries fit the input."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.count = self.failures = self.end = 0
        self.unsettled: dict[int, Any] = {}  # items, by place

    def takes(self, item: Any, fits: Callable[[bytes], bool]) -> bool:
        if not fits(entry := self._file.readline()):
            return False
        if entry.startswith(Outcome.UNSETTLED, _DIGEST):
            self.unsettled[self.count] = item
        self.failures += entry.startswith(Outcome.FAILED, _DIGEST)
        self.count, self.end = self.count + 1, self.end + len(entry)
        return True


class Journal:
    def __init__(self, path: Path, settings: str) -> None:
        self.kept = self.kept_failures = self.forgotten = self.resumed = 0
        self._path, self._settings = destination(path), settings
        self._partial, self._earlier = progress_files(self._path)
        self._end: int | None = 0  # of what is kept, until the rest has been cut off
        self._retried: list[int] = []  # the places of the unsettled lines that are still to come
        self._settled: dict[int, bytes] = {}
        self._has_succeeded = self._lacks_input = False
        self._file = self._partial.open("a+b")
        try:
            _lock(self._file)
        except (BlockingIOError, PermissionError):
            self._file.close()
            raise InputError("another job is writing to this file", path) from None

    def remaining(self, items: Iterable[Item], key_of: Callable[[Item], str]) -> Iterator[Item]:
        """The items that no earlier run has settled. Each must then be added, in this order."""
        items, rest = iter(items), []
        if not self._size() and not self._earlier.exists():
            return items
        with self._earlier.open("rb") if self._earlier.exists() else BytesIO() as earlier:
            self._file.seek(0)
            own = _Progress(self._file)
            fitting = [own, _Progress(earlier)]
            for item in items:
                fits = partial(self._fits, key=key_of(item))
                if not (still := [progress for progress in fitting if progress.takes(item, fits)]):
                    rest = [item]
                    break
                fitting = still
        if (best := fitting[0]) is not own:
            self._swap()
        self._file.seek(best.end)
        self.forgotten = sum(entry.endswith(b"\n") for entry in self._file)
        self._end, self._retried, self.resumed = best.end, list(best.unsettled), best.count
        self.kept, self.kept_failures = best.count - len(best.unsettled), best.failures
        self._has_succeeded = self.kept > self.kept_failures
        self._lacks_input = bool(self.forgotten) and not rest
        return chain(best.unsettled.values(), rest, items)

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
        if self._has_succeeded and not self._lacks_input:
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

    def _swap(self) -> None:
        with replacing(self._earlier) as scratch, scratch.open("wb") as copy:
            self._file.seek(0)
            shutil.copyfileobj(self._file, copy)
            self._file.truncate(0)
            with self._earlier.open("rb") as earlier:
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
