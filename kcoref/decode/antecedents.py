"""The mention that names an entity for a pronoun."""

from bisect import bisect_right
from collections import defaultdict

from kcoref.decode.disjoint_sets import Entities
from kcoref.models.shared.scores import Scores
from kcoref.text.pronouns import names_nothing


class Antecedents:
    def __init__(self, scores: Scores, entities: Entities) -> None:
        self._mentions, self._entities = scores.mentions, entities
        self._nouns = defaultdict(list)
        self._apposed_name = {
            description: name
            for name, description in scores.appositions
            if entities.of(name) == entities.of(description)
        }
        for index, mention in sorted(enumerate(scores.mentions), key=lambda item: item[1].end):
            if mention.kind != "pronoun" and not names_nothing(scores.parse, mention.span):
                self._nouns[entities.of(index)].append(index)

    def nearest(self, member: int, pronoun: int) -> int | None:
        """The nearest earlier mention of `member`'s entity that is no pronoun, else the next.
        Of an apposition, it is the name."""
        nouns = self._nouns.get(self._entities.of(member))
        if not nouns:
            return None
        start = self._mentions[pronoun].start
        earlier = bisect_right(nouns, start, key=lambda noun: self._mentions[noun].end)
        noun = nouns[max(0, earlier - 1)]
        return self._apposed_name.get(noun, noun)
