"""Whether a candidate is the kind of being, or thing, that the pronoun can stand for."""

from pathlib import Path

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, SHIPPED_LEXICON, load_lexicon
from kcoref.knowledge.source import KnowledgeSource
from kcoref.text.mentions import Mention

_IN_WORDS = {
    "person": "a person of any gender",
    "animal": "an animal",
    "group": "a group, body or place",
    "thing": "not a living being",
    "unknown": "of unknown kind",
}


@KnowledgeSource.register("animacy_gender")
class AnimacyGender(KnowledgeSource):
    """`binary` gives the paper's two values."""

    files = {"lexicon": SHIPPED_LEXICON}

    def __init__(self, lexicon: Path = SHIPPED_LEXICON, binary: bool = False) -> None:
        self._kinds, self._binary = Kinds(load_lexicon(lexicon)), binary
        self.values = ("mismatch", "match") + (() if binary else ("possible", "unknown"))

    def value(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        value = _agreement(self._kinds.of(parse, pronoun), self._kinds.of(parse, candidate))
        if self._binary:
            return "match" if value in ("match", "possible") else "mismatch"
        return value

    def fact(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        kind = self._kinds.of(parse, candidate)
        return f"“{parse.words[candidate.head]}” is {_IN_WORDS.get(kind, kind)}"


def _agreement(pronoun: str, candidate: str) -> str:
    if candidate == "unknown":
        return "unknown"
    if pronoun == "unknown":  # they
        return "unknown" if candidate == "thing" else "possible"
    if pronoun == "thing":
        return "mismatch" if candidate in HUMAN else "match"
    if pronoun == "person":  # I, you, we
        return "possible" if candidate in (*HUMAN, "group") else "mismatch"
    if candidate == pronoun:
        return "match"
    return "possible" if candidate in ("person", "animal") else "mismatch"
