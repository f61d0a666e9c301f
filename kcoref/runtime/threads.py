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

MOST_IN_TURNS = 3  # threads; any more would only wait for a turn


@dataclass(frozen=True)
class Mappers:
    """Stand-ins for `map`: over the networks' runs, and over the parser's batches."""

    networks: Mapper = map
    parser: Mapper = map

    def until(self, stop: Event) -> "Mappers":
        """These, but each item raises `CancelledError` once `stop` is set."""

        def checked(function: Callable[[Any], Any], item: Any) -> Any:
            if stop.is_set():
                raise CancelledError
            return function(item)

        def stopping(mapper: Mapper) -> Mapper:
            return lambda function, items: mapper(partial(checked, function), items)

        return Mappers(stopping(self.networks), stopping(self.parser))


def in_threads(
    work: Callable[[Batch, Mappers], Done],
    batches: Sequence[Batch],
    threads: int,
    *,
    brief: bool = True,
) -> list[Done]:
    """The networks free Python's lock for long. The rest, and most of all the parser, frees it so
    often that two threads take as long as one. So on few cores, batches take turns at the rest,
    if each is `brief`: Ctrl-C has to wait for those under way."""
    if threads == 1:
        return [work(batch, Mappers()) for batch in batches]
    pool, turn, ended = ThreadPoolExecutor(threads), Lock(), Event()

    def out_of_turn(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        turn.release()
        try:
            return iter(list(map(function, items)))
        finally:
            turn.acquire()

    def in_turn(batch: Batch) -> Done:
        with turn:
            return work(batch, Mappers(networks=out_of_turn).until(ended))

    takes_turns = brief and len(batches) >= threads and threads <= MOST_IN_TURNS
    try:
        if takes_turns:
            return list(pool.map(in_turn, batches))
        if brief and len(batches) >= 2 * threads:
            return list(pool.map(lambda batch: work(batch, Mappers()), batches))
        return [work(batch, Mappers(pool.map, pool.map)) for batch in batches]
    finally:
        ended.set()
        pool.shutdown(wait=takes_turns, cancel_futures=True)
