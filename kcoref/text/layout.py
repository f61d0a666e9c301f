"""Which line breaks end a paragraph or a sentence, and which only wrap one."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from kcoref.document import Span

PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]\s*|\u2029")
_NAMES = r"[ \t]*[A-Z][\w.'-]*:?(?:[ \t]+(?:(?:of|and|for|&)[ \t]+)?[A-Z][\w.'-]*){0,4}"
# A line of names above another, or above a label: a signature, an address or a form.
_NAME_LINE = re.compile(
    rf"(?<![^\r\n]){_NAMES}(?<=\w)[ \t]*[\r\n]+(?=[ \t]*[A-Z]\w*:|{_NAMES}(?<=\w)[ \t]*(?![^\r\n]))"
)
_NEVER_LAST = frozenset(
    "a an the my your our their its and or but if that of to at by from with than as".split()  # noqa: SIM905
)
_FULL = 0.75  # of the longest line; with proportional letters, full lines differ in length


def paragraph_spans(text: str) -> list[Span]:
    return list(
        pairwise([0, *(found.end() for found in PARAGRAPH_BREAK.finditer(text)), len(text)])
    )


def fresh_starts(text: str, markup: str) -> set[int]:
    """The offsets that no sentence runs across."""
    starts = {found.end() for found in _NAME_LINE.finditer(text)}
    for start, end in paragraph_spans(text):
        starts.add(start)
        if markup != "markdown":  # whose wrapped lines look short without their link targets
            starts.update(start + at for at in _after_own_lines(text[start:end]))
    return starts


def _after_own_lines(paragraph: str) -> Iterator[int]:
    """A message, an item or a heading needs no full stop. Such lines stand where some line has room
    for the next word, and no full one goes on in lower case."""
    lines = paragraph.splitlines(keepends=True)
    ends = accumulate(map(len, lines))
    rows = [(line.rstrip(), end) for line, end in zip(lines, ends, strict=True) if line.strip()]
    full = _FULL * max((len(line) for line, _ in rows), default=0)
    breaks = [(line, end, below.split(None, 1)[0]) for (line, end), (below, _) in pairwise(rows)]
    after_full = [word for line, _, word in breaks if len(line) + 1 + len(word) > full]
    if len(after_full) == len(breaks) or any(word[0].islower() for word in after_full):
        return
    for line, end, word in breaks:
        may_end = line[-1].isalnum() and line.rsplit(None, 1)[-1].lower() not in _NEVER_LAST
        if may_end and not word[0].islower():
            yield end
