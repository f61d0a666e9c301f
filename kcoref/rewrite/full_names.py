"""The full name behind a bare surname or first name."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from kcoref.decode.places import is_a_country
from kcoref.document import Parse, Span
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, load_lexicon
from kcoref.knowledge.roster import after_titles, third_person
from kcoref.text.mentions import Mention, mention_at

_LONGEST = 5  # words
_KIN = frozenset(
    "son daughter child father mother brother sister wife husband grandson granddaughter "  # noqa: SIM905
    "nephew niece uncle aunt cousin widow".split()
)
_OF_PLACE = ("in", "near", "across", "throughout", "outside")


def is_a_relative(parse: Parse, head: int) -> bool:
    """As in "the son of Otto Lenz" and "his father, Otto Lenz", who is not the text's Lenz."""
    above = parse.heads[head]
    above = parse.heads[above] if parse.lowered[above] == "of" else above
    return parse.deps[head] in ("pobj", "appos") and parse.lemmas[above] in _KIN


def is_whole_already(word: str, longer: Sequence[str]) -> bool:
    """The name "Sudan" is not short for "South Sudan", but "Jordan" may be for "Maria Jordan"."""
    return is_a_country(word) and longer[0] not in load_lexicon().first_names


class FullNames:
    """`groups` has each entity's mentions. `corrected` is in characters; most spans, in tokens."""

    def __init__(
        self, parse: Parse, groups: Sequence[Sequence[Mention]], corrected: Collection[Span]
    ) -> None:
        self._parse, self._kinds = parse, Kinds(load_lexicon())
        self._apart: set[int] = set()  # entities that are no person, or are as the user has said
        # By a word: the longer names that hold it, each with its first mention.
        self._by_entity: dict[tuple[int, str], dict[tuple[str, ...], Mention]] = defaultdict(dict)
        self._by_surname: dict[str, dict[tuple[str, ...], Mention]] = defaultdict(dict)
        for number, mentions in enumerate(groups):
            for mention in mentions:
                if (
                    parse.char_span(mention.span) in corrected
                    or third_person(parse, mention.head) == "it"
                ):
                    self._apart.add(number)
                words = self._words(mention) if mention.kind == "proper" else ()
                for word in words if 1 < len(words) <= _LONGEST else ():
                    self._by_entity[number, word].setdefault(words, mention)
                    if word == words[-1] and self._kinds.of(parse, mention) in HUMAN:
                        self._by_surname[word].setdefault(words, mention)

    def bare(self, mention: Mention) -> Span:
        """The run of proper nouns that ends in the head, without a person's titles."""
        parse, start = self._parse, mention.head
        while start > mention.start and (
            parse.pos[start - 1] == "PROPN"
            or parse.words[start - 1] in ("-", "&")
            or (parse.words[start - 1].istitle() and parse.deps[start - 1] in ("compound", "amod"))
        ):
            start -= 1
        if self._kinds.of(parse, mention) in HUMAN:
            start = after_titles(parse, (start, mention.head + 1), self._kinds.lexicon)
        return start, mention.head + 1

    def of(self, mention: Mention, entity: int) -> Span | None:
        """A fuller name than this one, without titles."""
        fuller = self._fuller(mention, entity)
        if fuller is None or self._is_part_of_another(mention):
            return None
        parse, (start, end) = self._parse, self.bare(fuller)
        if self._kinds.of(parse, fuller) not in HUMAN and parse.words[end : end + 1] == ["of"]:
            end = next(
                (t for t in range(end + 1, len(parse)) if parse.pos[t] != "PROPN"), len(parse)
            )
            end -= parse.words[end - 1] == "of"
        return start, end

    def mention_for(self, characters: Span, entity: int) -> Span:
        """In characters: the mention with this one's full name, which may be itself."""
        mention = mention_at(self._parse, self._parse.token_span(characters))
        fuller = self._fuller(mention, entity) if mention.kind == "proper" else None
        return self._parse.char_span(fuller.span) if fuller else characters

    def _fuller(self, mention: Mention, entity: int) -> Mention | None:
        """From its entity, or for a surname, from the whole text. All such names must agree."""
        parse, words = self._parse, self._words(mention)
        known = self._by_entity.get((entity, words[-1]))
        if len(words) > 1 and self._kinds.of(self._parse, mention) in HUMAN:
            return None
        if not known and entity not in self._apart and self._may_be_a_surname(mention):
            known = self._by_surname.get(words[0])
        fuller = {name: m for name, m in (known or {}).items() if set(words) < set(name)}
        fuller = {n: m for n, m in fuller.items() if self._may_shorten(m, n, mention)}
        fuller = {n: m for n, m in fuller.items() if not is_a_relative(parse, m.head)} or fuller
        shortest = min(fuller, key=len, default=())
        return fuller.get(shortest) if all(set(shortest) <= set(n) for n in fuller) else None

    def _is_part_of_another(self, mention: Mention) -> bool:
        """As in "the Minister of Transport" and "the Quill family"."""
        parse, head = self._parse, mention.head
        has_of = (
            parse.words[head + 1 : head + 2] == ["of"] and "PROPN" in parse.pos[head + 2 : head + 4]
        )
        is_family = parse.lemmas[parse.heads[head]] in ("family", "brother", "sister", "household")
        return has_of or (parse.deps[head] == "compound" and is_family)

    def _may_shorten(self, full: Mention, name: tuple[str, ...], short: Mention) -> bool:
        """Not "Germany" for "East Germany", nor an opening "Hope" for "Hope Scale"."""
        parse, word = self._parse, self._parse.lowered[short.head]
        if is_whole_already(word, name):
            return False
        if self._kinds.of(parse, full) in HUMAN or parse.lowered[short.start] == "the":
            return True
        opens = short.head == parse.sentences[parse.sentence_of[short.head]][0]
        is_common = opens and word in self._kinds.lexicon.nouns
        is_a_place = self._kinds.lexicon.names.get(word) == "thing" and name[-1] == word
        return not (is_common or is_a_place)

    def _may_be_a_surname(self, mention: Mention) -> bool:
        parse, head = self._parse, mention.head
        is_place = parse.deps[head] == "pobj" and parse.lowered[parse.heads[head]] in _OF_PLACE
        is_thing = self._kinds.lexicon.names.get(parse.lowered[head]) == "thing"
        return mention.start == head and not is_place and not is_thing

    def _words(self, mention: Mention) -> tuple[str, ...]:
        return tuple(self._parse.lowered[slice(*self.bare(mention))])
