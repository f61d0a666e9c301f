"""The mention that names an entity for a pronoun."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from kcoref.decode.linking import Linker
from kcoref.decode.sameness import REACH, sameness
from kcoref.models.shared.scores import Scores
from kcoref.text.pronouns import names_nothing

_LATEST_NOUNS = 5
_NEARLY_AS_SURE = 0.9  # of the surest one's chance


class Antecedents:
    def __init__(self, scores: Scores, linker: Linker) -> None:
        entities = linker.entities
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
        self._surer = dict(self._past_doubtful_nouns(linker))

    def sure(self, member: int, pronoun: int) -> int | None:
        """As `nearest`, for the model's own choice. One noun that was wrongly drawn into an entity
        would otherwise be the answer for every pronoun after it."""
        noun = self._surer.get(pronoun)
        return self.nearest(member, pronoun) if noun is None else self._apposed_name.get(noun, noun)

    def nearest(self, member: int, pronoun: int) -> int | None:
        """The nearest earlier mention of `member`'s entity that is no pronoun, else the next.
        Of an apposition, it is the name."""
        nouns = self._nouns.get(self._entities.of(member))
        if not nouns:
            return None
        noun = nouns[max(0, self._count_before(nouns, pronoun) - 1)]
        return self._apposed_name.get(noun, noun)

    def _count_before(self, nouns: list[int], pronoun: int) -> int:
        start = self._mentions[pronoun].start
        return bisect_right(nouns, start, key=lambda noun: self._mentions[noun].end)

    def _past_doubtful_nouns(self, linker: Linker) -> Iterator[tuple[int, int]]:
        """For each pronoun with several to choose from, the nearest that is nearly the surest."""
        latest = {}
        for pronoun, choice in linker.choices.items():
            if choice.candidate >= 0 and pronoun in linker.shares:
                nouns = self._nouns.get(self._entities.of(choice.candidate), [])
                end = self._count_before(nouns, pronoun)
                some = nouns[max(0, end - _LATEST_NOUNS) : end][::-1]
                if len(near := [noun for noun in some if pronoun - noun < REACH]) > 1:
                    latest[pronoun] = near
        rows = sameness(max(latest, default=-1) + 1, linker.shares, self._entities.links)
        for mention, row in enumerate(rows):
            if mention in latest:
                chances = row.take(latest[mention], mode="wrap").tolist()
                least = _NEARLY_AS_SURE * max(chances)
                pairs = zip(latest[mention], chances, strict=True)
                yield mention, next(noun for noun, chance in pairs if chance >= least)
