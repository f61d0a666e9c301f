"""A conversation's last message, made to stand alone. It gains only words that were said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from kcoref.document import Span
from kcoref.knowledge.roster import third_person
from kcoref.prose import Prose
from kcoref.result import Antecedent, Pronoun, Resolution
from kcoref.rewrite.edits import Rewriting, applied
from kcoref.rewrite.empty_words import is_empty_it, is_small_talk
from kcoref.rewrite.english import Change, EnglishGrammar
from kcoref.rewrite.gaps import content_words, owned_noun, stand_in
from kcoref.rewrite.markup import in_source
from kcoref.rewrite.naming import Name
from kcoref.rewrite.placing import Placer
from kcoref.rewrite.references import Kind, Reference, References
from kcoref.rewrite.topics import Features, Topics, chances, shipped_weights
from kcoref.rewrite.typography import with_indefinite_article
from kcoref.text.pronouns import is_target

# Options' features, and each topic's name -> the option to take; 0 leaves the question as it is.
Chooser = Callable[[Sequence[Features], Callable[[int], Name | None]], int]

# The least chance of the topic that is added; chosen on the training conversations.
_LEAST = 0.15
_ARTICLES = ("the ", "a ", "an ", "my ", "your ", "our ")
_DEFINITE = ("the", "this", "that", "these", "those")
_LINKING = {"alternative": "to", "cure": "for", "deadline": "for", "evidence": "for"}
_LINKING |= {"fee": "for", "option": "for", "reason": "for", "remedy": "for", "treatment": "for"}


def _likeliest(options: Sequence[Features], _: Callable[[int], Name | None]) -> int:
    shares = chances(options, shipped_weights())
    best = max(range(len(shares)), key=shares.__getitem__)
    return best if shares[best] >= _LEAST else 0


def standalone_message(
    result: Resolution, message: Span, choose: Chooser = _likeliest
) -> Rewriting:
    read, prose = result.in_prose or (result, Prose.of(result.text))
    question = read.parse.token_span(prose.in_prose(message))
    may_lean = question[0] > 0 and not is_small_talk(read.parse, question)
    groups = _Question(read, question, choose).changes() if may_lean else ()
    return applied(result.text, [c for own in groups for c in in_source(own, prose)], message)


class _Question:
    def __init__(self, read: Resolution, tokens: Span, choose: Chooser) -> None:
        self._read, self._parse, self._tokens, self._choose = read, read.parse, tokens, choose
        self._grammar = EnglishGrammar(replace(read, prefers_names=False))
        self._references = References(read, self._grammar.namer)
        self._placer = Placer(read.parse, self._grammar)
        self._topics = Topics(read.parse, self._references.groups, tokens)
        self._entity_of = {m: n for n, group in enumerate(self._references.groups) for m in group}

    def changes(self) -> list[list[Change]]:
        """For each reference."""
        found = self._references.within(self._parse.char_span(self._tokens)).references
        # A question that says "Okoye" stands alone without the first name.
        nouns = (r for r in found if r.kind not in (Kind.PRONOUN, Kind.PARTIAL_NAME))
        changes = [*self._for_pronouns(), *map(self._for_noun, nouns)]
        start = self._parse.offsets[self._tokens[0]][0]
        if any(changes) or any(span[0] >= start for span in self._read.corrected):
            return changes
        return [self._for_gap()]

    def _for_noun(self, reference: Reference) -> list[Change]:
        if changes := self._placer.replaced(reference):
            return changes
        is_definite = self._parse.lowered[reference.tokens[0]] in _DEFINITE
        if reference.kind is Kind.DESCRIPTION and not is_definite:  # "What about kefir?"
            return []
        end = self._parse.offsets[reference.tokens[1] - 1][1]
        return [Change((end, end), f" ({reference.name.text})", reference.name.sources)]

    def _for_pronouns(self) -> Iterator[list[Change]]:
        """The first of each of he, she, it and they, unless the message itself has its noun."""
        parse, start, seen = self._parse, self._parse.offsets[self._tokens[0]][0], set()
        for pronoun in (pronoun for pronoun in self._read.pronouns if pronoun.span[0] >= start):
            token = parse.token_span(pronoun.span)[0]
            if not is_target(parse, token) or third_person(parse, token) in seen:
                continue
            is_inside = any(antecedent.span[0] >= start for antecedent in pronoun.antecedents)
            changes = [] if is_inside else self._for_pronoun(pronoun, token)
            if is_inside or changes:
                seen.add(third_person(parse, token))
            yield changes

    def _for_pronoun(self, pronoun: Pronoun, token: int) -> list[Change]:
        """A correction, or a "they" for several, is not the topics' to choose."""
        if pronoun.span in self._read.corrected or len(pronoun.antecedents) > 1:
            return list(self._grammar.changes(pronoun, token))
        if is_empty_it(self._parse, token):
            return []
        name = self._chosen(self._topics.for_pronoun(pronoun, token), pronoun)
        return list(self._grammar.changes_to(name, pronoun, token)) if name else []

    def _for_gap(self) -> list[Change]:
        parse, (first, last) = self._parse, self._tokens
        nothing = Pronoun(parse.offsets[last - 1], "it", 1.0, ())
        name = self._chosen(self._topics.for_gap(), nothing)
        if name is None:
            return []
        if content_words(parse, parse.token_span(name.sources[0])) <= content_words(
            parse, self._tokens
        ):
            return []
        if (one := stand_in(parse, self._tokens)) is not None:
            return [Change(parse.offsets[one], self._as_a_kind(name, one), name.sources)]
        if (noun := owned_noun(parse, self._tokens)) is not None:
            place, link = noun, _LINKING.get(parse.lemmas[noun], "of")
        else:
            last = max((t for t in range(first, last) if parse.words[t] == "?"), default=last)
            place = max((t for t in range(first, last) if parse.pos[t] != "PUNCT"), default=first)
            place += parse.words[place + 1 : place + 2] == ['"']
            link = "for"
        end = parse.offsets[place][1]
        return [Change((end, end), f" {link} {name.text}", name.sources)]

    def _as_a_kind(self, name: Name, one: int) -> str:
        """What stands for "one" in "buy one", or in "a cheaper one"."""
        article = next((a for a in _ARTICLES if name.text.lower().startswith(a)), "")
        noun = name.text[len(article) :]
        parse = self._parse
        last = parse.token_span(name.sources[0])[1] - 1
        is_plural = parse.tags[last] == "NNS" and noun.endswith(parse.words[last])
        if parse.lowered[one] == "ones":
            return noun + "s" * (not (is_plural or name.plural))
        if is_plural:
            noun = noun.removesuffix(parse.words[last]) + parse.lemmas[last]
        has_article = parse.dependents(one, "det", "amod") or (name.plural and not is_plural)
        return noun if has_article else with_indefinite_article(noun)

    def _titled(self, title: Span, asking: Pronoun) -> Name:
        parse = self._parse
        name = self._grammar.namer.as_written(title)
        if title[0] == 0 or parse.words[title[0] - 1].endswith(":"):  # a heading keeps its capital
            is_article = name.text.startswith(_ARTICLES[:3])
            name = (
                name if is_article else replace(name, text=parse.words[title[0]][0] + name.text[1:])
            )
        is_plural = parse.tags[title[1] - 1] in ("NNS", "NNPS")
        return replace(name, plural=is_plural and asking.text.lower().startswith("the"))

    def _chosen(self, options: Sequence[Features], asking: Pronoun) -> Name | None:
        def name_of(option: int) -> Name | None:
            mention, _, _, title = self._topics.all[option - 1]
            if title:
                return self._titled(title, asking)
            span = self._parse.char_span(mention.span)
            full = self._references.full_names.mention_for(span, self._entity_of[mention])
            named = replace(asking, antecedents=(Antecedent(full, ""),))
            return self._grammar.namer.name(named, self._parse.token_span(asking.span)[0])

        return name_of(option) if (option := self._choose(options, name_of)) else None
