"""Whether a candidate agrees with the pronoun in number."""

from pathlib import Path

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, load_lexicon
from kcoref.knowledge.source import KnowledgeSource
from kcoref.text.mentions import Mention, may_be_a_firm
from kcoref.text.pronouns import pronoun_form

_NUMBER_OF_TAG = {"NN": "singular", "NNP": "singular", "NNS": "plural", "NNPS": "plural"}


def number_of(parse: Parse, mention: Mention, kinds: Kinds) -> str:
    """Singular, plural or either."""
    if mention.kind == "list":
        return "either" if may_be_a_firm(parse, mention) else "plural"
    if form := pronoun_form(parse, mention.head):
        return form.number
    number = _NUMBER_OF_TAG.get(parse.tags[mention.head], "either")
    is_body = number == "singular" or mention.kind == "proper"
    return "either" if is_body and kinds.of(parse, mention) == "group" else number


@KnowledgeSource.register("plurality")
class Plurality(KnowledgeSource):
    """`binary` gives the paper's two values."""

    files = {"lexicon": SHIPPED_LEXICON}

    def __init__(self, lexicon: Path = SHIPPED_LEXICON, binary: bool = False) -> None:
        self._kinds, self._binary = Kinds(load_lexicon(lexicon)), binary
        self.values = ("mismatch", "match") + (() if binary else ("unknown",))

    def number(self, parse: Parse, mention: Mention) -> str:
        return number_of(parse, mention, self._kinds)

    def value(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        wanted, found = self.number(parse, pronoun), self.number(parse, candidate)
        if wanted == found:
            return "match"
        if "either" in (wanted, found):
            return "match" if self._binary else "unknown"
        singular_they = wanted == "plural" and self._kinds.of(parse, candidate) == "person"
        return "unknown" if singular_they and not self._binary else "mismatch"

    def fact(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        if candidate.kind == "list" and not may_be_a_firm(parse, candidate):
            return "a coordination is plural"
        number = self.number(parse, candidate).replace("either", "singular or plural")
        return f"“{parse.words[candidate.head]}” is {number}"
