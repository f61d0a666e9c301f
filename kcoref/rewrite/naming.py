"""Choosing and spelling the name that replaces a pronoun."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kcoref.decode.identities import identities
from kcoref.document import Span
from kcoref.result import Pronoun, Resolution
from kcoref.rewrite.full_names import is_a_relative, is_whole_already
from kcoref.rewrite.phrases import Phrase, Word, short_phrase
from kcoref.rewrite.typography import Typography
from kcoref.rewrite.verbs import is_possessive
from kcoref.text.mentions import head_of, without_possessive_marker
from kcoref.text.pronouns import pronoun_form

DEEPEST_NESTING = 2  # "Ann's uncle's dog"
LONGEST_FULL_NAME = 4  # words
LONGEST_NAME = 200  # characters
SURE_OF_A_NAME = 0.8  # below it, a pronoun gets the nearest description of its entity

Spelling = tuple[str, ...]


@dataclass(frozen=True)
class Name:
    text: str  # as in the middle of a sentence
    plural: bool
    coordinated: bool
    bare: bool  # a common noun without a determiner
    sources: tuple[Span, ...]

    def possessive(self, apostrophe: str) -> str:
        if self.text.endswith(("'s", "’s")):
            return self.text
        ends_in_name = self.coordinated and self.text.split()[-1].istitle()  # "Ann and James's"
        is_regular_plural = self.plural and self.text[-1] in "sS" and not ends_in_name
        return self.text + apostrophe + ("" if is_regular_plural else "s")


class Namer:
    """Names the entities of one English result. Each mention is analysed once."""

    def __init__(
        self, result: Resolution, typography: Typography, renamed: Mapping[Span, str]
    ) -> None:
        self._renamed = renamed
        self._parse, self._typography = result.parse, typography
        self._clusters = result.clusters
        self._cluster_of = {span: i for i, spans in enumerate(result.clusters) for span in spans}
        self._pronouns = {pronoun.span: pronoun for pronoun in result.pronouns}
        self._phrases: dict[Span, Phrase | None] = {}
        self._full_names: dict[int, dict[Spelling, Span]] = {}
        self._identities = identities(result) if result.prefers_names else {}

    def name(self, pronoun: Pronoun, token: int) -> Name | None:
        """What to write for the pronoun at this token, or None if it is better left."""
        return self._name(pronoun, token, ())

    def as_written(self, tokens: Span, *, plural: bool = False, singular: bool = False) -> Name:
        """These very words, as in the middle of a sentence, and in another number if asked."""
        words = [self._typography.mid_sentence(tokens[0], is_name=False)]
        words += [
            self._gap(t - 1, t) + self._typography.written(t)
            for t in range(tokens[0] + 1, tokens[1])
        ]
        if singular:
            last = tokens[1] - 1
            written, lemma = self._parse.words[last], self._parse.lemmas[last].lower()
            lemma = (
                re.sub("ies$", "y", lemma).removesuffix("s") if lemma == written.lower() else lemma
            )
            words[-1] = words[-1].removesuffix(written[1:]) + lemma[1:]
        text = "".join(words) + "s" * (plural and not words[-1].endswith("s"))
        return Name(text, plural, False, False, (self._parse.char_span(tokens),))

    def _name(self, pronoun: Pronoun, at: int, within: tuple[Span, ...]) -> Name | None:
        """`within` holds the pronouns whose names are waiting for this one."""
        spans = sorted({antecedent.span for antecedent in pronoun.antecedents})
        if not spans or any(start <= pronoun.span[0] < end for start, end in spans):
            return None
        names = []
        for span in spans:
            identity = self._identities.get(span)
            if (
                identity
                and identity.is_name
                and identity.chance * pronoun.probability >= SURE_OF_A_NAME
            ):
                span = identity.span
            name = self._spell(self._fullest(span), pronoun, at, (*within, pronoun.span))
            if name is None:
                return None
            names.append(name)
        if len(names) == 1:
            return names[0]
        texts = [name.text for name in names]
        if len(set(texts)) < len(texts):  # "the man and the man"
            return None
        return replace(
            names[0],
            text=f"{', '.join(texts[:-1])} and {texts[-1]}",
            plural=True,
            coordinated=True,
            sources=tuple(source for name in names for source in name.sources),
        )

    def _spell(
        self, span: Span, pronoun: Pronoun, at: int, within: tuple[Span, ...]
    ) -> Name | None:
        parse, phrase = self._parse, self._phrase(span)
        if span in self._renamed:
            return Name(self._renamed[span], bool(phrase and phrase.plural), False, False, (span,))
        if phrase is None:
            return None
        # A lone singular word is a name, whatever its tag, unless "it" can stand for it.
        is_neuter = pronoun.text.lower() in ("it", "its")
        is_name = len(phrase.words) == 1 and not phrase.plural and not is_neuter
        text = ""
        for previous, word in zip((None, *phrase.words), phrase.words, strict=False):
            if isinstance(word, str):
                spelled: str | None = word
            elif pronoun_form(parse, word):
                spelled = self._inner_pronoun(word, at, within, opens=previous is None)
            else:
                spelled = self._typography.mid_sentence(word, is_name=is_name)
            if spelled is None:
                return None
            text += self._gap(previous, word) + spelled
        if not 0 < len(text) <= LONGEST_NAME:
            return None
        bare = not phrase.proper and all(
            isinstance(word, int) and parse.pos[word] in ("NOUN", "ADJ") for word in phrase.words
        )
        plural = phrase.plural and pronoun.text.lower() not in ("he", "him", "his", "she", "her")
        return Name(text, plural, phrase.coordinated, bare, (span,))

    def _gap(self, previous: Word | None, word: Word) -> str:
        if previous is None or word == ",":
            return ""
        is_joined = isinstance(word, int) and previous == word - 1
        return "" if is_joined and not self._typography.gap_before(int(word)) else " "

    def _inner_pronoun(
        self, token: int, at: int, within: tuple[Span, ...], *, opens: bool
    ) -> str | None:
        """The "her" of "her uncle", or the "my" of "my uncle" where another voice is speaking."""
        parse = self._parse
        form, inner = pronoun_form(parse, token), self._pronouns.get(parse.offsets[token])
        is_third = form is not None and form.person == 3
        is_linked = inner is not None and bool(inner.antecedents)
        as_written = self._typography.mid_sentence(token, is_name=False)
        if not is_linked if is_third else self._typography.same_voice(token, at):
            return as_written
        owns = is_possessive(parse, token)
        if inner is not None and inner.span not in within and len(within) <= DEEPEST_NESTING:
            name = self._name(inner, at, within)
            if name is not None:
                return name.possessive(self._typography.apostrophe) if owns else name.text
            if is_third:
                return as_written
        return "the" if owns and opens and parse.lowered[token + 1 : token + 2] != ["own"] else None

    def _phrase(self, span: Span) -> Phrase | None:
        if span not in self._phrases:
            tokens = without_possessive_marker(self._parse, self._parse.token_span(span))
            self._phrases[span] = short_phrase(self._parse, tokens)
        return self._phrases[span]

    def _proper_name(self, span: Span) -> Spelling:
        phrase = self._phrase(span)
        if phrase is None or not phrase.proper or len(phrase.words) > LONGEST_FULL_NAME:
            return ()
        tokens = [w for w in phrase.words if isinstance(w, int) and self._parse.pos[w] == "PROPN"]
        is_plain = len(tokens) == len(phrase.words)
        return tuple(self._parse.lowered[token] for token in tokens) if is_plain else ()

    def _fullest(self, span: Span) -> Span:
        """The mention "Lena Ortiz" for "Ortiz". Other members of a chain are too often wrong."""
        cluster, spelling = self._cluster_of.get(span), self._proper_name(span)
        if cluster is None or len(spelling) != 1:
            return span
        if cluster not in self._full_names:
            self._full_names[cluster] = self._full_names_in(self._clusters[cluster])
        return self._full_names[cluster].get(spelling, span)

    def _full_names_in(self, cluster: Sequence[Span]) -> dict[Spelling, Span]:
        """For each word, the shortest fuller name, if all names with that word agree with it."""
        names: dict[Spelling, dict[Spelling, Span]] = {}
        for span in cluster:
            spelling = self._proper_name(span)
            head = head_of(self._parse, self._parse.token_span(span))
            if len(spelling) > 1 and not is_a_relative(self._parse, head):
                for word in (spelling[0], spelling[-1]):
                    if not is_whole_already(word, spelling):
                        names.setdefault((word,), {}).setdefault(spelling, span)
        found = {}
        for part, fuller in names.items():
            shortest = min(fuller, key=len)
            if all(set(shortest) <= set(other) for other in fuller):
                found[part] = fuller[shortest]
        return found
