"""The search for the heuristic's costs (Clark and Manning, 3.1). A wrong link costs 1."""

from collections.abc import Callable
from itertools import product

from kcoref.research.ranker_schedule import Schedule

Costs = tuple[float, float]  # false new, false anaphor

GRID = tuple((new / 10, anaphor / 10) for new, anaphor in product(range(1, 16), repeat=2))


def neighbour_search(trial: Callable[[Costs], float], start: Costs) -> dict[Costs, float]:
    """Each trial's score, in order. The next trial is the untried setting nearest to the best so
    far, until that has no untried neighbour. Of equal scores, the earlier is the better."""
    scores: dict[Costs, float] = {}
    best = min(GRID, key=lambda costs: _steps(costs, start))
    while near := [costs for costs in GRID if costs not in scores and _steps(costs, best) <= 1]:
        following = min(near, key=lambda costs: _steps(costs, best))
        scores[following] = trial(following)
        best = max(scores, key=scores.__getitem__)
    return scores


def search_costs(schedule: Schedule) -> dict[Costs, float]:
    """Starts from the heuristic stage; each other trial is a run under `search`."""
    from kcoref.models.objectives.options import ErrorCosts

    objective = schedule.config("heuristic")["model"]["objective"]
    names = ("false_new", "false_anaphor")
    first, second = (round(objective.get(name, getattr(ErrorCosts, name)), 6) for name in names)

    def trial(costs: Costs) -> float:
        if costs == (first, second):
            return schedule.run("heuristic")
        changed = {"model.objective": objective | dict(zip(names, costs, strict=True))}
        return schedule.run("heuristic", "search/new{}_anaphor{}".format(*costs), changed)

    return neighbour_search(trial, (first, second))


def _steps(first: Costs, second: Costs) -> int:
    """The Manhattan distance, in tenths."""
    return round(10 * (abs(first[0] - second[0]) + abs(first[1] - second[1])))
