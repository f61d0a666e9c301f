"""What one mention says of its entity, and where in the talk it stands."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN
from kcoref.knowledge.plurality import number_of
from kcoref.knowledge.roster import is_title, third_person
from kcoref.text.attribution import tag_subject
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import find_quotes, paragraph_starts

_SPEECH_PRONOUNS = {(1, "singular"): "I", (1, "plural"): "we"}
_MODIFIERS = ("amod", "compound", "nummod", "nmod")
_INDEFINITE = frozenset({"a", "an", "another", "some", "any", "each", "every", "no"})
_POINTING_BACK = frozenset({"same", "said", "whole", "entire", "very", "own", "aforementioned"})
_SHORT_TITLES = {"doctor": "dr", "professor": "prof", "mister": "mr", "captain": "capt"}


class Name(NamedTuple):
    """In lower case, without full stops."""

    title: str
    words: tuple[str, ...]


class Place(NamedTuple):
    quote: int  # -1 outside any
    paragraph: int


class Facts(NamedTuple):
    pronoun: str  # he, she, it, they, I, we, you, or nothing for a noun
    kind: str  # as `Kinds` has them
    number: str
    name: Name | None
    noun: str  # the head's lemma
    modifiers: frozenset[str]
    is_indefinite: bool
    is_called: bool  # a "you", or the "Ann" of "Come, Ann."
    sentence: int
    place: Place


class Scene:
    """One text's mentions. The facts of each are found when first asked for."""

    def __init__(self, parse: Parse, mentions: Sequence[Mention], kinds: Kinds) -> None:
        self.parse, self.mentions, self.kinds = parse, mentions, kinds
        self.at_head = {m.head: index for index, m in enumerate(mentions) if m.kind != "list"}
        quotes = find_quotes(parse)
        self._quote_edges = [edge for quote in quotes for edge in quote.tokens]
        self._paragraphs = paragraph_starts(parse)
        tags = (tag_subject(parse, quotes, index) for index in range(len(quotes)))
        self.tags = [None if tag is None else self.at_head.get(tag) for tag in tags]  # by quote
        self._facts: list[Facts | None] = [None] * len(mentions)

    def __getitem__(self, index: int) -> Facts:
        facts = self._facts[index]
        if facts is None:
            facts = self._facts[index] = self._facts_of(self.mentions[index])
        return facts

    def _facts_of(self, mention: Mention) -> Facts:
        parse, head = self.parse, mention.head
        edges = bisect_right(self._quote_edges, head)
        place = Place(edges // 2 if edges % 2 else -1, bisect_right(self._paragraphs, head))
        form = pronoun_form(parse, head) if mention.kind == "pronoun" else None
        pronoun = ""
        if form:
            spoken = _SPEECH_PRONOUNS.get((form.person, form.number), "you")
            pronoun = third_person(parse, head) if form.person == 3 else spoken
        kind = "group" if mention.kind == "list" else self.kinds.of(parse, mention)
        modifiers = {parse.lemmas[token] for token in parse.dependents(head, *_MODIFIERS)}
        return Facts(
            pronoun,
            kind,
            number_of(parse, mention, self.kinds),
            self._name(mention, kind) if mention.kind == "proper" else None,
            "" if form else parse.lemmas[head],
            frozenset(modifiers - _POINTING_BACK),
            parse.lowered[mention.start] in _INDEFINITE,
            pronoun == "you" or (kind in HUMAN and not form and _is_vocative(parse, mention)),
            parse.sentence_of[head],
            place,
        )

    def _name(self, mention: Mention, kind: str) -> Name:
        parse, first, last = self.parse, mention.head, mention.head
        while first > mention.start and parse.pos[first - 1] == "PROPN":
            first -= 1
        is_person = kind in HUMAN
        for token in range(last + 1, mention.end):
            if parse.pos[token] in ("PROPN", "NUM"):
                last = token
            elif is_person or parse.lowered[token] not in ("of", "for", "&", "and", "the"):
                break
        words = [
            parse.lowered[token].rstrip(".")
            for token in range(first, last + 1)
            if token == mention.head or parse.pos[token] in ("PROPN", "NUM")
        ]
        title = ""
        while is_person and len(words) > 1 and is_title(words[0], self.kinds.lexicon):
            title = words.pop(0)
        return Name(_SHORT_TITLES.get(title, title), tuple(words))


def _is_vocative(parse: Parse, mention: Mention) -> bool:
    first, last = parse.sentences[parse.sentence_of[mention.head]]
    opens = mention.start == first or parse.words[mention.start - 1] in (",", '"', "'")
    closes = mention.end == last or parse.words[mention.end] in (",", ".", "!", "?", ";")
    return opens and closes and parse.deps[mention.head] not in ("nsubj", "nsubjpass", "conj")
