"""Puts the spaces back between words whose file does not record them."""

import re
from collections.abc import Container, Sequence

from kcoref.document import Span

CLOSING = re.compile(r"[.,;:!?%)\]}”’]{1,2}|''|n['’]t|['’](s|d|m|ll|re|ve)", re.IGNORECASE)
OPENING = re.compile(r"[(\[{“‘$£]{1,2}|``?")
PLURAL = re.compile(r".{3,}s")  # not "is", "as" or "was"
UNSPACED_SCRIPT = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]")


def gaps_before(
    words: Sequence[str], sentences: Sequence[Span], hyphens: Container[int] = ()
) -> list[str]:
    """What stands before each word. `hyphens` are the words that join their neighbours."""
    if 2 * sum(bool(UNSPACED_SCRIPT.match(word)) for word in words) > len(words):
        pairs = zip(["", *words], words, strict=False)
        return [" " if _are_latin_words(left, right) else "" for left, right in pairs]
    gaps = []
    open_quotes: set[str] = set()
    for start, end in sentences:
        joins_next = False
        for index in range(start, end):
            word = words[index]
            if word in ('"', "'"):
                is_possessive = word == "'" and bool(PLURAL.fullmatch(words[index - 1]))
                closes = index > start and (
                    index == end - 1 or word in open_quotes or is_possessive
                )
                opens = not closes
                (open_quotes.add if opens else open_quotes.discard)(word)
            else:
                closes = index in hyphens or bool(CLOSING.fullmatch(word))
                opens = index in hyphens or bool(OPENING.fullmatch(word))
            gaps.append("" if closes or joins_next else " ")
            joins_next = opens
    return gaps


def _are_latin_words(left: str, right: str) -> bool:
    """Single letters are not: some Chinese corpora make each character a token."""
    pair = left + right
    return len(pair) > 2 and pair.isascii() and left[-1:].isalnum() and right[0].isalnum()
