"""Scores -> links -> entities."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from kcoref.models.shared.pruning import softmax
from kcoref.models.shared.scores import FixedLink, Scores
from kcoref.text.pronouns import names_nothing

_NEGLIGIBLE = 1e-4
_CONTINUES = 0.02  # of the softmax, which a pronoun of another entity seldom gives
_LATEST_CORRECTIONS = 20  # earlier ones are beyond a pronoun's candidates
_TO_ALL = -2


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
    fixed, barred = _join_fixed(scores, entities), _barred(scores)
    overruled: dict[int, int] = {}  # a corrected pronoun -> what the model would have chosen
    for row, anaphor in enumerate(candidates.anaphors.tolist()):
        own = entities.adjusted(anaphor, candidates.table[row], total[row])
        if scores.fixed:
            is_barred = barred[candidates.table[row]]
            own = np.where((is_barred == anaphor) | (is_barred == _TO_ALL), -np.inf, own)
        if known := fixed.get(anaphor):
            if mentions[anaphor].kind == "pronoun":
                choices[anaphor] = _fixed_choice(known)
                if known.probability == 1 and own.max() > 0:
                    overruled[anaphor] = int(candidates.table[row, own.argmax()])
        elif (name := entities.required.get(anaphor)) is not None:
            choices[anaphor] = Choice(name, 1.0, 1.0, True, {name: 1.0})
        elif mentions[anaphor].kind == "pronoun":
            shares, nothing = _shares(candidates.table[row], own)
            _follow_corrections(shares, overruled, entities)
            choice = choices[anaphor] = _choose(shares, nothing, entities, choices, pool)
            if choice.linked:
                entities.join(anaphor, choice.candidate)
        elif own[best := own.argmax()] > 0:
            entities.join(anaphor, int(candidates.table[row, best]))
    for anaphor, known in fixed.items():  # no surer than its antecedent, which may come later
        if (
            anaphor in choices
            and known.antecedent is not None
            and (other := choices.get(known.antecedent))
        ):
            choices[anaphor] = replace(choices[anaphor], chain=known.probability * other.chain)
    return entities, choices


def _shares(candidates: np.ndarray, scores: np.ndarray) -> tuple[dict[int, float], float]:
    """Of the softmax: each candidate's, and that of having no antecedent."""
    options = softmax(np.append(scores, 0.0))
    columns = np.flatnonzero(options[:-1] > _NEGLIGIBLE)
    shares = zip(candidates[columns].tolist(), options[columns].tolist(), strict=True)
    return dict(shares), options[-1]


def _follow_corrections(
    shares: dict[int, float], overruled: dict[int, int], entities: Entities
) -> None:
    """A pronoun that continues a corrected one was scored under the same mistake. So what it gives
    to the wrong entity's earlier mentions goes to the corrected pronoun."""
    for corrected, wrong in islice(reversed(overruled.items()), _LATEST_CORRECTIONS):
        own, former = entities.of(corrected), entities.of(wrong)
        since = sum(
            share for m, share in shares.items() if m >= corrected and entities.of(m) == own
        )
        if own != former and since > _CONTINUES:
            for mention in [m for m in shares if m < corrected and entities.of(m) == former]:
                shares[corrected] = shares.get(corrected, 0.0) + shares.pop(mention)


def _join_fixed(scores: Scores, entities: Entities) -> dict[int, FixedLink]:
    """Gives those that hold."""
    held = {}
    for anaphor, known in scores.fixed.items():
        other = anaphor if known.antecedent is None else known.antecedent
        if known.probability == 1 or entities.may_join(anaphor, other):
            entities.join(anaphor, other)
            held[anaphor] = known
    return held


def _barred(scores: Scores) -> np.ndarray:
    """(mentions + 1,) who may not link to each: its own antecedent, which would close a loop, or
    anyone, to a pronoun that refers to nothing."""
    barred = np.full(len(scores.mentions) + 1, -1)
    for anaphor, known in scores.fixed.items():
        if known.antecedent is not None:
            barred[anaphor] = known.antecedent
        elif scores.mentions[anaphor].kind == "pronoun":
            barred[anaphor] = _TO_ALL
    return barred


def _fixed_choice(known: FixedLink) -> Choice:
    if known.antecedent is None:
        return Choice(-1, 0.0, 0.0, False, {})
    chance = known.probability
    return Choice(known.antecedent, chance, chance, True, {known.antecedent: chance})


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
