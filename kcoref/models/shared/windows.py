"""Words -> windows of word pieces, cut between sentences."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from kcoref.document import Parse, Span

MOST_PIECES_A_WORD = 8

_CLOSING = frozenset((*".,;:?!)]%", "'s", "'re", "'ve", "'ll", "'d", "'m", "n't"))
_OPENING = frozenset("([")


@dataclass(frozen=True)
class Window:
    words: Span
    pieces: np.ndarray  # (pieces,) with the encoder's opening and closing marks
    first_pieces: np.ndarray  # (words,)
    word_of_piece: np.ndarray  # (pieces,) counted from 1; 0 for the marks


class Windower:
    """Without `natural_spacing`, every word is read with a space before it."""

    def __init__(self, tokenizer: Tokenizer, *, natural_spacing: bool = False) -> None:
        self.tokenizer, self.natural_spacing = tokenizer, natural_spacing
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._opening, self._closing = tokenizer.encode("").ids
        self._nothing = tokenizer.encode("_", add_special_tokens=False).ids[:1]
        self._pieces = lru_cache(maxsize=10_000)(self._split)

    def _split(self, word: str) -> list[int]:
        pieces = self.tokenizer.encode(word, add_special_tokens=False).ids
        return pieces[:MOST_PIECES_A_WORD] or self._nothing

    def windows(self, parse: Parse, size: int) -> list[Window]:
        """Windows of at most `size` pieces, about equally long."""
        pieces = [
            self._pieces(word if self.natural_spacing and _is_glued(parse, token) else f" {word}")
            for token, word in enumerate(parse.words)
        ]
        lengths = np.array([len(word) for word in pieces], dtype=np.int64)
        before = np.concatenate([[0], lengths.cumsum()])  # (words + 1,)
        ends = np.array([end for _, end in parse.sentences])
        room, start, windows = size - 2, 0, []
        while start < len(parse):
            left = before[-1] - before[start]
            wanted = min(room, left // 2 + room // 8) if room < left < 2 * room else room
            end = int(before.searchsorted(before[start] + wanted, side="right")) - 1
            sentence = int(ends.searchsorted(end, side="right")) - 1
            if sentence >= 0 and ends[sentence] > start:
                end = int(ends[sentence])
            inner = [piece for word in pieces[start:end] for piece in word]
            owners = np.arange(1, end - start + 1).repeat(lengths[start:end])
            windows.append(
                Window(
                    (start, end),
                    np.array([self._opening, *inner, self._closing], dtype=np.int64),
                    before[start:end] - before[start] + 1,
                    np.concatenate([[0], owners, [0]]),
                )
            )
            start = end
        return windows


def _is_glued(parse: Parse, token: int) -> bool:
    """Whether print has no space before this word, though a tokenised corpus may."""
    return token > 0 and (
        parse.offsets[token - 1][1] == parse.offsets[token][0]
        or parse.lowered[token] in _CLOSING
        or parse.words[token - 1] in _OPENING
    )
