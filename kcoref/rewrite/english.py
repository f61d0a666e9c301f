"""Putting a name in an English pronoun's place, with whatever must change around it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kcoref.document import Span
from kcoref.result import Pronoun, Resolution
from kcoref.rewrite.naming import Name, Namer
from kcoref.rewrite.set_phrases import is_in_a_set_phrase
from kcoref.rewrite.typography import Typography, capitalised
from kcoref.rewrite.verbs import expansion, is_possessive, is_question_tag, singular_verbs
from kcoref.text.pronouns import is_target

_TITLES = frozenset(
    {"majesty", "highness", "excellency", "holiness", "eminence", "lordship", "ladyship"}
)
_LONGEST_CLAUSE = 8  # tokens


class Change(NamedTuple):
    span: Span
    text: str
    sources: tuple[Span, ...] = ()


class EnglishGrammar:
    """Finds the changes for the pronouns of one result."""

    def __init__(self, result: Resolution, renamed: Mapping[Span, str] = {}) -> None:
        self._parse = result.parse
        self.typography = Typography(result.parse)
        self.namer = Namer(result, self.typography, renamed)

    def changes(self, pronoun: Pronoun, token: int) -> Iterator[Change]:
        if name := self.namer.name(pronoun, token):
            yield from self.changes_to(name, pronoun, token)

    def changes_to(self, name: Name, pronoun: Pronoun, token: int) -> Iterator[Change]:
        if self._is_fixed(token) or not self._fits(name, token):
            return
        parse, word, text = self._parse, self._word(token), name.text
        if is_possessive(parse, token):
            text = name.possessive(self.typography.apostrophe)
        elif self._is_quantified_object(token):  # "saw them all" -> "saw all the dogs"
            quantifier = self._word(token + 1)
            needs_of = not text.startswith("the ") and not (
                name.coordinated and quantifier == "both"
            )
            text = (
                f"{quantifier} of {text}" if needs_of and not name.bare else f"{quantifier} {text}"
            )
            yield Change((pronoun.span[1], parse.offsets[token + 1][1]), "")
        elif self._is_partitive(token) and name.coordinated:  # "both of them"
            yield Change((parse.offsets[token - 1][0], pronoun.span[0]), "")
        elif self._is_partitive(token) and name.bare:  # "two of them"
            text = f"the {text}"
        if pronoun.text.isupper() and word != "i":
            text = text.upper()
        elif pronoun.text[0].isupper() and self.typography.opens_sentence(token):
            text = capitalised(text)
        yield Change(pronoun.span, text, name.sources)

        is_subject = word in ("they", "i", "we") or (word == "you" and "subj" in parse.deps[token])
        singular = is_subject and not name.plural
        verbs = dict(singular_verbs(parse, token)) if singular else {}
        if full := expansion(parse, token + 1, singular=singular):
            verbs[token + 1] = full
        for verb, form in verbs.items():
            yield self._verb_change(verb, form, contracted=verb == token + 1 and bool(full))

    def _verb_change(self, verb: int, form: str, *, contracted: bool) -> Change:
        written = self.typography.written(verb)
        form = form.replace("'", self.typography.apostrophe)
        if written.isupper():
            form = form.upper()
        elif written[0].isupper():
            form = form.capitalize()
        is_attached = contracted or self._word(verb).startswith("'")
        space = " " if is_attached and not self.typography.gap_before(verb) else ""
        return Change(self._parse.offsets[verb], space + form)

    def _word(self, token: int) -> str:
        return self._parse.lowered[token] if 0 <= token < len(self._parse) else ""

    def _is_fixed(self, token: int) -> bool:
        """Whether the construction takes only a pronoun."""
        parse, word, following = self._parse, self._word(token), self._word(token + 1)
        if is_question_tag(parse, token) or self._is_paired(token) or self._is_word_part(token):
            return True
        if is_in_a_set_phrase(parse, token):
            return True
        if word in ("he", "she", "they"):
            return following in ("who", "whom", "whose")
        if following == "own":  # "on his own", but not "his own boat"
            return parse.deps[token + 1] != "amod" or parse.heads[token + 1] < token
        is_misspelt = word in ("its", "their") and following in ("a", "an", "the", "not", "is")
        return is_misspelt or (following in _TITLES and is_possessive(parse, token))

    def _is_paired(self, token: int) -> bool:
        """As in "he or she" and "his/her"."""
        return any(
            self._word(token + step) in ("or", "/")
            and self._word(token + 2 * step)
            and is_target(self._parse, token + 2 * step)
            for step in (-1, 1)
        )

    def _is_word_part(self, token: int) -> bool:
        """As in "she-wolf" and "s/he"."""
        text, (start, end) = self._parse.text, self._parse.offsets[token]
        before, after = text[max(0, start - 2) : start], text[end : end + 2]
        joins = ("-", "/")
        return (
            (before[-1:] in joins and before[:1].isalpha())
            or (after[:1] in joins and after[1:].isalpha())
            or before == "s)"
        )

    def _fits(self, name: Name, token: int) -> bool:
        parse, word = self._parse, self._word(token)
        if name.coordinated and self._is_partitive(token):  # "the two of them"
            return self._word(token - 2) == "both"
        if name.plural or word not in ("they", "them"):
            return True
        # A team is not "all" or "both", nor are there "two of" it, nor "is" it "doctors".
        predicates = parse.dependents(parse.heads[token], "attr") if word == "they" else []
        last = parse.sentences[parse.sentence_of[token]][1]
        clause = " ".join(parse.lowered[token : min(last, token + _LONGEST_CLAUSE)])
        if word == "they" and re.search("each other|one another|themselves", clause):
            return False
        return not (
            self._word(token + 1) in ("all", "both", "each")
            or self._is_partitive(token)
            or any(parse.tags[predicate] == "NNS" for predicate in predicates)
        )

    def _is_partitive(self, token: int) -> bool:
        if token < 2 or self._parse.lowered[token - 1 : token + 1] != ["of", "them"]:
            return False
        is_amount = self._word(token - 2) in ("one", "none", "lot", "couple", "rest", "half")
        return is_amount or self._parse.tags[token - 2] in ("CD", "DT", "JJS", "JJ", "CC")

    def _is_quantified_object(self, token: int) -> bool:
        """As in "saw them all", but not "gave them all the money" or "it all began"."""
        parse = self._parse
        if self._word(token) not in ("them", "it") or self._word(token + 1) not in ("all", "both"):
            return False
        is_apart = parse.deps[token + 1] in ("predet", "det") and parse.heads[token + 1] > token
        is_adverb = self._word(token + 2) in ("over", "along", "right", "day", "night")
        is_subject = self._word(token) == "it" and parse.deps[token] in ("nsubj", "nsubjpass")
        return not (is_apart or is_adverb or is_subject)
