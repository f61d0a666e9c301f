"""A *they* that sums up separate mentions. The corpora hold too few to learn from, so this is a
rule: two or more of a kind, and no plural for the pronoun to stand for."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form

_COMPANY = ("with", "to", "by")
_COMPARED = ("with", "against", "than", "before", "to", "beside")
_OF_SEVERAL = frozenset({"both", "each", "together", "all"})
_SUBJECTS = ("nsubj", "nsubjpass")
_MOST_SUBJECTS = 4
_DOUBTFUL = 0.6  # judged: enough to answer, and too little to rewrite


class Couple(NamedTuple):
    members: tuple[int, ...]
    chance: float


class Couples:
    """Without `of_any_kind`, only two people who take part in one event."""

    def __init__(
        self, parse: Parse, mentions: Sequence[Mention], kinds: Kinds, *, of_any_kind: bool
    ) -> None:
        self._parse, self._mentions, self._kinds = parse, mentions, kinds
        self._of_any_kind = of_any_kind

    def before(self, pronoun: int) -> Couple | None:
        near = self._singulars(pronoun, sentences=1)
        people = {head: index for head, index in near.items() if self._sort(index) == "person"}
        if members := self._subject_and_partner(people):
            return Couple(members, 1.0)
        if not self._of_any_kind:
            return None
        is_stressed = self.is_of_several(pronoun)
        names = {head: i for head, i in near.items() if self._sort(i) in ("person", "name")}
        members = self._subject_and_partner(names) or self._compared(near)
        if not members and self._parse.deps[self._mentions[pronoun].head] in _SUBJECTS:
            members = self._subjects_in_a_row(pronoun)
        return Couple(members, 1.0 if is_stressed else _DOUBTFUL) if members else None

    def is_of_several(self, pronoun: int) -> bool:
        """As in "they both" and "they were all"."""
        parse, head = self._parse, self._mentions[pronoun].head
        is_subject = self._of_any_kind and parse.deps[head] in _SUBJECTS
        following = parse.lowered[head + 1 : head + 2 + is_subject]
        return self._of_any_kind and not _OF_SEVERAL.isdisjoint(following)

    def _sort(self, index: int) -> str:
        """Person, name or thing for one of those, and else nothing."""
        parse, mention = self._parse, self._mentions[index]
        if mention.kind == "list":
            return ""
        if form := pronoun_form(parse, mention.head):
            return "person" if form.gender in ("masculine", "feminine") else ""
        kind, tag = self._kinds.of(parse, mention), parse.tags[mention.head]
        if tag in ("NN", "NNP") and kind in HUMAN:
            return "person"
        word = parse.words[mention.head]  # the tagger misses rare names
        is_rare = not word.islower() and parse.lemmas[mention.head] not in self._kinds.lexicon.nouns
        is_name = mention.kind == "proper" or (is_rare and mention.kind != "pronoun")
        is_bare = is_name and not parse.dependents(mention.head, "det")
        return "name" if is_bare else "thing" if tag in ("NN", "NNP") else ""

    def _singulars(self, pronoun: int, *, sentences: int) -> dict[int, int]:
        """By head, from so many sentences before the pronoun's."""
        parse, head = self._parse, self._mentions[pronoun].head
        first = parse.sentences[max(0, parse.sentence_of[head] - sentences)][0]
        start = bisect_left(self._mentions, first, hi=pronoun, key=lambda mention: mention.head)
        return {self._mentions[i].head: i for i in range(start, pronoun) if self._sort(i)}

    def _subject_and_partner(self, parties: dict[int, int]) -> tuple[int, ...]:
        parse = self._parse
        for token in sorted(parties, reverse=True):
            verb = parse.heads[token]
            if parse.deps[token] == "pobj" and parse.lowered[verb] in _COMPANY:
                verb = parse.heads[verb]
            elif parse.deps[token] not in ("dobj", "dative"):
                continue
            for subject in parse.dependents(verb, *_SUBJECTS):
                if subject in parties and not parse.dependents(subject, "conj"):
                    return parties[subject], parties[token]
        return ()

    def _compared(self, near: dict[int, int]) -> tuple[int, ...]:
        """As in "tested this against that"."""
        parse = self._parse
        for token in sorted(near, reverse=True):
            preposition = parse.heads[token]
            if parse.deps[token] == "pobj" and parse.lowered[preposition] in _COMPARED:
                word = parse.heads[preposition]
                word = parse.heads[word] if parse.pos[word] == "ADJ" else word
                for first in (
                    word,
                    *parse.dependents(word, "dobj"),
                    *parse.dependents(word, "nsubj"),
                ):
                    if first in near and self._are_alike(near[first], near[token]):
                        return near[first], near[token]
        return ()

    def _subjects_in_a_row(self, pronoun: int) -> tuple[int, ...]:
        """Those of the sentences just before, as far back as they are of a kind."""
        parse = self._parse
        subjects = {
            parse.sentence_of[head]: index
            for head, index in self._singulars(pronoun, sentences=_MOST_SUBJECTS).items()
            if parse.deps[head] in _SUBJECTS and parse.deps[parse.heads[head]] == "ROOT"
        }
        members: list[int] = []
        sentence = parse.sentence_of[self._mentions[pronoun].head] - 1
        while sentence in subjects and self._are_alike(
            subjects[sentence], (*members, subjects[sentence])[0]
        ):
            members.insert(0, subjects[sentence])
            sentence -= 1
        return tuple(members) if len(members) > 1 else ()

    def _are_alike(self, one: int, other: int) -> bool:
        if {self._mentions[index].kind for index in (one, other)} == {"proper"}:
            return True
        return self._sort(one) == self._sort(other)
