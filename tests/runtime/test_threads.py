import pytest

from kcoref.runtime.threads import in_threads


def squares(batch, mappers):
    return list(mappers.parser(abs, mappers.networks(lambda number: -(number**2), batch)))


@pytest.mark.parametrize("threads", [1, 2, 4])
@pytest.mark.parametrize("count", [0, 1, 3, 9])
def test_every_way_of_sharing_keeps_the_order(threads, count):
    batches = [range(size) for size in range(count)]
    assert in_threads(squares, batches, threads) == [[n * n for n in batch] for batch in batches]


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_an_error_in_one_window_reaches_the_caller(threads):
    with pytest.raises(TypeError):
        in_threads(squares, [[1], [2, "x"], *[[3]] * 8], threads)
