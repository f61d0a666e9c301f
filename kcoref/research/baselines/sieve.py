"""The multi-pass sieve (Raghunathan et al. 2010): rules in falling order of precision."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from kcoref.document import Parse
from kcoref.research.baselines.profiles import Profile, in_construction, profiles
from kcoref.text.mentions import Mention

PRONOUN_REACH = 3  # sentences


@dataclass(eq=False)
class _Cluster:
    """It pools what its mentions say."""

    members: list[int]
    heads: set[str]
    words: set[str]
    attributes: list[set[str]]

    def absorb(self, other: "_Cluster") -> None:
        self.members = sorted(self.members + other.members)
        self.heads |= other.heads
        self.words |= other.words
        for own, added in zip(self.attributes, other.attributes, strict=True):
            own |= added


Rule = Callable[[int, int], bool]  # of an anaphor and a candidate


def sieve(parse: Parse, mentions: Sequence[Mention]) -> list[int]:
    """Each mention's entity."""
    return _Sieve(parse, mentions).entities()


class _Sieve:
    def __init__(self, parse: Parse, mentions: Sequence[Mention]) -> None:
        self._parse, self._profiles = parse, profiles(parse, mentions)
        self._clusters = [_alone(index, profile) for index, profile in enumerate(self._profiles)]
        self._by_sentence: list[list[int]] = [[] for _ in parse.sentences]
        for index in sorted(range(len(mentions)), key=lambda i: self._profiles[i].depth):
            self._by_sentence[self._profiles[index].sentence].append(index)

    def entities(self) -> list[int]:
        head, words, modifiers = self._head_match, self._word_inclusion, self._modifiers_fit
        self._run(self._exact_match, pronouns=False)
        self._run(self._construction, pronouns=None)
        self._run(lambda a, c: head(a, c) and words(a, c) and modifiers(a, c), pronouns=False)
        self._run(lambda a, c: head(a, c) and words(a, c), pronouns=False)
        self._run(lambda a, c: head(a, c) and modifiers(a, c), pronouns=False)
        self._run(self._relaxed_head_match, pronouns=False)
        self._run(self._agreement, pronouns=True)
        return [cluster.members[0] for cluster in self._clusters]

    def _run(self, rule: Rule, *, pronouns: bool | None) -> None:
        """Only a cluster's first mention looks for an antecedent. None is for all kinds."""
        clusters = self._clusters
        for anaphor, profile in enumerate(self._profiles):
            if clusters[anaphor].members[0] != anaphor or pronouns == (not profile.is_pronoun):
                continue
            found = next((c for c in self._candidates(anaphor) if rule(anaphor, c)), None)
            if found is not None:
                clusters[found].absorb(absorbed := clusters[anaphor])
                for member in absorbed.members:
                    clusters[member] = clusters[found]

    def _candidates(self, anaphor: int) -> Iterator[int]:
        """Its own sentence and then the nearer ones, each from the top of the parse down."""
        own = self._profiles[anaphor]
        first = max(0, own.sentence - PRONOUN_REACH) if own.is_pronoun else 0
        sentences = reversed(self._by_sentence[first : own.sentence + 1])
        return (index for index in chain.from_iterable(sentences) if index < anaphor)

    def _exact_match(self, anaphor: int, candidate: int) -> bool:
        return self._profiles[anaphor].text == self._profiles[candidate].text

    def _construction(self, anaphor: int, candidate: int) -> bool:
        return in_construction(self._parse, self._profiles[candidate], self._profiles[anaphor])

    def _head_match(self, anaphor: int, candidate: int) -> bool:
        own, other = self._profiles[anaphor], self._profiles[candidate]
        matches = own.head in self._clusters[candidate].heads
        return matches and not own.indefinite and not own.nests_with(other)

    def _word_inclusion(self, anaphor: int, candidate: int) -> bool:
        return self._clusters[anaphor].words <= self._clusters[candidate].words

    def _modifiers_fit(self, anaphor: int, candidate: int) -> bool:
        return self._profiles[anaphor].modifiers <= self._profiles[candidate].modifiers

    def _relaxed_head_match(self, anaphor: int, candidate: int) -> bool:
        """For two names: the head may be any word of the candidate's cluster."""
        own, other = self._profiles[anaphor], self._profiles[candidate]
        names = own.mention.kind == other.mention.kind == "proper"
        return names and not own.nests_with(other) and self._word_inclusion(anaphor, candidate)

    def _agreement(self, anaphor: int, candidate: int) -> bool:
        pooled = (self._clusters[index].attributes for index in (anaphor, candidate))
        agree = all(not own or not other or own & other for own, other in zip(*pooled, strict=True))
        return agree and not self._profiles[anaphor].nests_with(self._profiles[candidate])


def _alone(index: int, profile: Profile) -> _Cluster:
    named = not profile.is_pronoun
    return _Cluster(
        [index],
        {profile.head} if named else set(),
        set(profile.words) if named else set(),
        [{value} - {""} for value in profile.attributes],
    )
