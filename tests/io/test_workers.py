import os
import socket
import time
from contextlib import closing
from itertools import count
from threading import Event

import pytest

from kcoref.errors import InputError, KcorefError
from kcoref.io.streams import batches
from kcoref.io.workers import JOBS_A_WORKER, in_order


def test_batches_grow_from_one_item():
    found = list(batches(range(40), lambda _: 1, 10))
    assert [len(batch) for batch in found] == [1, 4, 10, 10, 10, 5]
    assert sum(found, []) == list(range(40))


def test_a_batch_does_not_wait_for_a_slow_producer():
    answered = Event()

    def producer():
        yield from "ab"
        answered.wait()
        yield "c"

    found = batches(producer(), len, 10, patience=0.01)
    assert [next(found), next(found)] == [["a"], ["b"]]
    answered.set()
    assert list(found) == [["c"]]


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    with closing(in_order(str, numbers, 1, None)) as results:
        assert [next(results) for _ in range(5)] == list("01234")
        time.sleep(0.1)
    assert next(numbers) <= 5 + JOBS_A_WORKER + 2


def test_an_error_in_the_input_comes_after_the_jobs_before_it():
    def jobs():
        yield 1
        raise InputError("bad line")

    results = in_order(str, jobs(), 1, None)
    assert next(results) == "1"
    with pytest.raises(InputError, match="bad line"):
        next(results)


def test_a_dead_worker_is_reported():
    with pytest.raises(KcorefError, match="a worker died"):
        list(in_order(os._exit, [1], 1, None))


def test_a_missing_scheduler_is_reported():
    dask = pytest.importorskip("dask")
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(KcorefError, match="no Dask scheduler"):
            list(in_order(str, [1], None, f"tcp://127.0.0.1:{unused.getsockname()[1]}"))
