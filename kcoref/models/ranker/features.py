"""The mention ranker's input layer (Clark and Manning, section 2), apart from the word vectors."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from kcoref.document import Parse
from kcoref.models.ranker.mentions import nouns_of
from kcoref.models.shared.buckets import BUCKET_COUNT, bucket, identities
from kcoref.text.mentions import KINDS, Mention
from kcoref.text.quotes import find_quotes

SINGLE_WORDS, WORD_GROUPS = 8, 5
_BIN_SIZE = BUCKET_COUNT + 1
PAIR_FEATURES = 2 * _BIN_SIZE + 7


def mention_feature_count(genres: Sequence[str]) -> int:
    return len(KINDS) + _BIN_SIZE + 2 + len(genres)


def binned(counts: np.ndarray) -> np.ndarray:
    """Bin(x): its bucket, one-hot, and min(x, 64) / 64."""
    return np.column_stack([np.eye(BUCKET_COUNT)[bucket(counts)], np.minimum(counts, 64) / 64])


class RankerFeatures:
    """A document's features. It must have a mention."""

    def __init__(self, parse: Parse, mentions: Sequence[Mention]) -> None:
        self._parse = parse
        self._starts, self._ends, self._heads = np.array([mention[:3] for mention in mentions]).T
        self._kinds = np.array([KINDS.index(mention.kind) for mention in mentions])
        self._sentences = np.array(parse.sentence_of)[self._heads]
        head_words = [parse.lowered[mention.head] for mention in mentions]
        self._head_words = identities(head_words)
        self._texts = identities([" ".join(parse.lowered[m.start : m.end]) for m in mentions])
        self._nouns = _word_sets([nouns_of(parse, mention) for mention in mentions])
        speakers = _speakers(parse)
        speakers = [speakers[mention.head] for mention in mentions]
        self._speakers = identities(speakers)
        names = [set(speaker.replace("_", " ").split()) for speaker in speakers]
        sets = _word_sets(names + [{word} for word in head_words])
        self._speaker_names, self._head_sets = sets[: len(names)], sets[len(names) :]

    def single_words(self) -> np.ndarray:
        """(mentions, 8) the head, its parent, the first and last words, two before and two after;
        -1 where the sentence has no such word."""
        starts, ends, heads = self._starts, self._ends, self._heads
        parents = np.array(self._parse.heads)[heads]
        around = np.column_stack([starts - 2, starts - 1, ends, ends + 1])
        first, end = self._sentence_spans()
        around[(around < first[:, None]) | (around >= end[:, None])] = -1
        return np.column_stack(
            [heads, np.where(parents == heads, -1, parents), starts, ends - 1, around]
        )

    def word_groups(self) -> np.ndarray:
        """(mentions, 5, 2) the spans of the mention, five words before and after it, its sentence
        and the document. Some are empty."""
        starts, ends = self._starts, self._ends
        first, end = self._sentence_spans()
        spans = [
            (starts, ends),
            (np.clip(first, starts - 5, starts), starts),
            (ends, np.clip(end, ends, ends + 5)),
            (first, end),
            (np.zeros_like(starts), np.full_like(starts, len(self._parse))),
        ]
        return np.array(spans).transpose(2, 0, 1)

    def mentions(self, genres: Sequence[str]) -> np.ndarray:
        """(mentions, features) kind, length, place, nesting in one with its head, and genre."""
        count, lengths = len(self._heads), self._ends - self._starts
        longest = np.zeros(len(self._parse), dtype=np.int64)
        np.maximum.at(longest, self._heads, lengths)
        columns = [
            np.eye(len(KINDS))[self._kinds],
            binned(lengths - 1),
            np.arange(count) / count,
            lengths < longest[self._heads],
            np.tile([genre == self._parse.genre for genre in genres], (count, 1)),
        ]
        return np.column_stack(columns).astype(np.float32)

    def pairs(self, a: np.ndarray, c: np.ndarray) -> np.ndarray:
        """(pairs, features), for anaphors `a` and earlier candidates `c`."""
        columns = [
            binned(np.abs(self._sentences[a] - self._sentences[c])),
            binned(a - c - 1),
            self._ends[c] > self._starts[a],
            self._speakers[a] == self._speakers[c],
            _share(self._speaker_names[a], self._head_sets[c]),
            _share(self._speaker_names[c], self._head_sets[a]),
            self._head_words[a] == self._head_words[c],
            self._texts[a] == self._texts[c],
            _share(self._nouns[a], self._nouns[c]),
        ]
        return np.column_stack(columns).astype(np.float32)

    def _sentence_spans(self) -> np.ndarray:
        return np.array(self._parse.sentences)[self._sentences].T


def _speakers(parse: Parse) -> list[str]:
    """Each token's. A quotation has its own: the word for whoever says it, or one like no other."""
    speakers = [speaker.lower() for speaker in parse.speakers]
    for quote in find_quotes(parse):
        start, end = quote.tokens
        name = parse.lowered[quote.speaker] if quote.speaker >= 0 else f"\0{start}"
        speakers[start:end] = [name] * (end - start)
    return speakers


def _word_sets(sets: Sequence[set[str]]) -> csr_array:
    """(sets, words)"""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    columns = np.array([numbers[word] for words in sets for word in words], dtype=np.int64)
    edges = np.cumsum([0, *map(len, sets)])
    return csr_array((np.ones(len(columns)), columns, edges), shape=(len(sets), len(numbers) + 1))


def _share(first: csr_array, second: csr_array) -> np.ndarray:
    return (first * second).sum(1) > 0
