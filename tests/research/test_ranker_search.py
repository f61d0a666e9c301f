from pathlib import Path

import pytest

from kcoref.research.ranker_search import neighbour_search, search_costs


def hill(top):
    return lambda costs: -((costs[0] - top[0]) ** 2) - 2 * (costs[1] - top[1]) ** 2


@pytest.mark.parametrize("top", [(0.8, 0.4), (1.2, 0.2), (0.1, 1.5)])
def test_it_climbs_to_the_top_and_tries_nothing_twice(top):
    tried = []
    scores = neighbour_search(lambda costs: tried.append(costs) or hill(top)(costs), (0.8, 0.4))
    assert max(scores, key=scores.get) == top
    assert tried == list(scores) and tried[0] == (0.8, 0.4) and len(tried) < 60


def test_it_stops_when_the_neighbours_of_the_best_are_tried():
    assert list(neighbour_search(lambda costs: 0.5, (0.1, 0.4))) == [
        (0.1, 0.4),
        (0.1, 0.3),
        (0.1, 0.5),
        (0.2, 0.4),
    ]


def test_trials_change_only_the_costs_and_reuse_the_heuristic_stage():
    runs = {}

    class StandIn:
        def config(self, stage):
            return {"model": {"objective": {"type": "heuristic", "margin": 3}}}

        def run(self, stage, name="", overrides=None):
            runs[Path(name or stage).name] = overrides
            return 0.0

    assert len(search_costs(StandIn())) == len(runs) == 5
    assert runs["heuristic"] is None
    objective = {"type": "heuristic", "margin": 3, "false_new": 0.7, "false_anaphor": 0.4}
    assert runs["new0.7_anaphor0.4"] == {"model.objective": objective}
