"""Speakers from the labels of a transcript, as in "Nora: I agree."."""

import re
from dataclasses import replace

from kcoref.document import Document, Turn
from kcoref.knowledge.lexicon import HUMAN, Lexicon

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? "
_WORD = r"[\w.'’-]{0,24}"
_ROLE = r"(?:, [A-Z][\w&.]*(?:,? (?:of |and )?[A-Z][\w&.]*){0,5}| \([\w &.,-]{1,40}\))"
# After a time, a handle in lower case is a label too.
_LABEL = re.compile(
    rf"(?:^|(?<=\r))[ \t]*(?:{_TIME}|(?=[A-Z]))([A-Za-z]{_WORD}(?: [A-Z\d]{_WORD}){{0,3}})"
    rf"({_ROLE})?:[ \t]+(?=\S)",
    re.MULTILINE,
)
_HEADINGS = frozenset(
    "note warning tip caution example step from to cc subject date sent re title source summary "  # noqa: SIM905
    "update important error ps problem solution result results chapter pros cons "
    "monday tuesday wednesday thursday friday saturday sunday".split()
)
_PARTIES = ("ai", "bot", "chatbot", "support", "system")
_SPEAKING = re.compile(r"(?i)\b(i|me|my|you|your)\b")


def with_labelled_turns(document: Document, lexicon: Lexicon) -> Document:
    """Unless it has speakers already."""
    return replace(document, turns=document.turns or labelled_turns(document.text, lexicon))


def labelled_turns(text: str, lexicon: Lexicon) -> tuple[Turn, ...]:
    """None, unless two or more labels open lines in which someone says "I" or "you"."""
    found = _LABEL.finditer(text) if ":" in text else ()
    whole = (
        label for label in found if " " in label[1] or "," not in (label[2] or "")
    )  # "Lee, Bo"
    labels = [label for label in whole if _may_speak(label[1], lexicon)]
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


def _may_speak(label: str, lexicon: Lexicon) -> bool:
    """A name or a role, and no field such as "Reason" or "Monday"."""
    words = re.findall(r"[^\W\d_]+", label.lower())
    kinds = [lexicon.nouns.get(word) or lexicon.nouns.get(word.removesuffix("s")) for word in words]
    is_person = any(kind in (None, *HUMAN) for kind in kinds) or words[0] in lexicon.first_names
    return words[0] not in _HEADINGS and (is_person or words[-1] in _PARTIES or len(label) == 1)
