from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.metrics.coreference import CorefCounts, count_coreference

partitions = st.dictionaries(st.integers(0, 9), st.integers(0, 3)).map(
    lambda labels: [{m for m in labels if labels[m] == label} for label in set(labels.values())]
)


def test_a_case_worked_by_hand():
    counts = count_coreference(["abc", "defg"], ["ab", "cd", "fghi"])
    assert (counts.muc.recall, counts.muc.precision) == pytest.approx((2 / 5, 2 / 5))
    assert (counts.bcub.recall, counts.bcub.precision) == pytest.approx((35 / 84, 4 / 8))
    assert (counts.ceafe.recall, counts.ceafe.precision) == pytest.approx((1.3 / 2, 1.3 / 3))
    assert counts.conll_f1 == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_documents_add_up_by_counts_not_by_scores():
    total = count_coreference(["abcd"], ["abcd"]) + count_coreference(["ab"], [])
    assert total.to_dict()["muc"] == pytest.approx({"recall": 3 / 4, "precision": 1, "f1": 6 / 7})
    assert CorefCounts.from_vector(total.to_vector()) == total


def test_nothing_against_nothing_scores_zero():
    assert count_coreference([], [[]]) == CorefCounts()
    assert CorefCounts().conll_f1 == 0


def test_a_repeated_mention_counts_once_in_its_first_cluster():
    assert count_coreference(["abc"], ["aab", "bc"]) == count_coreference(["abc"], ["ab", "c"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(partitions, partitions)
def test_counts_follow_the_definitions(key, response):
    counts = count_coreference(key, response)
    answered = set().union(*response)
    pieces = [sum(bool(k & r) for r in response) + len(k - answered) for k in key]
    assert counts.muc.recalled == sum(map(len, key)) - sum(pieces)
    shares = [len(k & r) / len(k) for k in key for m in k for r in response if m in r]
    assert counts.bcub.recalled == pytest.approx(sum(shares))
    best = max(
        sum(2 * len(k & r) / (len(k) + len(r)) for k, r in zip(key, order, strict=False))
        for order in permutations(response + [set()] * (4 - len(response)))
    )
    assert counts.ceafe.recalled == pytest.approx(best)
    swapped = count_coreference(response, key)
    for name, metric in vars(counts).items():
        assert metric.precision == pytest.approx(getattr(swapped, name).recall)
