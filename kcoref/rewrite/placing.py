"""A reference's name, in its place or in brackets after it."""

from collections.abc import Iterator

from kcoref.document import Parse
from kcoref.result import Pronoun
from kcoref.rewrite.english import Change, EnglishGrammar
from kcoref.rewrite.references import Kind, Reference
from kcoref.rewrite.typography import capitalised, with_indefinite_article
from kcoref.rewrite.verbs import expansion, is_possessive
from kcoref.text.pronouns import pronoun_form

_ARTICLES = ("the", "this", "that", "these", "those", "said")
_TRAILING = ("prep", "relcl", "acl", "appos", "conj")


class Placer:
    def __init__(self, parse: Parse, grammar: EnglishGrammar) -> None:
        self._parse, self._grammar = parse, grammar

    def annotated(self, reference: Reference) -> list[Change]:
        """After a possessive marker or a contracted verb, where there is one."""
        parse, last, name = self._parse, reference.tokens[1] - 1, reference.name
        is_marked = parse.tags[last + 1 : last + 2] == ["POS"]
        owns = is_marked or (reference.kind is Kind.PRONOUN and is_possessive(parse, last))
        last += is_marked or expansion(parse, last + 1, singular=False) is not None
        while parse.words[last + 1 : last + 2] == ["-"] and last + 2 < len(parse):  # "RWA-funded"
            if parse.offsets[last][1] + 1 != parse.offsets[last + 2][0]:
                break
            last += 2
        text = name.possessive(self._grammar.typography.apostrophe) if owns else name.text
        return [Change((parse.offsets[last][1],) * 2, f" [{text}]", name.sources)]

    def replaced(self, reference: Reference) -> list[Change]:
        """Nothing, where the name would not fit or would take away what the words say."""
        if reference.kind is Kind.PRONOUN:
            return self._for_pronoun(reference)
        if reference.kind is Kind.GLOSSED_TERM:
            return []
        if reference.kind is Kind.TERM:
            return list(self._for_term(reference))
        if reference.kind is Kind.DESCRIPTION and not self._is_plain(reference):
            return []
        return [self.in_place(reference.tokens, reference.name.text, reference)]

    def in_place(self, tokens: tuple[int, int], text: str, reference: Reference) -> Change:
        parse, first = self._parse, tokens[0]
        opens = parse.words[first][0].isupper() and self._grammar.typography.opens_sentence(first)
        span = parse.char_span(tokens)
        return Change(span, capitalised(text) if opens else text, reference.name.sources)

    def _for_pronoun(self, reference: Reference) -> list[Change]:
        """One "I" cannot become a name while the others stay."""
        parse, first = self._parse, reference.tokens[0]
        forms = {token: pronoun_form(parse, token) for token in (first, *reference.later)}
        speech = {token: form for token, form in forms.items() if form and form.person < 3}
        changes: list[Change] = []
        for token in speech if first in speech else [first]:
            span = parse.offsets[token]
            asked = Pronoun(span, parse.text[slice(*span)], 1.0, ())
            own = list(self._grammar.changes_to(reference.name, asked, token))
            if not own or getattr(forms[token], "role", "") == "reflexive":
                return []
            changes += own
        return changes

    def _is_plain(self, reference: Reference) -> bool:
        """An article and a noun, of the name's number unless no verb depends on that."""
        parse, (start, end) = self._parse, reference.tokens
        head = end - 1
        agrees = (parse.tags[head] == "NNS") == reference.name.plural
        return (
            end - start == 2
            and parse.lowered[start] in _ARTICLES
            and not parse.dependents(head, *_TRAILING)
            and (agrees or parse.deps[head] not in ("nsubj", "nsubjpass"))
        )

    def _for_term(self, reference: Reference) -> Iterator[Change]:
        """Where the term comes again, it stays beside its meaning."""
        parse, (start, end), text = self._parse, reference.tokens, reference.name.text
        article = parse.lowered[start - 1] if start else ""
        is_acronym = parse.words[start][:2].isupper()
        if reference.later:
            text += f" ({parse.text[slice(*parse.char_span(reference.tokens))]})"
        meaning = parse.token_span(reference.name.sources[0])[0]
        has_the = meaning > 0 and parse.lowered[meaning - 1] == "the"
        is_head = parse.deps[end - 1] not in ("compound", "amod", "nmod")
        is_head &= parse.words[end : end + 1] != ["-"]  # "FDA-approved"
        if article in ("a", "an"):
            start, text = start - 1, with_indefinite_article(text)
        elif article == "the" and is_head and not has_the and not is_acronym:
            start -= 1
        elif (
            has_the
            and is_head
            and not (article == "the" or reference.name.plural)
            and not parse.dependents(end - 1, "det", "poss", "amod")
        ):
            text = f"the {text}"
        yield self.in_place((start, end), text, reference)
