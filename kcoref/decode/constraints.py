"""The user's names and speakers as constraints on linking."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kcoref.decode.disjoint_sets import Entities
from kcoref.document import Person
from kcoref.knowledge.cast import Cast
from kcoref.knowledge.roster import Occurrence, third_person
from kcoref.models.shared.scores import Scores, total_scores

DECISIVE = 1000.0  # the score of the user's word: far beyond any that a model gives


@dataclass(frozen=True)
class Constraints:
    """A text's cast, and the scores of its readings, keyed as by `stand_ins.readings`."""

    cast: Cast
    readings: Mapping[str, Scores]

    def reading(self, scores: Scores, anaphor: int) -> Scores:
        mention = scores.mentions[anaphor]
        pronoun = third_person(scores.parse, mention.head) if mention.kind == "pronoun" else ""
        return self.readings.get(pronoun, self.readings[""])

    def total_scores(self, scores: Scores) -> np.ndarray:
        """Each anaphor's row comes from its own reading."""
        totals = {id(reading): total_scores(reading) for reading in self.readings.values()}
        total = total_scores(scores)
        for row, anaphor in enumerate(scores.candidates.anaphors.tolist()):
            total[row] = totals[id(self.reading(scores, anaphor))][row]
        return total

    def with_mentions_of(self, scores: Scores) -> "Constraints":
        readings = {key: replace(s, mentions=scores.mentions) for key, s in self.readings.items()}
        return replace(self, readings=readings)


class _Traits(NamedTuple):
    """What an entity has gathered so far."""

    person: Person | None = None
    pronouns: frozenset[str] = frozenset()
    several: bool = False  # it has a coordination


class ConstrainedEntities(Entities):
    """Each person's mentions start out joined, and no later link may contradict the cast."""

    def __init__(self, scores: Scores, cast: Cast) -> None:
        super().__init__(len(scores.mentions))
        self.ruled_out: dict[int, dict[int, str]] = {}  # anaphor -> candidate -> the reason
        self.occurrences = _named_mentions(scores, cast)
        self._traits = []
        members, names = defaultdict(list), defaultdict(list)
        for index, mention in enumerate(scores.mentions):
            traits = _Traits(several=mention.kind == "list")
            if found := self.occurrences.get(index):
                traits = _Traits(found.person)
            elif mention.kind == "pronoun":
                pronouns = frozenset({third_person(scores.parse, mention.head)} - {""})
                traits = _Traits(cast.voices.get(mention.head), pronouns)
            if index in scores.fixed and scores.fixed[index].is_correction:
                traits = _Traits()  # a correction overrules the list
            self._traits.append(traits)
            if traits.person:
                members[traits.person].append(index)
            if traits.person and found:
                names[traits.person].append(index)
        for person, mentions in members.items():
            for index in mentions:
                self.join(mentions[0], index)
                if (own := names[person]) and index not in self.occurrences:
                    self.required[index] = own[max(0, bisect_left(own, index) - 1)]

    def join(self, first: int, second: int, chance: float = 1.0) -> None:
        a, b = self._traits[self.of(first)], self._traits[self.of(second)]
        super().join(first, second, chance)
        merged = _Traits(a.person or b.person, a.pronouns | b.pronouns, a.several or b.several)
        self._traits[self.of(first)] = merged

    def may_join(self, first: int, second: int) -> bool:
        a, b = self._traits[self.of(first)], self._traits[self.of(second)]
        return not (_conflict(a, b) or _conflict(b, a))

    def adjusted(self, anaphor: int, candidates: np.ndarray, scores: np.ndarray) -> np.ndarray:
        own, scores = self._traits[self.of(anaphor)], scores.copy()
        reasons = {}
        for column, candidate in enumerate(candidates.tolist()):
            if candidate >= 0:
                other = self._traits[self.of(candidate)]
                if reason := _conflict(other, own) or _conflict(own, other):
                    reasons[candidate] = reason
                    scores[column] -= DECISIVE
        if own.pronouns or own.person:
            self.ruled_out[anaphor] = reasons
        return scores

    def listed_pronouns(self, mention: int) -> tuple[str, ...]:
        person = self._traits[self.of(mention)].person
        return person.pronouns if person else ()


def _conflict(known: _Traits, other: _Traits) -> str:
    person = known.person
    if person is None:
        return ""
    if other.person and other.person != person:
        return f"{person.name} is not {other.person.name}"
    if other.several:
        return f"{person.name} is not a coordination"
    if person.pronouns and not other.pronouns.issubset(person.pronouns):
        return f"{person.name} is listed as {'/'.join(person.pronouns)}"
    return ""


def _named_mentions(scores: Scores, cast: Cast) -> dict[int, Occurrence]:
    latest_first = reversed(list(enumerate(scores.mentions)))  # a correction's own come last
    by_head = {m.head: index for index, m in latest_first if m.kind != "list"}
    return {by_head[found.head]: found for found in cast.occurrences if found.head in by_head}
