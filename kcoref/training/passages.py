"""Plain text, cut into passages to label."""

import re
from collections.abc import Iterator

# A thousand characters or so, up to the end of a sentence.
_PASSAGE = re.compile(r"\S(?s:.{800,1600}?[a-z][.!?][\"”’]?(?=\s|$)|.{0,1600})")
_PRONOUN = re.compile(r"\b(?:he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)
RICH_SHARE = 0.05  # of the words


def passages(text: str) -> Iterator[str]:
    return (passage[0] for passage in _PASSAGE.finditer(text))


def pronoun_share(passage: str) -> float:
    return len(_PRONOUN.findall(passage)) / len(passage.split())


def is_rich_in_pronouns(passage: str) -> bool:
    return pronoun_share(passage) >= RICH_SHARE
