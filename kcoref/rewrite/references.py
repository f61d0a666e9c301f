"""The references in a stretch of text that point outside it, and the names that they need."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kcoref.decode.identities import Identity, identities
from kcoref.document import Span
from kcoref.knowledge.cast import unnamed_voices
from kcoref.knowledge.roster import third_person
from kcoref.result import Antecedent, Pronoun, Resolution
from kcoref.rewrite.full_names import FullNames
from kcoref.rewrite.naming import Name, Namer
from kcoref.rewrite.set_phrases import is_in_a_set_phrase
from kcoref.rewrite.terms import Terms
from kcoref.text.mentions import Mention, detect_mentions, mention_at
from kcoref.text.pronouns import pronoun_form

# Of the links from a reference to its name, and of a pronoun's answer; chosen on GUM's dev split.
SURE, SURE_OF_A_PRONOUN = 0.45, 0.6
_SURE_OF_A_RELATION = 0.8  # "my father" is often linked to another man
_DOUBTED_IT = 0.1  # below this probability, an "it" is taken to refer to nothing
_POINTING = ("this", "these", "those", "such", "said")
_DEFINITE = ("the", "that", *_POINTING)


class Kind(Enum):
    PRONOUN = auto()
    DESCRIPTION = auto()
    PARTIAL_NAME = auto()
    TERM = auto()  # an acronym or a defined term that stands for a name
    GLOSSED_TERM = auto()  # one whose meaning is too long to take its place


class Reference(NamedTuple):
    kind: Kind
    tokens: Span
    name: Name
    later: tuple[int, ...] = ()  # the heads of its other mentions in the stretch


class Found(NamedTuple):
    references: list[Reference]
    unresolved: list[Span]  # characters


class References:
    """Of one result, whose text is prose."""

    def __init__(self, result: Resolution, namer: Namer) -> None:
        self._parse, self._namer = parse, _ = result.parse, namer
        self._identities = identities(result)
        self._pronouns = {pronoun.span: pronoun for pronoun in result.pronouns}
        groups = [[mention_at(parse, parse.token_span(s)) for s in c] for c in result.clusters]
        taken = {mention.key for group in groups for mention in group}
        self.groups = groups + [[m] for m in detect_mentions(parse) if m.key not in taken]
        numbered = ((m.head, n, m) for n, group in enumerate(self.groups) for m in group)
        self._by_head = sorted(numbered)
        self.full_names = FullNames(parse, self.groups, result.corrected)
        self._terms, self._corrected = Terms(parse, result.corrected), result.corrected
        self._voices = unnamed_voices(parse, result.people)

    def within(self, characters: Span) -> Found:
        stretch = self._parse.token_span(characters)
        found, members = self._of_terms(stretch), defaultdict(list)
        terms = {token for reference in found.references for token in range(*reference.tokens)}
        terms.update(t for span in found.unresolved for t in range(*self._parse.token_span(span)))
        first, last = (bisect_left(self._by_head, (edge,)) for edge in stretch)
        for _, number, mention in self._by_head[first:last]:
            members[number].append(mention)
        for number, mentions in members.items():
            heads = [mention.head for mention in mentions]
            if terms.isdisjoint(heads) and self._terms.defining.isdisjoint(heads):
                self._add_entity(found, number, mentions, characters)
        return Found(sorted(found.references, key=lambda r: r.tokens), sorted(found.unresolved))

    def _of_terms(self, stretch: Span) -> Found:
        parse, found = self._parse, Found([], [])
        for tokens, later, (term, meaning, is_glossed) in self._terms.unexplained_in(stretch):
            if meaning is None:
                found.unresolved.append(parse.char_span(tokens))
                continue
            longer = len(parse.words[tokens[1] - 1]) - len(parse.words[term[1] - 1])
            name = self._namer.as_written(meaning, plural=longer > 0, singular=longer < 0)
            kind = Kind.GLOSSED_TERM if is_glossed else Kind.TERM
            found.references.append(Reference(kind, tokens, name, later))
        return found

    def _add_entity(self, found: Found, number: int, own: Sequence[Mention], chunk: Span) -> None:
        """Only the first reference needs the name."""
        first, parse = own[0], self._parse
        names = [mention for mention in own if mention.kind == "proper"]
        if names and not self._points_back(first, chunk):
            fuller = [span for mention in names if (span := self.full_names.of(mention, number))]
            if len(fuller) == len(names):
                tokens, name = self.full_names.bare(names[0]), self._namer.as_written(fuller[0])
                found.references.append(Reference(Kind.PARTIAL_NAME, tokens, name))
            return
        said = {lemma for mention in own for lemma in parse.lemmas[slice(*mention.span)]}
        own = [m for m in own if m.kind != "pronoun" or not is_in_a_set_phrase(parse, m.head)]
        for place, mention in enumerate(own):
            if reference := self._reference(mention, number, first, said, chunk):
                later = tuple(other.head for other in own[place + 1 :])
                found.references.append(reference._replace(later=later))
                return
        if own and chunk[0] and self._is_doubtful(own, said, chunk):
            found.unresolved.append(parse.char_span(first.span))

    def _points_back(self, mention: Mention, chunk: Span) -> bool:
        pronoun = self._pronouns.get(self._parse.char_span(mention.span))
        is_third = pronoun and third_person(self._parse, mention.head)
        return (
            any(a.span[0] < chunk[0] for a in pronoun.antecedents)
            if pronoun and is_third
            else False
        )

    def _reference(
        self, mention: Mention, number: int, first: Mention, said: set[str], chunk: Span
    ) -> Reference | None:
        parse, span = self._parse, self._parse.char_span(mention.span)
        if pronoun := self._pronouns.get(span):
            kind, tokens, sources = Kind.PRONOUN, mention.span, self._sources_of(pronoun)
            if mention.head in self._voices and not sources and span not in self._corrected:
                given = Name(self._voices[mention.head].name, False, False, False, ())
                return Reference(kind, tokens, given)
        elif mention.kind == "list":
            return None
        elif (identity := self._identities.get(span)) and self._tells_more(identity, first, said):
            kind, tokens = Kind.DESCRIPTION, (mention.start, mention.head + 1)
            least = _SURE_OF_A_RELATION if parse.dependents(mention.head, "poss") else SURE
            sources = [identity.span] if identity.chance >= least else []
        else:
            return None
        if all(chunk[0] <= start < chunk[1] for start, _ in sources):
            return None
        full = (self.full_names.mention_for(source, number) for source in sources)
        asked = Pronoun(
            span, pronoun.text if pronoun else "it", 1, tuple(Antecedent(s, "") for s in full)
        )
        name = self._namer.name(asked, mention.head)
        return (
            Reference(kind, tokens, name) if name and parse.deps[mention.head] != "attr" else None
        )

    def _sources_of(self, pronoun: Pronoun) -> list[Span]:
        """For each antecedent, its name if that is sure enough, or else itself."""
        form = pronoun_form(self._parse, self._parse.token_span(pronoun.span)[0])
        if pronoun.probability < SURE_OF_A_PRONOUN:
            return []
        if form and form.person < 3 and len(pronoun.antecedents) == 1:
            own = self._identities.get(pronoun.span)
            return [own.span] if own and own.is_name and own.chance >= SURE else []
        sources = []
        for antecedent in pronoun.antecedents:
            identity = self._identities.get(antecedent.span)
            if identity and identity.is_name and identity.chance * pronoun.probability >= SURE:
                sources.append(identity.span)
            elif form and form.person == 3:
                sources.append(antecedent.span)
        return sources

    def _tells_more(self, identity: Identity, first: Mention, said: set[str]) -> bool:
        """Whether the entity's name or first description has lemmas beyond those `said` of it in
        the chunk."""
        parse = self._parse
        source = mention_at(parse, parse.token_span(identity.span))
        words = [source.head, *parse.dependents(source.head, "compound", "amod")]
        if identity.is_name:
            words += (token for token in range(*source.span) if parse.pos[token] == "PROPN")
        elif parse.lowered[first.start] not in _DEFINITE:
            return False
        return any(parse.lemmas[token] not in said for token in words)

    def _is_doubtful(self, own: Sequence[Mention], said: set[str], chunk: Span) -> bool:
        parse, first = self._parse, own[0]
        span = parse.char_span(first.span)
        identity, pronoun = self._identities.get(span), self._pronouns.get(span)
        is_outside = identity is not None and not chunk[0] <= identity.span[0] < chunk[1]
        if pronoun is None:
            is_pointing = parse.lowered[first.start] in _POINTING
            if identity is None or identity.span == span:
                return is_pointing and first.start < first.head
            return is_outside and self._tells_more(identity, first, said)
        form = pronoun_form(parse, first.head)
        if any(mention.kind != "pronoun" for mention in own) and not is_outside:
            return False
        if pronoun.antecedents:
            return any(not chunk[0] <= a.span[0] < chunk[1] for a in pronoun.antecedents)
        is_empty = (
            form is not None and form.gender == "neuter" and pronoun.probability < _DOUBTED_IT
        )
        return is_outside or (form is not None and form.person == 3 and not is_empty)
