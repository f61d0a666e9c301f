"""Facts about each mention, from which its features and those of its pairs come."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from kcoref.document import Parse
from kcoref.models.resolver.role_table import RoleTable
from kcoref.models.shared.buckets import (
    identities,
)
from kcoref.text.mentions import KINDS, Mention
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import Quote, paragraph_starts

_CONTENT = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
_SUBJECTS = ("nsubj", "nsubjpass")
_DETERMINERS = {"the": 1, "a": 2, "an": 2, "this": 3, "these": 3, "that": 3, "those": 3}


class MentionTable:
    """One row a mention, from which any pair's features come by indexing."""

    def __init__(self, parse: Parse, mentions: Sequence[Mention], quotes: Sequence[Quote]) -> None:
        def column(values: ArrayLike) -> np.ndarray:
            return np.array(values, dtype=np.int64)

        self.starts, self.ends, self.heads = column([m[:3] for m in mentions]).reshape(-1, 3).T
        heads = self.heads.tolist()
        self.kinds = column([KINDS.index(mention.kind) for mention in mentions])
        self.sentences = column([parse.sentence_of[head] for head in heads])
        self.paragraphs = column(np.searchsorted(paragraph_starts(parse), heads, side="right"))
        self.lemmas = identities([_head_word(parse, head) for head in heads])
        self.texts = identities([" ".join(parse.lowered[m.start : m.end]) for m in mentions])
        self.repeats = _earlier_repeats(self.lemmas.tolist())
        self.roles = RoleTable(parse, mentions, self.lemmas)
        self.determiners = column([_determiner(parse, head) for head in heads])
        words = [_own_words(parse, mention) for mention in mentions]
        self.content = column([_signature(parse, own) for own in words])
        self.names = column(
            [_signature(parse, [t for t in own if parse.pos[t] == "PROPN"]) for own in words]
        )
        self.parents = column([parse.heads[head] for head in heads])
        self.is_subject = np.array([parse.deps[head] in _SUBJECTS for head in heads], dtype=bool)
        self.subjects_so_far = self.is_subject.cumsum()
        self.verbs = column([_verbs_above(parse, head) for head in heads]).reshape(-1, 3)

        speakers = [parse.speakers[head] for head in heads] if parse.turns else [""] * len(heads)
        self.speakers = identities(speakers)
        self.speaker_names = column([_bits(speaker.lower()) for speaker in speakers])
        quote_of = np.full(len(parse), -1)
        for index, quote in enumerate(quotes):
            quote_of[slice(*quote.tokens)] = index
        self.quotes = quote_of[self.heads]
        parties = column([(quote.speaker, quote.addressee) for quote in quotes] + [(-1, -1)])
        self.sayers, self.hearers = parties[self.quotes].T
        self.sayer_names = identities(
            [parse.lowered[token] if token >= 0 else "" for token in self.sayers.tolist()]
        )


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
