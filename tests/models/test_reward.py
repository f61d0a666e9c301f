import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.document import Coverage
from kcoref.metrics.coreference import count_coreference
from kcoref.models.objectives.reward import action_rewards, reward_costs
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import Alignment


def aligned(entities, missed):
    entities = np.array(entities, dtype=np.int64)
    sizes = np.bincount(entities[entities >= 0], minlength=len(missed)) + np.array(missed, int)
    return Alignment(Coverage.COMPLETE, entities, np.zeros((len(entities), 2)), sizes, ())


def brute_force(links, alignment):
    clusters = [{mention} for mention in range(len(alignment.entities))]
    for anaphor, antecedent in links.items():
        touched = [cluster for cluster in clusters if cluster & {anaphor, antecedent}]
        clusters = [c for c in clusters if c not in touched] + [set().union(*touched)]
    key = []
    for entity, size in enumerate(alignment.sizes):
        found = np.flatnonzero(alignment.entities == entity).tolist()
        key.append(found + [("missed", entity, n) for n in range(size - len(found))])
    return count_coreference(*([c for c in side if len(c) > 1] for side in (key, clusters))).bcub.f1


@st.composite
def documents(draw):
    missed = draw(st.lists(st.integers(0, 2), max_size=3))
    entities = draw(st.lists(st.integers(-1, len(missed) - 1), min_size=1, max_size=9))
    mentions = range(len(entities))
    anaphors = [mention for mention in mentions if draw(st.integers(0, 5))]
    rows = [draw(st.permutations(mentions))[: draw(st.integers(0, 9))] for _ in anaphors]
    actions = [
        draw(st.sampled_from([*(c for c, other in enumerate(row, 1) if other < anaphor), 0]))
        for anaphor, row in zip(anaphors, rows, strict=True)
    ]
    return anaphors, rows, actions, aligned(entities, missed)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(documents())
def test_every_reward_equals_brute_force(document):
    anaphors, rows, actions, alignment = document
    candidates = Candidates.from_rows(anaphors, rows)
    links = {a: [a, *row][c] for a, row, c in zip(anaphors, rows, actions, strict=True)}
    expected = np.full((len(rows), 1 + candidates.table.shape[1]), -np.inf)
    for index, (anaphor, row) in enumerate(zip(anaphors, rows, strict=True)):
        for column, other in enumerate([anaphor, *row]):
            if column == 0 or other < anaphor:
                expected[index, column] = brute_force(links | {anaphor: other}, alignment)
    rewards = action_rewards(candidates, np.array(actions, dtype=int), alignment)
    np.testing.assert_allclose(rewards, expected, atol=1e-12)


def test_costs_worked_by_hand():
    # Gold {0, 1, 2}, with 1 linked to 0. Leaving 2 out gives P = 1 and R = 4/9, so F1 = 8/13.
    candidates = Candidates.from_rows([1, 2], [[0], [1, 0]])
    costs = reward_costs(action_rewards(candidates, np.array([1, 0]), aligned([0, 0, 0], [0])))
    np.testing.assert_allclose(costs, [[8 / 13, 0, np.inf], [5 / 13, 0, 0]])


def test_a_link_that_points_ahead_is_refused():
    with pytest.raises(ValueError, match="earlier mention"):
        action_rewards(Candidates.from_rows([0], [[1]]), np.array([1]), aligned([0, 0], [0]))
