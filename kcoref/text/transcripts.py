"""Speakers from the labels of a transcript, as in "Nora: I agree."."""

import re

from kcoref.document import Turn

_LABEL = re.compile(
    r"(?:^|(?<=\r))[ \t]*(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? )?"
    r"([A-Z][\w.'’-]{0,24}(?: [A-Z\d][\w.'’-]{0,24}){0,3}):[ \t]+(?=\S)",
    re.MULTILINE,
)
_HEADINGS = frozenset(
    "note warning tip caution example step from to cc subject date sent re title source summary "  # noqa: SIM905
    "update important error ps problem solution result results chapter".split()
)
_SPEAKING = re.compile(r"(?i)\b(i|me|my|you|your)\b")


def labelled_turns(text: str) -> tuple[Turn, ...]:
    """None, unless two or more labels open lines in which someone says "I" or "you"."""
    found = _LABEL.finditer(text) if ":" in text else ()
    labels = [label for label in found if label[1].split()[0].lower() not in _HEADINGS]
    ends = [label.start() for label in labels[1:]] + [len(text)]
    turns = [
        Turn((label.start(1), end), label[1]) for label, end in zip(labels, ends, strict=False)
    ]
    talking = {
        turn.speaker
        for turn in turns
        if _SPEAKING.search(text[slice(*turn.span)].partition("\n")[0])
    }
    speakers = {turn.speaker for turn in turns}
    return tuple(turns) if len(speakers) > 1 and 2 * len(talking) >= len(speakers) else ()
