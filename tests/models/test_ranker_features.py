import numpy as np

from kcoref.document import Parse, Turn
from kcoref.models.ranker.features import RankerFeatures, binned
from kcoref.models.ranker.mentions import ranker_candidates, ranker_mentions
from kcoref.text.mentions import Mention


def parse_of(rows, sentences, **fields):
    """Rows of word, part of speech, dependency and head."""
    words, pos, deps, heads = zip(*map(str.split, rows.split(", ")), strict=True)
    starts = np.cumsum([0] + [len(word) + 1 for word in words]).tolist()
    offsets = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    columns = words, words, pos, pos, deps, list(map(int, heads))
    return Parse("en", " ".join(words), offsets, *columns, sentences, **fields)


PARSE = parse_of(
    "old ADJ amod 1, Ann PROPN nsubj 2, sold VERB ROOT 2, two NUM nummod 4, boats NOUN dobj 2, "
    "I PRON nsubj 6, liked VERB ROOT 6, the DET det 8, boats NOUN dobj 6",
    [(0, 5), (5, 9)],
    entities=[(1, 2, "PERSON"), (3, 4, "CARDINAL")],
    turns=[Turn((0, 22), "Bo"), Turn((23, 40), "Ann_Lee")],
    genre="news",
)
MENTIONS = ranker_mentions(PARSE)
FEATURES = RankerFeatures(PARSE, MENTIONS)


def test_names_are_mentions_and_numbers_are_not():
    assert [mention.span for mention in MENTIONS] == [(0, 2), (1, 2), (3, 5), (5, 6), (7, 9)]


def test_bins():
    table = binned(np.array([0, 4, 7, 8, 63, 200]))
    assert table[:, :-1].argmax(1).tolist() == [0, 4, 5, 6, 8, 9]
    assert (64 * table[:, -1]).tolist() == [0, 4, 7, 8, 63, 64]


def test_words_and_groups_stay_in_the_sentence():
    assert FEATURES.single_words()[2].tolist() == [4, 2, 3, 4, 1, 2, -1, -1]
    assert FEATURES.single_words()[3].tolist() == [5, 6, 5, 5, -1, -1, 6, 7]
    assert FEATURES.word_groups()[3].tolist() == [[5, 6], [5, 5], [6, 9], [5, 9], [0, 9]]


def test_mention_features():
    table = FEATURES.mentions(["tc", "news"])
    assert table[:, :4].argmax(1).tolist() == [2, 2, 1, 0, 1]
    assert table[:, 4:14].argmax(1).tolist() == [1, 0, 1, 0, 1]
    np.testing.assert_allclose(table[:2, -4:], [[0, 0, 0, 1], [0.2, 1, 0, 1]])


def test_pair_features():
    table = FEATURES.pairs(np.array([1, 3, 4]), np.array([0, 1, 2]))
    assert table[:, :10].argmax(1).tolist() == [0, 1, 1]
    assert table[:, 11:21].argmax(1).tolist() == [0, 1, 1]
    # overlap, same speaker, either is the other's speaker, head, exact match, shared noun
    assert table[:, 22:].tolist() == [
        [1, 1, 0, 0, 1, 0, 1],
        [0, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 0, 1],
    ]


def test_the_filter_keeps_near_mentions_and_far_ones_that_share_a_noun():
    words = ["cat", "dog", "Cat", "hen", "owl", "fox", "cat"]
    parse = parse_of(", ".join(f"{word} NOUN dep 0" for word in words), [(0, 7)])
    mentions = [Mention(token, token + 1, token, "nominal") for token in range(7)]
    table = ranker_candidates(parse, mentions, nearest=2, farthest_match=4).table
    assert table[[0, 2, 5, 6]].tolist() == [[-1, -1, -1], [1, 0, -1], [4, 3, -1], [5, 4, 2]]
