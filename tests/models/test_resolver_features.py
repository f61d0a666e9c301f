import zlib

import pytest

from kcoref.document import Turn
from kcoref.errors import ModelError
from kcoref.models.resolver.features import FEATURE_SETS, feature_set, value_counts
from kcoref.models.resolver.inputs import ResolverInputs

TEXT = (
    '"I lost my keys," Olga Berg told Omar, her old friend. "Did you?" he asked.\n\n'
    "The man who had found the keys gave them to Olga and the two cooks, "
    "because she said that the old keys were hers."
)
# Digests of each word, mention and pair feature's values, from the code that first had the set.
PINNED = {
    1: [
        "30036 84498 9691 16950 39438 84729",
        "83968 84024 2893 81163 69513",
        "55483 46385 65316 55404 10370 92457 20455 60952 11300 65140 "
        "52233 77036 48239 51536 96833 47278 53472 64894 79244",
    ]
}


def tables(parse, features):
    inputs = ResolverInputs(parse, features)
    pairs = inputs.pair_features(*inputs.candidates.pairs())
    return inputs.word_features, inputs.mention_features, pairs


@pytest.mark.parametrize("number", FEATURE_SETS)
def test_a_feature_set_never_changes(number, parse):
    parsed = parse(TEXT, turns=(Turn((0, 75), "Omar"), Turn((77, len(TEXT)), "Vera")))
    features = feature_set(number)
    for own, table, pinned in zip(features, tables(parsed, features), PINNED[number], strict=True):
        for feature, column, digest in zip(own, table.T, pinned.split(), strict=True):
            assert zlib.crc32(bytes(column.tolist())) % 100_000 == int(digest), feature.name


@pytest.mark.parametrize("features", FEATURE_SETS.values())
def test_features_stay_within_their_tables(features, parse):
    for own, table in zip(features, tables(parse(f"{TEXT}\n\n" * 9), features), strict=True):
        assert ((table >= 0) & (table < value_counts(own))).all()


def test_a_later_releases_feature_set_is_refused():
    with pytest.raises(ModelError, match="not 99; upgrade"):
        feature_set(99)
