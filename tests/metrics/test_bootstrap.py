import pytest

from kcoref.metrics.bootstrap import bootstrap_interval, paired_interval


def accuracy(total):
    return total[0] / total[1]


def test_the_interval_of_a_fair_coin_is_the_textbook_one():
    margin = 1.96 * (0.25 / 400) ** 0.5
    found = bootstrap_interval([[0, 1], [1, 1]] * 200, accuracy)
    assert found == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.008)


def test_the_seed_fixes_the_interval():
    counts = [[n % 7, 7 + n] for n in range(20)]
    first, again, other = (bootstrap_interval(counts, accuracy, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_pairing_cancels_what_the_systems_share():
    second = [[n, 10] for n in range(9)]
    first = [[n + 1, 10] for n in range(9)]
    assert paired_interval(first, second, accuracy) == pytest.approx((0.1, 0.1, 0.1))


def test_missing_or_unpaired_documents_are_refused():
    with pytest.raises(ValueError, match="one or more"):
        bootstrap_interval([], accuracy)
    with pytest.raises(ValueError, match="same documents"):
        paired_interval([[1, 2]], [[1, 2], [1, 2]], accuracy)
