"""What stands among the words of a text, and is no part of its sentences."""

import re
from collections.abc import Iterator

from kcoref.prose import Replacement
from kcoref.text.languages import ENGLISH

_PICTURES = "\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_EMOJI = re.compile(f"[{_PICTURES}][{_PICTURES}\ufe0f\u200d\U000e0020-\U000e007f]*")
_CITATION = re.compile(
    r"\[(?:\^\w{1,20}|\d{1,4}(?: ?[,–-] ?\d{1,4}){0,20}|[a-z ](?!\][^\W\d])|(?:note|nb) \d{1,3}"
    r"|[a-z]{1,20} needed|edit|sic|[a-z]{1,20}\?)\]"
)
_QUOTING = re.compile(r"(?:^|(?<=\r)(?!\n))((?:[ \t]{0,3}>)*)", re.MULTILINE)
_JOINED_NAME = re.compile(r"(?<![\w./])[A-Z][a-z]{1,30}(?:_[A-Z][a-z]{1,30}){1,4}(?!\w|\.\w)")
_STRESSED = re.compile(r"(?<![\w*/])(_|\*{1,2})(?=[^\W_])[^_*]{1,200}(?<=\S)\1(?![\w*])")
_ASIDE = re.compile(r"(?<=\s)(?:\(([^()]{1,200})\)|\[([a-z]{1,20}(?:s|ing|ter|se|ble))\])(?![\w(])")


def emoji(text: str) -> Iterator[Replacement]:
    for found in _EMOJI.finditer(text):
        yield *found.span(), " " * text[found.end() : found.end() + 1].isalnum()


def citation_marks(text: str) -> Iterator[Replacement]:
    for found in _CITATION.finditer(text):
        yield _with_its_space(text, found)


def changed_letters(text: str) -> Iterator[Replacement]:
    """As in a quoted "[t]he court"."""
    for found in re.finditer(r"\[[a-zA-Z]\](?=[a-z])", text):
        yield found.start(), found.start() + 1, ""
        yield found.end() - 1, found.end(), ""


def quoting(text: str) -> Iterator[Replacement]:
    """The marks before quoted mail. Where their number changes, so does the paragraph."""
    depth = 0
    for found in _QUOTING.finditer(text) if ">" in text else ():
        before, depth = depth, found[1].count(">")
        if before or depth:
            yield *found.span(), "\n\n" * (before != depth and found.start() > 0)


def underscores(text: str) -> Iterator[Replacement]:
    for name in _JOINED_NAME.finditer(text) if "_" in text else ():
        yield from ((at, at + 1, " ") for at in range(*name.span()) if text[at] == "_")


def stress_marks(text: str) -> Iterator[Replacement]:
    """As in _never_ and *never*."""
    for found in _STRESSED.finditer(text):
        yield *found.span(1), ""
        yield found.end() - len(found[1]), found.end(), ""


def asides(text: str) -> Iterator[Replacement]:
    """Dates, references, glosses and [laughs]. One that has a pronoun, or only names, stays."""
    for found in _ASIDE.finditer(text):
        inside = found[1] or found[2]
        has_pronoun = not ENGLISH.pronouns.keys().isdisjoint(re.findall(r"\w+", inside.lower()))
        if not has_pronoun and (inside.islower() or re.search(r"[\d;]", inside)):
            yield _with_its_space(text, found)


def _with_its_space(text: str, found: re.Match[str]) -> Replacement:
    start, end = found.span()
    if text[end : end + 1].isalnum():
        return start, end, " "
    return start - (start > 0 and text[start - 1] == " "), end, ""


NOISES = (quoting, emoji, citation_marks, changed_letters, stress_marks, underscores, asides)
