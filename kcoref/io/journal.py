"""An output file that appears only when it is whole, from a job that can be killed and resumed.

Lines gather in `NAME.partial`, each after a digest of itself, its input and the settings. A later
run keeps them as far as the digests agree, so a torn line or a changed input is done again.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from kcoref.errors import InputError
from kcoref.io.files import destination

Item = TypeVar("Item")

_DIGEST = 16  # characters
_GOOD, _FAILED = b" ", b"!"


class Journal:
    def __init__(self, path: Path, settings: str) -> None:
        self.kept = self.kept_failures = 0
        self._path, self._settings = destination(path), settings
        self._partial = self._path.with_name(f"{self._path.name}.partial")
        self._file = self._partial.open("a+b")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                self._file.close()
                raise InputError("another job is writing to this file", path) from None

    def remaining(self, items: Iterable[Item], key_of: Callable[[Item], str]) -> Iterator[Item]:
        """Skips the items that an earlier run finished, and forgets whatever else it wrote."""
        items, end, rest = iter(items), 0, []
        self._file.seek(0)
        for entry in self._file:
            rest = list(islice(items, 1))
            if not rest or entry[:_DIGEST] != self._digest(key_of(rest[0]), entry[_DIGEST:]):
                break
            rest, end = [], end + len(entry)
            self.kept += 1
            self.kept_failures += entry.startswith(_FAILED, _DIGEST)
        self._file.seek(end)
        self._file.truncate()
        return chain(rest, items)

    def add(self, key: str, line: str, *, failed: bool) -> None:
        content = (_FAILED if failed else _GOOD) + line.encode() + b"\n"
        self._file.write(self._digest(key, content) + content)
        self._file.flush()

    def finish(self) -> None:
        import smart_open

        scratch = self._path.with_name(f".finishing.{self._path.name}")  # the next run reuses it
        try:
            with smart_open.open(scratch, "wb") as output:
                self._file.seek(0)
                output.writelines(entry[_DIGEST + 1 :] for entry in self._file)
            with scratch.open("r+b") as written:
                os.fsync(written)
            scratch.replace(self._path)
        finally:
            scratch.unlink(missing_ok=True)
        self._file.truncate(0)

    def close(self) -> None:
        is_empty = not os.fstat(self._file.fileno()).st_size
        self._file.close()
        if is_empty:
            self._partial.unlink(missing_ok=True)

    def _digest(self, key: str, content: bytes) -> bytes:
        source = ascii((self._settings, key)).encode() + content
        return hashlib.sha256(source).hexdigest()[:_DIGEST].encode()
