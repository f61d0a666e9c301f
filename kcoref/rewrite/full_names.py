"""The full name behind a bare surname or first name."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from kcoref.document import Parse, Span
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN, load_lexicon
from kcoref.knowledge.roster import after_titles, third_person
from kcoref.text.mentions import Mention, mention_at

_LONGEST = 5  # words
_OF_PLACE = ("in", "near", "across", "throughout", "outside")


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
        return self.bare(fuller) if fuller else None

    def mention_for(self, characters: Span, entity: int) -> Span:
        """In characters: the mention with this one's full name, which may be itself."""
        mention = mention_at(self._parse, self._parse.token_span(characters))
        fuller = self._fuller(mention, entity) if mention.kind == "proper" else None
        return self._parse.char_span(fuller.span) if fuller else characters

    def _fuller(self, mention: Mention, entity: int) -> Mention | None:
        """From its entity, or for a surname, from the whole text. All such names must agree."""
        words = self._words(mention)
        known = self._by_entity.get((entity, words[-1]))
        if len(words) > 1 and self._kinds.of(self._parse, mention) in HUMAN:
            return None
        if not known and entity not in self._apart and self._may_be_a_surname(mention):
            known = self._by_surname.get(words[0])
        fuller = {name: m for name, m in (known or {}).items() if set(words) < set(name)}
        shortest = min(fuller, key=len, default=())
        return fuller.get(shortest) if all(set(shortest) <= set(n) for n in fuller) else None

    def _may_be_a_surname(self, mention: Mention) -> bool:
        parse, head = self._parse, mention.head
        is_place = parse.deps[head] == "pobj" and parse.lowered[parse.heads[head]] in _OF_PLACE
        is_thing = self._kinds.lexicon.names.get(parse.lowered[head]) == "thing"
        return mention.start == head and not is_place and not is_thing

    def _words(self, mention: Mention) -> tuple[str, ...]:
        return tuple(self._parse.lowered[slice(*self.bare(mention))])
