"""What is known of an entity so far."""

from collections.abc import Iterable
from typing import TypeVar

from kcoref.knowledge.facts import Facts, Name, Place
from kcoref.knowledge.lexicon import HUMAN

Key = TypeVar("Key")

_WEIGHT_OF_A_NAME = 2  # against a description, as to an entity's kind
_SETTLING = 5  # uses of he or she


class Profile:
    """Mentions are indices. Those that are joined ahead of linking count from the start, but
    `latest` and the places hold only what linking has passed."""

    def __init__(self, mention: int, facts: Facts) -> None:
        self.size = 1
        self.pronouns = {facts.pronoun: 1} if facts.pronoun else {}
        is_known = not facts.pronoun and facts.kind != "unknown"
        self.kinds = {facts.kind: _WEIGHT_OF_A_NAME if facts.name else 1} if is_known else {}
        self.numbers = {facts.number: 1} if facts.number != "either" else {}
        self.names = {facts.name: 1} if facts.name else {}
        self.name_words = set(facts.name.words if facts.name else ())
        self.modifiers = {facts.noun: set(facts.modifiers)} if facts.noun else {}  # by noun
        self.latest = -1
        self.noun = -1 if facts.pronoun else mention  # which a pronoun would get as its antecedent
        self.spoke: Place | None = None
        self.called: Place | None = None
        self.narrates = False

    @property
    def name(self) -> Name | None:
        return commonest(self.names)

    @property
    def gender(self) -> str:
        """He or she, by the pronouns so far and else by the nouns; or nothing."""
        lead = self.pronouns.get("he", 0) - self.pronouns.get("she", 0)
        return "he" if lead > 0 else "she" if lead < 0 else self._gender_of_nouns

    @property
    def named_gender(self) -> str:
        """By the nouns alone, if most of them make it a person."""
        return self._gender_of_nouns if commonest(self.kinds) in HUMAN else ""

    @property
    def _gender_of_nouns(self) -> str:
        lead = self.kinds.get("masculine", 0) - self.kinds.get("feminine", 0)
        return "he" if lead > 0 else "she" if lead < 0 else ""

    @property
    def has_settled_gender(self) -> bool:
        """Never for someone who has been both he and she from early on."""
        fewer, more = sorted(self.pronouns.get(pronoun, 0) for pronoun in ("he", "she"))
        return more >= _SETTLING * (1 + fewer)

    def pass_by(self, mention: int, facts: Facts) -> None:
        self.latest = mention
        self.noun = self.noun if facts.pronoun else mention
        if facts.pronoun == "I":
            self.spoke = facts.place
            self.narrates |= facts.place.quote < 0
        if facts.is_called:
            self.called = facts.place

    def absorb(self, other: "Profile") -> None:
        self.size += other.size
        _add(self.pronouns, other.pronouns.items())
        _add(self.kinds, other.kinds.items())
        _add(self.numbers, other.numbers.items())
        _add(self.names, other.names.items())
        self.name_words |= other.name_words
        for noun, modifiers in other.modifiers.items():
            self.modifiers.setdefault(noun, set()).update(modifiers)
        self.latest, self.noun = max(self.latest, other.latest), max(self.noun, other.noun)
        self.spoke = _later(self.spoke, other.spoke)
        self.called = _later(self.called, other.called)
        self.narrates |= other.narrates


def commonest(counts: dict[Key, int]) -> Key | None:
    return max(counts, key=counts.__getitem__, default=None)


def _add(counts: dict[Key, int], more: Iterable[tuple[Key, int]]) -> None:
    for key, count in more:
        counts[key] = counts.get(key, 0) + count


def _later(one: Place | None, other: Place | None) -> Place | None:
    return max(one, other, key=lambda place: place[::-1]) if one and other else one or other
