"""Keeping several cores busy from one Python process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Event, Lock
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Done = TypeVar("Done")
Mapper = Callable[..., Iterator[Any]]

BATCHES_UNDER_WAY = 3
MOST_IN_TURNS = 3  # threads; one can keep no more supplied with the encoder's work


@dataclass(frozen=True)
class Mappers:
    """Stand-ins for `map`: over the encoder's windows, and over all other parts of the work."""

    windows: Mapper = map
    parts: Mapper = map

    def until(self, stop: Event) -> "Mappers":
        """These, but each item raises `CancelledError` once `stop` is set."""

        def checked(function: Callable[[Any], Any], item: Any) -> Any:
            if stop.is_set():
                raise CancelledError
            return function(item)

        def stopping(mapper: Mapper) -> Mapper:
            return lambda function, items: mapper(partial(checked, function), items)

        return Mappers(stopping(self.windows), stopping(self.parts))


def in_threads(
    work: Callable[[Batch, Mappers], Done],
    batches: Sequence[Batch],
    threads: int,
    *,
    brief: bool = True,
) -> list[Done]:
    """The encoder is half of the work, and frees Python's lock for long. The rest frees it often
    and briefly, and costs a fifth more in two threads. So on few cores, batches take turns,
    if each is `brief`: Ctrl-C has to wait for the one whose turn it is."""
    if threads == 1:
        return [work(batch, Mappers()) for batch in batches]
    pool, turn = ThreadPoolExecutor(threads), Lock()
    leaders, ended = ThreadPoolExecutor(BATCHES_UNDER_WAY), Event()

    def out_of_turn(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        results = pool.map(function, items)
        turn.release()
        try:
            return iter(list(results))
        finally:
            turn.acquire()

    def in_turn(batch: Batch) -> Done:
        with turn:
            if ended.is_set():
                raise CancelledError
            return work(batch, Mappers(windows=out_of_turn))

    try:
        if brief and len(batches) > 1 and threads <= MOST_IN_TURNS:
            return list(leaders.map(in_turn, batches))
        if brief and len(batches) >= 2 * threads:
            return list(pool.map(lambda batch: work(batch, Mappers()), batches))
        return [work(batch, Mappers(pool.map, pool.map)) for batch in batches]
    finally:
        ended.set()
        pool.shutdown(wait=False, cancel_futures=True)
        leaders.shutdown(cancel_futures=True)
