"""The kind of thing that a mention stands for, from the pronoun lists and the lexicon."""

from weakref import WeakKeyDictionary

from kcoref.document import Parse
from kcoref.knowledge.lexicon import HUMAN, Lexicon
from kcoref.text.mentions import Mention, may_be_a_firm
from kcoref.text.pronouns import pronoun_form

_GENDERED = ("masculine", "feminine")
_PRONOUN_KINDS = {"neuter": "thing", "any": "unknown"}
# WordNet has each as a noun for a person too, which would make it a title of no gender.
_NAMES_BEFORE_NOUNS = frozenset(
    "adrian benedict bobby bryan dick don duncan dylan herman jack jock john jonah julian mark "  # noqa: SIM905
    "lulu norman patsy sonny tristan victor wally".split()
)
_OF_ANY_KIND = ("one", "figure", "creature", "this", "that", "something", "sort")


class Kinds:
    """Answers masculine, feminine, person, animal, group, thing or unknown."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._surnames: WeakKeyDictionary[Parse, dict[str, str]] = WeakKeyDictionary()
        self._known: WeakKeyDictionary[Parse, dict[int, str]] = WeakKeyDictionary()

    def of(self, parse: Parse, mention: Mention) -> str:
        if may_be_a_firm(parse, mention):
            return "group"
        known = self._known.get(parse) or self._known.setdefault(parse, {})
        if mention.head not in known:
            known[mention.head] = self._of_head(parse, mention.head)
        return known[mention.head]

    def _of_head(self, parse: Parse, head: int) -> str:
        if form := pronoun_form(parse, head):
            return _PRONOUN_KINDS.get(form.gender, form.gender)
        lemma = parse.lemmas[head].rstrip(".")
        if lemma in _OF_ANY_KIND:
            return "unknown"
        noun = self.lexicon.nouns.get(lemma.removesuffix("-in-law").rpartition("-")[2])
        if parse.pos[head] != "PROPN" and noun:
            return noun
        kind = self._of_name(parse, head)
        if kind in ("person", "unknown") and not parse.dependents(head, "compound"):
            return self._surnames_in(parse).get(parse.lowered[head], kind)
        return kind

    def _of_name(self, parse: Parse, head: int) -> str:
        lexicon = self.lexicon
        words = [parse.lowered[t].rstrip(".") for t in (*parse.dependents(head, "compound"), head)]
        noun, name = lexicon.nouns.get(words[-1]), lexicon.names.get(words[-1])
        label = parse.entity_labels.get(head)
        if noun == "group" and name != "person":
            return "group"
        if name == "thing" and label != "PERSON" and words[-1] not in lexicon.first_names:
            return "group" if label == "ORG" or noun is None else noun
        for word in words:  # a title or a first name: whichever comes first
            title = lexicon.nouns.get(word)
            if title in _GENDERED:
                return title
            if (title != "person" or word in _NAMES_BEFORE_NOUNS) and word in lexicon.first_names:
                return lexicon.first_names[word]
        if name == "person" or label == "PERSON" or lexicon.nouns.get(words[0]) in HUMAN:
            return "person"
        return "group" if label == "ORG" else noun or "unknown"

    def _surnames_in(self, parse: Parse) -> dict[str, str]:
        """A lone surname has the gender of its full name, where the text gives only one."""
        if parse not in self._surnames:
            found: dict[str, str] = {}
            for token, pos in enumerate(parse.pos):
                if pos == "PROPN" and parse.dependents(token, "compound"):
                    kind, word = self._of_name(parse, token), parse.lowered[token]
                    if kind in _GENDERED:
                        found[word] = kind if found.get(word, kind) == kind else "person"
            self._surnames[parse] = found
        return self._surnames[parse]
