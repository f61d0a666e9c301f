"""The statistical entity-level system (Clark and Manning 2015), on scikit-learn.

Two linear models score pairs of mentions. Pairs are then visited by falling score, and a third
linear model, the policy, decides from all the scores between two clusters whether they merge.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from kcoref.document import Gold, Parse
from kcoref.errors import InputError
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import align, label
from kcoref.models.shared.pruning import softmax
from kcoref.models.shared.scores import spread
from kcoref.research.baselines.profiles import Profile, in_construction, profiles
from kcoref.text.mentions import Mention

HELD_OUT = 4  # the policy learns from the scores of every fourth document, which must be unseen
POLICY_ROUNDS = 3
LEAST_VISITED = 0.1  # a probability
NO_ANTECEDENT = -3.0  # its score among the options
MERGE_WEIGHT = 5.0  # of a missed merge, against a wrong one; chosen on dev
_HASHER = FeatureHasher(2**18, input_type="string", alternate_sign=False)

Labelled = tuple[Parse, Sequence[Mention], Gold]


@dataclass(frozen=True)
class _Pairs:
    """A document's pairs, in the order of `candidates.pairs()`."""

    candidates: Candidates
    features: Any  # (pairs, hashed features), sparse
    is_pronoun: np.ndarray  # (mentions,)


@dataclass(frozen=True)
class _Lesson:
    pairs: _Pairs
    right: np.ndarray  # (pairs,)
    wrong: np.ndarray  # (pairs,)


class StatisticalSystem:
    def __init__(self, documents: Sequence[Labelled]) -> None:
        lessons = [_lesson(*document) for document in documents if len(document[1]) > 1]
        held_out = lessons[::HELD_OUT]
        del lessons[::HELD_OUT]
        # One model asks whether two mentions corefer. The other picks each one's best antecedent.
        self._models = [_fit_pairs(lessons, [lesson.right for lesson in lessons])]
        self._models.append(_fit_pairs(lessons, list(map(self._best_right, lessons))))
        self._policy = self._imitate_gold(held_out)

    def entities(self, parse: Parse, mentions: Sequence[Mention]) -> list[int]:
        if len(mentions) < 2:
            return list(range(len(mentions)))
        pairs = _pairs(parse, mentions)
        return _merge(pairs, self._scores(pairs), lambda state, _: _says_yes(self._policy, state))

    def _scores(self, pairs: _Pairs) -> np.ndarray:
        """(pairs, 2): the chance that the two corefer, and the share among the anaphor's pairs."""
        corefer, best = (model.decision_function(pairs.features) for model in self._models)
        mask = pairs.candidates.mask
        options = np.pad(spread(best, mask), ((0, 0), (1, 0)), constant_values=NO_ANTECEDENT)
        return np.stack([expit(corefer), softmax(options)[:, 1:][mask]], 1)

    def _best_right(self, lesson: _Lesson) -> np.ndarray:
        mask = lesson.pairs.candidates.mask
        table = np.zeros(mask.shape)
        table[mask] = expit(self._models[0].decision_function(lesson.pairs.features)) * lesson.right
        return lesson.right & (table == table.max(1, keepdims=True))[mask]

    def _imitate_gold(self, lessons: Sequence[_Lesson]) -> Any:
        """DAgger: the gold decision leads the first round, and the policy so far the others."""
        states: list[np.ndarray] = []
        answers: list[bool] = []
        policy = None
        scores = [self._scores(lesson.pairs) for lesson in lessons]

        def decide(state: np.ndarray, between: np.ndarray) -> bool:
            right, wrong = lesson.right[between].sum(), lesson.wrong[between].sum()
            if right + wrong:
                states.append(state)
                answers.append(right > wrong)
            return bool(right > wrong) if policy is None else _says_yes(policy, state)

        for _ in range(POLICY_ROUNDS):
            for lesson, own in zip(lessons, scores, strict=True):  # noqa: B007  `decide` reads it
                _merge(lesson.pairs, own, decide)
            policy = _fit(np.array(states), np.array(answers), class_weight={True: MERGE_WEIGHT})
        return policy


def _says_yes(policy: Any, state: np.ndarray) -> bool:
    return bool(state @ policy.coef_[0] + policy.intercept_[0] > 0)


def _merge(
    pairs: _Pairs, scores: np.ndarray, decide: Callable[[np.ndarray, np.ndarray], bool]
) -> list[int]:
    """`decide` gets the features of two clusters, and the pairs between them."""
    anaphors, others = (side.tolist() for side in pairs.candidates.pairs())
    entity = np.arange(len(pairs.is_pronoun))
    between: list[dict[int, list[int]]] = [{} for _ in entity]
    for pair, (a, c) in enumerate(zip(anaphors, others, strict=True)):
        between[c][a] = between[a].setdefault(c, [])
        between[c][a].append(pair)
    linked, named = np.zeros(len(entity), dtype=bool), ~pairs.is_pronoun
    summaries: dict[tuple[int, int], tuple[np.ndarray, list[np.ndarray]]] = {}
    for pair in np.argsort(-scores[:, 1], kind="stable").tolist():
        anaphor = anaphors[pair]
        own, other = int(entity[anaphor]), int(entity[others[pair]])
        if own == other or scores[pair].max() < LEAST_VISITED:
            continue
        if (own, other) not in summaries:
            joining = np.array(between[own][other])
            across = scores[joining]  # (pairs, models)
            summaries[own, other] = joining, [across.max(0), across.min(0), across.mean(0)]
        joining, summary = summaries[own, other]
        facts = [linked[anaphor], named[own] and named[other], np.log(len(joining)), 1.0]
        state = np.concatenate([scores[pair], *summary, facts])
        conjoined = np.concatenate([state, state * pairs.is_pronoun[anaphor]])
        if decide(conjoined, joining):
            summaries.clear()
            entity[entity == own], linked[anaphor] = other, True
            named[other] |= named[own]
            for neighbour, shared in between[own].items():
                del between[neighbour][own]
                if neighbour != other:
                    joined = between[other].get(neighbour, []) + shared
                    between[other][neighbour] = between[neighbour][other] = joined
    return entity.tolist()


def _fit(features: Any, answers: np.ndarray, **settings: Any) -> Any:
    if len(set(answers.tolist())) < 2:
        raise InputError("the training corpus is too small for the statistical baseline")
    return LogisticRegression(solver="liblinear", random_state=0, **settings).fit(features, answers)


def _fit_pairs(lessons: Sequence[_Lesson], positives: Sequence[np.ndarray]) -> Any:
    rows, answers = [sparse.csr_matrix((0, _HASHER.n_features))], [np.zeros(0, dtype=bool)]
    for lesson, positive in zip(lessons, positives, strict=True):
        known = positive | lesson.wrong
        rows.append(lesson.pairs.features[known])
        answers.append(positive[known])
    return _fit(sparse.vstack(rows), np.concatenate(answers), C=0.1, tol=1e-3)


def _lesson(parse: Parse, mentions: Sequence[Mention], gold: Gold) -> _Lesson:
    pairs = _pairs(parse, mentions)
    labels = label(parse, mentions, pairs.candidates, align(parse, mentions, gold))
    mask = pairs.candidates.mask
    return _Lesson(pairs, labels.right[:, 1:][mask], labels.wrong[:, 1:][mask])


def _pairs(parse: Parse, mentions: Sequence[Mention]) -> _Pairs:
    candidates, known = chain_candidates(parse, mentions), profiles(parse, mentions)
    rows = (
        _features(parse, known[a], known[c], a - c)
        for a, c in np.transpose(candidates.pairs()).tolist()
    )
    is_pronoun = np.array([profile.is_pronoun for profile in known])
    return _Pairs(candidates, _HASHER.transform(rows), is_pronoun)


def _features(parse: Parse, own: Profile, other: Profile, distance: int) -> Iterator[str]:
    """Each is conjoined with the two mentions' types. A pronoun's type tells its person."""
    types = f"{own.mention.kind}{own.attributes[3]} {other.mention.kind}{other.attributes[3]}"
    speakers = parse.speakers[own.mention.head], parse.speakers[other.mention.head]
    values = (
        (distance < 0, (distance**2).bit_length()),
        min(own.sentence - other.sentence, 5),
        (own.head == other.head, own.text == other.text),
        (own.words <= other.words, own.words.isdisjoint(other.words), own.indefinite),
        (own.role, other.role),
        (min(other.depth, 5), other.indefinite),
        (own.nests_with(other), in_construction(parse, other, own)),
        (parse.heads[own.mention.head] == parse.heads[other.mention.head], "self" in own.head),
        speakers[0] == speakers[1] if any(speakers) else None,
        (own.head if own.is_pronoun else "", other.head),
        own.head,
        *zip(own.attributes[:3], other.attributes[:3], strict=True),
    )
    return (f"{types} {index} {value}" for index, value in enumerate(values))
