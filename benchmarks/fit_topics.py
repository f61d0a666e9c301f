"""Fits kcoref/rewrite/topic_weights.json, by which a question's missing topic is chosen.

.venv/bin/python benchmarks/fit_topics.py \
    data/questions/canard-train.jsonl.gz model_labelled/conversations.jsonl
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from questions import Turn, content, turns
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

import kcoref
from kcoref.rewrite.naming import Name
from kcoref.rewrite.questions import standalone_message
from kcoref.rewrite.topics import WEIGHTS, Features

PRIOR = 1.0  # the precision of each weight's Gaussian prior
STANDS_ALONE = 6.0  # how much such a question counts: changing it is the worse mistake
Choice = tuple[Sequence[Features], list[int], float]  # options, the right ones, and its weight


def choices(result: kcoref.Result, turn: Turn, weight: float) -> list[Choice]:
    """The right topics are those whose names best restore the missing words."""
    asked, wanted, found = content(turn[0][-1]["content"]), turn[1], []

    def record(options: Sequence[Features], name_of: Callable[[int], Name | None]) -> int:
        names = map(name_of, range(1, len(options)))
        added = [content(name.text) - asked if name else set() for name in names]
        gains = [0.01] + [len(own & wanted) - len(own - wanted) / 2 for own in added]
        right = [option for option, gain in enumerate(gains) if gain == max(gains)]
        found.append((options, right, weight if wanted else weight * STANDS_ALONE))
        return right[0]

    standalone_message(result, result.last_message, record)
    return found


def fitted(examples: Sequence[Choice]) -> dict[str, float]:
    """Maximum likelihood of a softmax over each example's options."""
    rows = [features for options, _, _ in examples for features in options]
    columns = {name: place for place, name in enumerate(sorted({n for row in rows for n in row}))}
    cells = [(v, at, columns[name]) for at, row in enumerate(rows) for name, v in row.items()]
    values, *places = zip(*cells, strict=True)
    table = csr_matrix((values, places), shape=(len(rows), len(columns)))
    owner = np.repeat(range(len(examples)), [len(options) for options, _, _ in examples])
    right = np.array([n in own for options, own, _ in examples for n in range(len(options))])
    counts = np.array([weight for _, _, weight in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ weights).clip(-50, 50))
        total, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slopes = counts[owner] * odds * (1 / total[owner] - right / good[owner])
        value = counts @ np.log(total / good) + PRIOR * weights @ weights / 2
        return value, table.T @ slopes + PRIOR * weights

    weights = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B").x
    return dict(zip(columns, weights.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    corpora = [list(turns(path)) for path in parser.parse_args().files]
    resolver, examples = kcoref.load(), []
    for asked in corpora:
        weight = (max(map(len, corpora)) / len(asked)) ** 0.5  # a small corpus counts for more
        results = resolver.resolve_many({"messages": messages} for messages, _ in asked)
        for result, turn in zip(results, asked, strict=True):
            examples += choices(result, turn, weight)
    WEIGHTS.write_text(json.dumps(fitted(examples), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
