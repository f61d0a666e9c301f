"""The resolver's feature sets. Weights depend on theirs, so a set never changes: add another."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kcoref.errors import ModelError
from kcoref.models.resolver import pair_features as pair
from kcoref.models.resolver import word_features as word
from kcoref.models.resolver.role_table import ROLE_COUNT
from kcoref.models.shared.buckets import BUCKET_COUNT, bucket
from kcoref.text.mentions import KINDS


class Feature(NamedTuple):
    name: str
    values: int  # it gives whole numbers below this
    compute: Callable[..., ArrayLike]


class FeatureSet(NamedTuple):
    words: Sequence[Feature]  # of a parse and its quotations
    mentions: Sequence[Feature]  # of a `MentionTable`
    pairs: Sequence[Feature]  # of that, anaphors and candidates


_WORDS = (
    Feature("tag", word.TAG_COUNT, word.tags),
    Feature("dependency", word.DEPENDENCY_COUNT, word.dependencies),
    Feature("letter_case", 4, word.letter_case),
    Feature("layout", 3, word.layout),
    Feature("quoted", 2, word.quoted),
    Feature("turn", 3, word.turn),
)
_MENTIONS = (
    Feature("kind", len(KINDS), lambda table: table.kinds),
    Feature("width", BUCKET_COUNT, lambda table: bucket(table.ends - table.starts - 1)),
    Feature("determiner", 6, lambda table: table.determiners),
    Feature("earlier_repeats", BUCKET_COUNT, lambda table: bucket(table.repeats)),
    Feature("place", BUCKET_COUNT, lambda table: bucket(np.arange(len(table.heads)))),
)
_PAIRS = (
    Feature("mention_distance", 2 * BUCKET_COUNT, pair.mention_distance),
    Feature("word_distance", 2 * BUCKET_COUNT, pair.word_distance),
    Feature("sentence_distance", 2 * BUCKET_COUNT, pair.sentence_distance),
    Feature("same_words", 12, pair.same_words),
    Feature("shared_words", 12, pair.shared_words),
    Feature("same_speaker", 3, pair.same_speaker),
    Feature("quoting", 9, pair.quoting),
    Feature("speech_party", 9, pair.speech_party),
    Feature("paragraph_distance", 6, pair.paragraph_distance),
    Feature("kinds", len(KINDS) ** 2, pair.kinds),
    Feature("nesting", 8, pair.nesting),
    Feature("attachment", 10, pair.attachment),
    Feature("roles", ROLE_COUNT**2, pair.roles),
    Feature("tree_path", 37, pair.tree_path),
    Feature("candidate_depth", 18, pair.candidate_depth),
    Feature("subject_above", 4 * ROLE_COUNT, pair.subject_above),
    Feature("candidate_frequency", 4 * BUCKET_COUNT, pair.candidate_frequency),
    Feature("names_between", 6, pair.names_between),
    Feature("repeats_between", 5, pair.repeats_between),
)
FEATURE_SETS = {1: FeatureSet(_WORDS, _MENTIONS, _PAIRS)}


def feature_set(number: int) -> FeatureSet:
    if number not in FEATURE_SETS:
        raise ModelError(
            f"this kcoref has feature sets 1 to {max(FEATURE_SETS)}, and not {number}; upgrade it"
        )
    return FEATURE_SETS[number]


def value_counts(features: Sequence[Feature]) -> list[int]:
    return [feature.values for feature in features]


def computed(features: Sequence[Feature], *arguments: Any) -> np.ndarray:
    """(items, features)"""
    return np.stack([np.asarray(f.compute(*arguments), dtype=np.int64) for f in features], 1)
