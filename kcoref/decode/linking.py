"""Scores -> links -> entities."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from kcoref.models.shared.pruning import softmax
from kcoref.models.shared.scores import Scores
from kcoref.text.pronouns import names_nothing

_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class Choice:
    """A pronoun's best entity, and how the softmax over its options backs it."""

    candidate: int  # that entity's likeliest mention, or -1
    share: float  # of all that entity's mentions
    chain: float  # the same, each mention discounted by the links between it and a noun
    linked: bool  # it beats having no antecedent
    shares: dict[int, float]  # by mention


class Entities:
    """Disjoint sets of mentions."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))
        self.required: dict[int, int] = {}  # pronoun -> the antecedent that the user has given it

    def of(self, mention: int) -> int:
        parents = self._parents
        while parents[mention] != mention:
            parents[mention] = mention = parents[parents[mention]]
        return mention

    def join(self, first: int, second: int) -> None:
        low, high = sorted((self.of(first), self.of(second)))
        self._parents[high] = low

    def groups(self) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for mention in range(len(self._parents)):
            groups[self.of(mention)].append(mention)
        return groups

    def may_join(self, first: int, second: int) -> bool:
        return True

    def adjusted(self, anaphor: int, candidates: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """An anaphor's scores, given the links so far. Constraints lower some."""
        return scores

    def uses_they(self, mention: int) -> bool:
        """Whether the user has said so of this mention's entity."""
        return False


def link(
    scores: Scores, total: np.ndarray, *, pool: bool, entities: Entities | None = None
) -> tuple[Entities, dict[int, Choice]]:
    """Every anaphor takes its best option, from left to right. With `pool`, a pronoun's options
    are entities: the mentions of one add up their shares."""
    candidates, mentions = scores.candidates, scores.mentions
    entities = entities or Entities(len(mentions))
    for apposition in scores.appositions:
        if entities.may_join(*apposition):
            entities.join(*apposition)
    choices: dict[int, Choice] = {}
    for row, anaphor in enumerate(candidates.anaphors.tolist()):
        own = entities.adjusted(anaphor, candidates.table[row], total[row])
        if (name := entities.required.get(anaphor)) is not None:
            choices[anaphor] = Choice(name, 1.0, 1.0, True, {name: 1.0})
        elif mentions[anaphor].kind == "pronoun":
            options = softmax(np.append(own, 0.0))
            columns = np.flatnonzero(options[:-1] > _NEGLIGIBLE)
            shares = dict(
                zip(candidates.table[row, columns].tolist(), options[columns].tolist(), strict=True)
            )
            choice = choices[anaphor] = _choose(shares, options[-1], entities, choices, pool)
            if choice.linked:
                entities.join(anaphor, choice.candidate)
        elif own[best := own.argmax()] > 0:
            entities.join(anaphor, int(candidates.table[row, best]))
    return entities, choices


def _choose(
    shares: dict[int, float],
    nothing: float,
    entities: Entities,
    earlier: dict[int, Choice],
    pool: bool,
) -> Choice:
    if not shares:
        return Choice(-1, 0.0, 0.0, False, shares)
    by_entity = defaultdict(list)
    for mention in shares:
        by_entity[entities.of(mention)].append(mention)
    combine = sum if pool else max
    members = max(by_entity.values(), key=lambda group: combine(shares[m] for m in group))
    share = sum(shares[mention] for mention in members)
    chain = sum(shares[m] * (earlier[m].chain if m in earlier else 1.0) for m in members)
    linked = bool(combine(shares[mention] for mention in members) > nothing)
    return Choice(max(members, key=shares.__getitem__), share, chain, linked, shares)


class Names:
    """Finds the mention that names an entity for a pronoun."""

    def __init__(self, scores: Scores, entities: Entities) -> None:
        self._mentions, self._entities = scores.mentions, entities
        self._nouns = defaultdict(list)
        self._apposed_name = {
            description: name
            for name, description in scores.appositions
            if entities.of(name) == entities.of(description)
        }
        for index, mention in sorted(enumerate(scores.mentions), key=lambda item: item[1].end):
            if mention.kind != "pronoun" and not names_nothing(scores.parse, mention.span):
                self._nouns[entities.of(index)].append(index)

    def nearest(self, member: int, pronoun: int) -> int | None:
        """The nearest earlier mention of `member`'s entity that is no pronoun, else the next.
        Of an apposition, it is the name."""
        nouns = self._nouns.get(self._entities.of(member))
        if not nouns:
            return None
        start = self._mentions[pronoun].start
        earlier = bisect_right(nouns, start, key=lambda noun: self._mentions[noun].end)
        noun = nouns[max(0, earlier - 1)]
        return self._apposed_name.get(noun, noun)
