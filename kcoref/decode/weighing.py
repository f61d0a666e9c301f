"""One anaphor at a time: prune the entities so far by F_c, and let F_k compare the rest."""

from collections.abc import Callable, Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

import numpy as np

from kcoref.decode.disjoint_sets import Entities
from kcoref.decode.profiles import Profiles
from kcoref.document import Parse
from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.entity_sources import EntitySource, Option, Question
from kcoref.knowledge.entity_sources.agreement import EntityKind
from kcoref.knowledge.facts import Scene
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN
from kcoref.knowledge.profile import commonest
from kcoref.models.shared.entity_layer import ANAPHOR_CLASSES, CLASS_COUNT, EntityLayer
from kcoref.models.shared.scores import Scores

Shares = dict[int, float]  # of a softmax, by mention

NEGLIGIBLE = 1e-4
_NOUNS_FAVOURITE = 0.3  # an entity with this share among nouns alone is never pruned


class Comparison(NamedTuple):
    """What F_k saw and said. Option 0 is having no antecedent, and the others are entities."""

    members: list[list[int]]  # each entity's mentions that F_c has given a share, likeliest first
    nouns: list[int]  # each entity's latest noun, or -1
    context: list[float]  # (options,) shares of the softmax over F_c
    values: np.ndarray  # (options, sources), coded for the network
    shares: np.ndarray  # (options, sources), which sum to F_k
    attention: np.ndarray  # (options, sources)

    def value(self, option: int, column: int, source: KnowledgeSource) -> str:
        return source.values[self.values[option, column] // CLASS_COUNT - 1]


def shares_of(candidates: np.ndarray, scores: np.ndarray) -> tuple[Shares, float]:
    """Of the softmax: each candidate's, and that of having no antecedent."""
    top = max(0.0, float(scores.max()))
    weights, nothing = np.exp(scores.astype(np.float64) - top), np.exp(-top)
    total = weights.sum() + nothing
    kept = weights > NEGLIGIBLE * total
    shares = zip(candidates[kept].tolist(), (weights[kept] / total).tolist(), strict=True)
    return dict(shares), float(nothing / total)


class Weigher:
    """`reading` gives the parse that the model read for an anaphor. `gender_prior` is taken off
    the F_k of an entity that is named for the other gender: in training that seldom decides a link,
    so F_k learns too little of it."""

    def __init__(
        self,
        scores: Scores,
        layer: EntityLayer,
        entities: Entities,
        kinds: Kinds,
        reading: Callable[[int], Parse],
        *,
        record: bool,
        gender_prior: float = 0.0,
    ) -> None:
        self._layer, self._entities, self._reading = layer, entities, reading
        self._scene = Scene(scores.parse, scores.mentions, kinds)
        self.profiles = Profiles(self._scene, entities)
        self.comparisons: dict[int, Comparison] = {}  # by anaphor, with `record`
        self.clashes: dict[int, dict[int, str]] = {}  # anaphor -> candidate -> the fact about it
        self._record = record
        self._is_pronoun = np.array([m.kind == "pronoun" for m in scores.mentions] + [False])
        self._least_score = log(max(layer.threshold, NEGLIGIBLE))
        kind_columns = [at for at, own in enumerate(layer.sources) if isinstance(own, EntityKind)]
        self._kind_column = next(iter(kind_columns), 0)
        self._gender_prior = gender_prior if kind_columns else 0.0

    def shares(
        self, anaphor: int, candidates: np.ndarray, scores: np.ndarray
    ) -> tuple[Shares, float]:
        """As `shares_of`, by F_c + F_k."""
        if scores.max() < self._least_score:
            return {}, 1.0
        shares, nothing = shares_of(candidates, scores)
        fits: Shares = {}
        if self._is_pronoun[anaphor]:
            by_nouns = np.where(self._is_pronoun[candidates], -np.inf, scores)
            for noun, share in shares_of(candidates, by_nouns)[0].items():
                entity = self._entities.of(noun)
                fits[entity] = fits.get(entity, 0.0) + share
                if share > _NOUNS_FAVOURITE:
                    shares.setdefault(noun, NEGLIGIBLE)
        doubted = self._of_other_gender(anaphor, shares)
        lost = sum(shares[mention] for mention in doubted) * (1 - exp(-self._gender_prior))
        survivors = self._survivors(shares, fits, self._layer.threshold * (1 - lost))
        members = self._without_clashes(anaphor, survivors)
        if not members:
            return {}, 1.0
        context = [nothing, *(sum(shares[mention] for mention in own) for own in members)]
        # With one survivor, F_k is 0. Having no antecedent is pruned like any other option.
        has_rival = len(members) > 1 or nothing >= self._layer.threshold
        if self._record or has_rival:
            comparison = self._compared(anaphor, members, context, fits, has_rival)
        if doubted and has_rival:
            options = [at for at, own in enumerate(members, 1) if own[0] in doubted]
            comparison.shares[options, self._kind_column] -= self._gender_prior
        if self._record:
            self.comparisons[anaphor] = comparison
        knowledge = comparison.shares.sum(1).tolist() if has_rival else [0.0, 0.0]
        top = max(knowledge)
        first, *others = factors = [exp(score - top) for score in knowledge]
        total = sum(map(mul, factors, context)) / sum(context)  # the pruned keep their share
        pairs = zip(members, others, strict=True)
        weighed = {m: shares[m] * factor / total for own, factor in pairs for m in own}
        return weighed, nothing * first / total

    def _of_other_gender(self, anaphor: int, shares: Shares) -> set[int]:
        """Such entities' mentions, unless the text or the user has given them this pronoun, or
        nobody else could be meant: the lexicon knows only a name's usual gender."""
        pronoun = self._scene[anaphor].pronoun
        if not self._gender_prior or pronoun not in ("he", "she"):
            return set()
        doubted, has_other_person = set(), False
        for mention in shares:
            profile = self.profiles.of(mention)
            is_given = pronoun in profile.pronouns or self._entities.listed_pronouns(mention)
            if profile.named_gender not in ("", pronoun) and not is_given:
                doubted.add(mention)
            elif profile.noun >= 0 and commonest(profile.kinds) in (*HUMAN, None):
                has_other_person = True
        return doubted if has_other_person else set()

    def _survivors(self, shares: Shares, fits: Shares, least: float) -> list[list[int]]:
        """Softmax pruning (Zhang et al., eq. 12), of entities."""
        members: dict[int, list[int]] = {}
        totals: Shares = {}
        for mention in sorted(shares, key=shares.__getitem__, reverse=True):
            entity = self._entities.of(mention)
            members.setdefault(entity, []).append(mention)
            totals[entity] = totals.get(entity, 0.0) + shares[mention]
        kept = [
            entity
            for entity in sorted(totals, key=totals.__getitem__, reverse=True)
            if totals[entity] > least or fits.get(entity, 0) > _NOUNS_FAVOURITE
        ]
        return [members[entity] for entity in kept[: self._layer.most_survivors]]

    def _without_clashes(self, anaphor: int, members: list[list[int]]) -> list[list[int]]:
        """Their share goes to no other option, which thus gets no surer."""
        kept = []
        for own in members:
            if fact := self.profiles.clash(anaphor, self._entities.of(own[0])):
                self.clashes.setdefault(anaphor, {}).update(dict.fromkeys(own, fact))
            else:
                kept.append(own)
        return kept

    def _compared(
        self,
        anaphor: int,
        members: list[list[int]],
        context: list[float],
        fits: Shares,
        has_rival: bool,
    ) -> Comparison:
        facts, entities = self._scene[anaphor], self._entities
        best = [own[0] for own in members]
        options = [
            Option(self.profiles.of(m), entities.listed_pronouns(m), fits.get(entities.of(m), 0.0))
            for m in best
        ]
        nouns = [option.profile.noun for option in options]
        question = Question(self._scene, anaphor, facts, self.profiles.of)
        columns = [[0, *self._asked(s, question, options, best)] for s in self._layer.sources]
        own_class = ANAPHOR_CLASSES[facts.pronoun or ("name" if facts.name else "description")]
        values = np.array(columns, dtype=np.int64).T * CLASS_COUNT + own_class
        if not has_rival:
            return Comparison(members, nouns, context, values, *np.zeros((2, *values.shape)))
        said = self._layer.compare(np.array([[anaphor, *best]]), values[None])
        shares, attention = (self._layer.network.numpy(array)[0] for array in said)
        return Comparison(members, nouns, context, values, shares, attention)

    def _asked(
        self,
        source: KnowledgeSource,
        question: Question,
        options: Sequence[Option],
        best: list[int],
    ) -> list[int]:
        """Values, counted from 1. A source on pairs of mentions is asked about pronouns only, and
        is shown each entity's latest noun."""
        if isinstance(source, EntitySource):
            values = source.judge(question, options)
        elif question.facts.pronoun:
            parse, mentions = self._reading(question.anaphor), self._scene.mentions
            nouns = (o.profile.noun for o in options)
            shown = (mentions[n if n >= 0 else m] for n, m in zip(nouns, best, strict=True))
            values = [source.value(parse, mentions[question.anaphor], other) for other in shown]
        else:
            return [0] * len(options)
        return [1 + source.values.index(value) for value in values]
