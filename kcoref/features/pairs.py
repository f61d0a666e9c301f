"""What the resolver is told about each mention and each pair of mentions."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from kcoref.document import Parse
from kcoref.features.buckets import BUCKET_COUNT, bucket, identities, same_if_known, signed_bucket
from kcoref.features.roles import ROLE_FEATURE_SIZES, RoleTable
from kcoref.syntax.mentions import KINDS, Mention
from kcoref.syntax.pronouns import pronoun_form
from kcoref.syntax.quotes import Quote, paragraph_starts

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
_SUBJECTS = ("nsubj", "nsubjpass")
_DETERMINERS = {"the": 1, "a": 2, "an": 2, "this": 3, "these": 3, "that": 3, "those": 3}

# kind, width, determiner, earlier mentions with its head, place among the mentions
MENTION_FEATURE_SIZES = (len(KINDS), BUCKET_COUNT, 6, BUCKET_COUNT, BUCKET_COUNT)
# See `MentionTable.pairs`.
PAIR_FEATURE_SIZES = (20, 20, 20, 12, 12, 3, 9, 9, 6, 16, 8, 10, *ROLE_FEATURE_SIZES)
KINDS_COLUMN = 9  # the two mentions' kinds


class MentionTable:
    """One row a mention, from which any pair's features come by indexing."""

    def __init__(self, parse: Parse, mentions: Sequence[Mention], quotes: Sequence[Quote]) -> None:
        def column(values: ArrayLike) -> np.ndarray:
            return np.array(values, dtype=np.int64)

        self.starts, self.ends, self.heads = column([m[:3] for m in mentions]).reshape(-1, 3).T
        heads = self.heads.tolist()
        self.kinds = column([KINDS.index(mention.kind) for mention in mentions])
        self._sentences = column([parse.sentence_of[head] for head in heads])
        self._paragraphs = column(np.searchsorted(paragraph_starts(parse), heads, side="right"))
        self._lemmas = identities([_head_word(parse, head) for head in heads])
        self._texts = identities([" ".join(parse.lowered[m.start : m.end]) for m in mentions])
        self._repeats = _earlier_repeats(self._lemmas.tolist())
        self._roles = RoleTable(parse, mentions, self._lemmas)
        self._determiners = column([_determiner(parse, head) for head in heads])
        words = [_own_words(parse, mention) for mention in mentions]
        self._content = column([_signature(parse, own) for own in words])
        self._names = column(
            [_signature(parse, [t for t in own if parse.pos[t] == "PROPN"]) for own in words]
        )
        self._parents = column([parse.heads[head] for head in heads])
        self._is_subject = np.array([parse.deps[head] in _SUBJECTS for head in heads], dtype=bool)
        self._subjects_so_far = self._is_subject.cumsum()
        self._verbs = column([_verbs_above(parse, head) for head in heads]).reshape(-1, 3)

        speakers = [parse.speakers[head] for head in heads] if parse.turns else [""] * len(heads)
        self._speakers = identities(speakers)
        self._speaker_names = column([_bits(speaker.lower()) for speaker in speakers])
        quote_of = np.full(len(parse), -1)
        for index, quote in enumerate(quotes):
            quote_of[slice(*quote.tokens)] = index
        self._quotes = quote_of[self.heads]
        parties = column([(quote.speaker, quote.addressee) for quote in quotes] + [(-1, -1)])
        self._sayers, self._hearers = parties[self._quotes].T
        self._sayer_names = identities(
            [parse.lowered[token] if token >= 0 else "" for token in self._sayers.tolist()]
        )

    def mentions(self) -> np.ndarray:
        """(mentions, features)"""
        place = bucket(np.arange(len(self.heads)))
        width = bucket(self.ends - self.starts - 1)
        return np.stack([self.kinds, width, self._determiners, bucket(self._repeats), place], 1)

    def pairs(self, a: np.ndarray, c: np.ndarray) -> np.ndarray:
        """(pairs, features), for anaphors `a` and candidates `c`."""
        same_head = self._lemmas[a] == self._lemmas[c]
        same_text = self._texts[a] == self._texts[c]
        repeats_between = np.clip(self._repeats[a] - self._repeats[c], 1, 5)
        own, other = self._content[a], self._content[c]
        shared = own & other
        overlap = (shared != 0) * (1 + (shared == own) + 2 * (shared == other))  # 0 to 4
        names = np.bitwise_count(self._names[a] & self._names[c]) >= 2
        head_a, head_c = self.heads[a], self.heads[c]
        inside = (self.starts[c] <= head_a) & (head_a < self.ends[c])
        around = (self.starts[a] <= head_c) & (head_c < self.ends[a])
        governs = self._verbs[a] == self._parents[c, None]  # (pairs, verbs above)
        level = governs.any(1) * (1 + governs.argmax(1))
        attached = np.select(
            [self._parents[a] == head_c, self._parents[c] == head_a], [8, 9], level * 2
        ) + self._is_subject[c] * (self._parents[a] != head_c) * (self._parents[c] != head_a)
        quote_a, quote_c = self._quotes[a], self._quotes[c]
        quoting = np.where(
            (quote_a >= 0) & (quote_c >= 0),
            3 + np.minimum(np.abs(quote_a - quote_c), 5),
            (quote_a >= 0) + 2 * (quote_c >= 0),
        )
        party = np.select(
            [
                self._sayers[a] == head_c,
                self._hearers[a] == head_c,
                self._sayers[c] == head_a,
                self._hearers[c] == head_a,
                np.bitwise_count(self._speaker_names[a] & self._names[c]) >= 2,
                np.bitwise_count(self._speaker_names[c] & self._names[a]) >= 2,
            ],
            [3, 4, 5, 6, 7, 8],
            same_if_known(self._sayer_names[a], self._sayer_names[c]),
        )
        columns = [
            signed_bucket(a - c),
            signed_bucket(head_a - head_c),
            signed_bucket(self._sentences[a] - self._sentences[c]),
            same_head * repeats_between + 6 * same_text,
            overlap + 6 * names,
            same_if_known(self._speakers[a], self._speakers[c]),
            quoting,
            party,
            np.minimum(np.abs(self._paragraphs[a] - self._paragraphs[c]), 5),
            4 * self.kinds[a] + self.kinds[c],
            np.where(inside | around, 6 + inside, 0)
            + ~(inside | around)
            * np.clip(self._subjects_so_far[a] - self._subjects_so_far[c], 0, 5),
            attached,
            *self._roles.pairs(a, c, self._sentences[a] == self._sentences[c]),
        ]
        return np.stack(columns, 1)


def _head_word(parse: Parse, head: int) -> str:
    """The forms of one pronoun count as one word."""
    form = pronoun_form(parse, head)
    return f"{form.person} {form.number} {form.gender}" if form else parse.lemmas[head]


def _earlier_repeats(values: list[int]) -> np.ndarray:
    seen: Counter[int] = Counter()
    repeats = []
    for value in values:
        repeats.append(seen[value])
        seen[value] += 1
    return np.array(repeats, dtype=np.int64)


def _determiner(parse: Parse, head: int) -> int:
    for child in parse.dependents(head, "det", "poss"):
        return 4 if parse.deps[child] == "poss" else _DETERMINERS.get(parse.lowered[child], 5)
    return 0


def _own_words(parse: Parse, mention: Mention) -> list[int]:
    """The head, with the content words that modify it directly."""
    near = parse.dependents(mention.head, "compound", "amod", "nummod", "nmod", "appos")
    return [token for token in (mention.head, *near) if parse.pos[token] in _CONTENT]


def _signature(parse: Parse, tokens: list[int]) -> int:
    bits = 0
    for token in tokens:
        bits |= _bits(parse.lemmas[token])
    return bits


@lru_cache(maxsize=10_000)
def _bits(words: str) -> int:
    """Two of 63 bits for each word, so that sets of words compare in one operation."""
    bits = 0
    for word in words.replace("_", " ").split():
        code = zlib.crc32(word.encode(errors="replace"))
        bits |= 1 << code % 31 | 1 << 31 + (code >> 8) % 32
    return bits


def _verbs_above(parse: Parse, token: int) -> list[int]:
    verbs: list[int] = []
    while parse.heads[token] != token and len(verbs) < 3:
        token = parse.heads[token]
        if parse.pos[token] in ("VERB", "AUX"):
            verbs.append(token)
    return verbs + [-1] * (3 - len(verbs))
