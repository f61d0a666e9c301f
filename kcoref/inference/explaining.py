"""The numbers behind each pronoun's decision."""

from collections.abc import Sequence

import numpy as np

from kcoref.inference.scores import Scores, spread
from kcoref.knowledge import KnowledgeSource
from kcoref.result import Candidate, Evidence


class Explainer:
    def __init__(self, scores: Scores, sources: Sequence[KnowledgeSource]) -> None:
        self._scores, self._sources = scores, sources
        self._context = spread(scores.context, scores.candidates.mask)
        if scores.weighing:
            survivors = scores.weighing.survivors
            self._survivor_numbers = survivors.cumsum().reshape(survivors.shape) - 1

    def candidates(self, pronoun: int) -> tuple[Candidate, ...]:
        """Survivors first, and the best first."""
        candidates = self._scores.candidates
        row = int(candidates.anaphors.searchsorted(pronoun))
        found = [self._candidate(pronoun, row, c) for c in np.flatnonzero(candidates.mask[row])]
        return tuple(sorted(found, key=lambda candidate: (candidate.pruned, -candidate.score)))

    def _candidate(self, pronoun: int, row: int, column: int) -> Candidate:
        scores, weighing = self._scores, self._scores.weighing
        parse, index = scores.parse, scores.candidates.table[row, column]
        pruned = weighing is not None and not weighing.survivors[row, column]
        shares = attention = [0.0] * len(self._sources)
        if weighing and not pruned:
            number = self._survivor_numbers[row, column]
            shares, attention = weighing.shares[number].tolist(), weighing.attention[number].tolist()
        pair = scores.mentions[pronoun], scores.mentions[weighing.carriers[index] if weighing else index]
        knowledge = {
            source.name: Evidence(source.value(parse, *pair), source.fact(parse, *pair), weight, share)
            for source, weight, share in zip(self._sources, attention, shares, strict=True)
        }
        start, end = parse.char_span(scores.mentions[index].span)
        context = float(self._context[row, column])
        return Candidate((start, end), parse.text[start:end], context, sum(shares), pruned, knowledge)
