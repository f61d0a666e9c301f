"""Reading a stream in the background, so that waiting for input never holds back an answer."""

import signal
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from queue import Empty, Queue
from threading import Thread
from typing import Generic, TypeVar

Item = TypeVar("Item")


class ReadAhead(Generic[Item]):
    """A thread keeps up to `most` items ready. Errors arrive in their place in the stream."""

    def __init__(self, items: Iterable[Item], most: int) -> None:
        self._ready: Queue[tuple[Item] | BaseException] = Queue(most)
        self._is_closed = False
        Thread(target=self._fill, args=(items,), daemon=True).start()

    def _fill(self, items: Iterable[Item]) -> None:
        if sys.platform != "win32":  # Ctrl-C is for the main thread, not workers started from here
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for item in items:
                self._ready.put((item,))
                if self._is_closed:
                    return
            self._ready.put(StopIteration())
        except BaseException as error:
            self._ready.put(error)

    def take(self, timeout: float | None = None) -> Item:
        """Raises `Empty` after the timeout, and `StopIteration` at the end."""
        found = self._ready.get(timeout=timeout)
        if isinstance(found, BaseException):
            raise found
        return found[0]

    def __iter__(self) -> "ReadAhead[Item]":
        return self

    def __next__(self) -> Item:
        return self.take()

    def close(self) -> None:
        self._is_closed = True
        with suppress(Empty):
            while True:
                self._ready.get_nowait()


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], full: int, patience: float | None = None
) -> Generator[list[Item], None, None]:
    """Batches grow from one item to the size `full`, so the first answer comes early. None waits
    longer than `patience` seconds to be filled."""
    with closing(ReadAhead(items, 8)) as ahead:
        wanted = 0
        for first in ahead:
            batch, size, started = [first], size_of(first), time.monotonic()
            try:
                while size < wanted:
                    left = patience and max(0, started + patience - time.monotonic())
                    batch.append(ahead.take(left))
                    size += size_of(batch[-1])
            except Empty:
                pass
            except StopIteration:
                yield batch
                return
            yield batch
            wanted = min(full, max(wanted, 4 * size))
