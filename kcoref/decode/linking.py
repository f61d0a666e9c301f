"""Scores -> links -> entities."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from kcoref.decode import stated_links
from kcoref.decode.couples import Couple, Couples
from kcoref.decode.disjoint_sets import Entities
from kcoref.decode.weighing import Shares, Weigher, shares_of
from kcoref.models.shared.scores import FixedLink, Scores
from kcoref.text.pronouns import pronoun_form

_CONTINUES = 0.02  # of the softmax, which a pronoun of another entity seldom gives
_LATEST_CORRECTIONS = 20  # earlier ones are beyond a pronoun's candidates
_SURE_OF_A_NAMESAKE = 0.95
_TO_ALL = -2


@dataclass(frozen=True)
class Choice:
    """An anaphor's best entity, and how the softmax over its options backs it."""

    candidate: int  # that entity's likeliest mention, or -1
    share: float  # of all that entity's mentions
    chain: float  # the same, each mention discounted by the links between it and a noun
    linked: bool  # it beats having no antecedent
    shares: Shares


_NO_CHOICE = Choice(-1, 0.0, 0.0, False, {})


class Linker:
    """Every anaphor takes its best option, from left to right. With `pool`, a pronoun's options
    are entities: the mentions of one add up their shares. With a `weigher`, so are a noun's."""

    def __init__(
        self,
        scores: Scores,
        entities: Entities,
        *,
        pool: bool,
        weigher: Weigher | None = None,
        couples: Couples | None = None,
        knows_singular_they: bool = False,
    ) -> None:
        self.entities, self.weigher = entities, weigher
        self.choices: dict[int, Choice] = {}  # by pronoun
        self.shares: dict[int, Shares] = {}  # by anaphor, with a weigher
        self.couples: dict[int, Couple] = {}  # by each "they" that sums up several
        self.fixed: dict[int, FixedLink] = {}  # those that hold
        self.followers: set[int] = set()  # pronouns that a correction before them has moved
        self._scores, self._pool, self._couples = scores, pool, couples
        self._knows_singular_they = knows_singular_they
        self._overruled: dict[int, int] = {}  # a corrected pronoun -> the model's own choice

    def link(self, total: np.ndarray) -> None:
        scores, entities = self._scores, self.entities
        for apposition in scores.appositions:
            if entities.may_join(*apposition):
                entities.join(*apposition)
        self.fixed = fixed = _join_fixed(scores, entities)
        barred = _barred(scores)
        corrected = [anaphor for anaphor, known in fixed.items() if known.is_correction]
        for row, anaphor in enumerate(scores.candidates.anaphors.tolist()):
            candidates = scores.candidates.table[row]
            own = entities.adjusted(anaphor, candidates, total[row])
            if scores.fixed:
                is_barred = barred[candidates]
                own = np.where((is_barred == anaphor) | (is_barred == _TO_ALL), -np.inf, own)
            is_pronoun = scores.mentions[anaphor].kind == "pronoun"
            if known := fixed.get(anaphor):
                if is_pronoun:
                    self.choices[anaphor] = _fixed_choice(known)
                    if known.is_correction and own.max() > 0:
                        self._overruled[anaphor] = int(candidates[own.argmax()])
                if self.weigher and known.fact == stated_links.INTRODUCED:
                    # In "I'm Ann", the "I" still continues whatever "I" came before.
                    is_voice = [scores.mentions[m].kind == "pronoun" for m in candidates.tolist()]
                    self._link_noun(anaphor, candidates, np.where(is_voice, own, -np.inf))
            elif (name := entities.required.get(anaphor)) is not None:
                self.choices[anaphor] = Choice(name, 1.0, 1.0, True, {name: 1.0})
            elif is_pronoun:
                self._link_pronoun(anaphor, candidates, own)
            else:
                self._link_noun(anaphor, candidates, own)
            if self.weigher:
                self.weigher.profiles.pass_by(anaphor)
                self._join_namesake(anaphor, self.weigher.profiles.namesake(anaphor), corrected)
        for anaphor, known in fixed.items():  # no surer than its antecedent, which may come later
            other = None if known.antecedent is None else self.choices.get(known.antecedent)
            if other and anaphor in self.choices:
                chain = known.probability * other.chain
                self.choices[anaphor] = replace(self.choices[anaphor], chain=chain)

    def _shares(
        self, anaphor: int, candidates: np.ndarray, own: np.ndarray
    ) -> tuple[Shares, float]:
        if self.weigher:
            self.shares[anaphor], nothing = self.weigher.shares(anaphor, candidates, own)
            return self.shares[anaphor], nothing
        return shares_of(candidates, own)

    def _link_pronoun(self, pronoun: int, candidates: np.ndarray, own: np.ndarray) -> None:
        shares, nothing = self._shares(pronoun, candidates, own)
        choice = _choose(shares, nothing, self.entities, self.choices, self._pool)
        if self._overruled:
            _follow_corrections(shares, self._overruled, self.entities)
            own_mind = self.entities.of(choice.candidate)
            choice = _choose(shares, nothing, self.entities, self.choices, self._pool)
            if self.entities.of(choice.candidate) != own_mind:
                self.followers.add(pronoun)
        if couple := self._couple(pronoun, choice):
            self.couples[pronoun], choice = couple, _NO_CHOICE
        self.choices[pronoun] = choice
        if choice.linked:
            self.entities.join(pronoun, choice.candidate, choice.share)

    def _link_noun(self, noun: int, candidates: np.ndarray, own: np.ndarray) -> None:
        if self.weigher or own.max() > 0:
            shares, nothing = self._shares(noun, candidates, own)
            choice = _choose(shares, nothing, self.entities, {}, bool(self.weigher))
            if choice.linked:
                self.entities.join(noun, choice.candidate, choice.share)

    def _join_namesake(self, name: int, namesake: int | None, corrected: list[int]) -> None:
        """Not where the user has set either apart from what came before."""
        if namesake is None or not self.entities.may_join(name, namesake):
            return
        both = self.entities.of(name), self.entities.of(namesake)
        apart = (m for m in corrected if self._scores.fixed[m].antecedent is None or m == name)
        if not any(self.entities.of(mention) in both for mention in apart):
            self.entities.join(name, namesake, _SURE_OF_A_NAMESAKE)

    def _couple(self, pronoun: int, choice: Choice) -> Couple | None:
        """With the share that no rival takes."""
        scores, entities = self._scores, self.entities
        form = pronoun_form(scores.parse, scores.mentions[pronoun].head)
        if not self._couples or not form or form.gender != "any" or pronoun in scores.fixed:
            return None
        if choice.linked and not self._couples.is_of_several(pronoun):
            # "Someone left their bag with Ann": a possessive in the same clause is singular.
            is_one = self._knows_singular_they or form.role != "personal"
            if is_one or "they" in entities.listed_pronouns(choice.candidate):
                return None
        if (couple := self._couples.before(pronoun)) is None:
            return None
        own = {entities.of(member) for member in couple.members}
        rivals = sum(share for m, share in choice.shares.items() if entities.of(m) not in own)
        is_sound = len(own) == len(couple.members) and rivals < 0.5
        return couple._replace(chance=couple.chance * (1 - rivals)) if is_sound else None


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
        if known.is_correction or entities.may_join(anaphor, other):
            entities.join(anaphor, other, known.probability)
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
        return _NO_CHOICE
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
        return _NO_CHOICE
    by_entity = defaultdict(list)
    for mention in shares:
        by_entity[entities.of(mention)].append(mention)
    combine = sum if pool else max
    members = max(by_entity.values(), key=lambda group: combine(shares[m] for m in group))
    share = sum(shares[mention] for mention in members)
    chain = sum(shares[m] * (earlier[m].chain if m in earlier else 1.0) for m in members)
    linked = bool(combine(shares[mention] for mention in members) > nothing)
    return Choice(max(members, key=shares.__getitem__), share, chain, linked, shares)
