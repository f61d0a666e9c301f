"""One way to run jobs: in this process, in several, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from threading import Thread
from typing import TypeVar

from kcoref.errors import KcorefError
from kcoref.io.startup import keep_torch_out
from kcoref.io.streams import ReadAhead

Job = TypeVar("Job")
Done = TypeVar("Done")

JOBS_A_WORKER = 3  # under way at once: enough to stay busy behind a slow one


def in_order(
    function: Callable[[Job], Done], jobs: Iterable[Job], workers: int | None, scheduler: str | None
) -> Generator[Done, None, None]:
    """Like `map`, with few jobs read ahead. With no workers and no scheduler it runs here."""
    if scheduler is None and not workers:
        yield from map(function, jobs)
        return
    pool = _processes(workers or 1) if scheduler is None else _cluster(scheduler, workers)
    with pool as (executor, size):
        # Inside a partial, Dask does not search the job for tasks of its own.
        futures = (executor.submit(partial(function, job)) for job in jobs)
        with closing(ReadAhead(futures, JOBS_A_WORKER * size)) as ahead:
            for future in ahead:
                yield future.result()


@contextmanager
def _processes(count: int) -> Generator[tuple[Executor, int], None, None]:
    count = min(count, 61) if sys.platform == "win32" else count  # its limit on waiting
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool, count
    except BrokenExecutor:
        raise KcorefError("a worker died, perhaps out of memory; try fewer --workers") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # none has anything to save, and a job may take minutes
        # Else the pool would wait for the rest of an answer that was cut short.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()  # here: a thread that is stopped at exit can leave a semaphore half freed


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_torch_out()
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str, size: int | None) -> Generator[tuple[Executor, int], None, None]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise KcorefError("--scheduler needs Dask: pip install 'kcoref[cluster]'") from None
    for name in ("distributed", "distributed.client", "tornado"):  # they log what we report
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KcorefError(f"no Dask scheduler at {address!r}: {error}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # a long document
        try:
            if not client.nthreads():
                print(f"kcoref: waiting for a worker to join {address}", file=sys.stderr)
                client.wait_for_workers(1)
            yield client.get_executor(pure=False), size or sum(client.nthreads().values()) or 1
        except KilledWorker:
            raise KcorefError("one job killed several workers, perhaps out of memory") from None
        except Exception as error:  # a closed client raises errors of many kinds
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise KcorefError(f"lost the Dask scheduler at {address}") from None
            raise
