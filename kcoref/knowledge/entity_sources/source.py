"""What a source on entities is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from kcoref.knowledge.facts import Facts, Scene
from kcoref.knowledge.profile import Profile
from kcoref.knowledge.source import KnowledgeSource


class Option(NamedTuple):
    """An entity that pruning has left."""

    profile: Profile
    listed: tuple[str, ...]  # the pronouns that the user has given it
    noun_share: float  # its nouns' share of a pronoun's softmax over nouns alone


class Question(NamedTuple):
    """Which entity is this anaphor's?"""

    scene: Scene
    anaphor: int
    facts: Facts
    profile_of: Callable[[int], Profile]  # of a mention


class EntitySource(KnowledgeSource):
    """Sorts each (anaphor, entity) into one of `grounds`. It is asked about nouns too."""

    grounds: ClassVar[Mapping[str, str]]  # value -> what that says of the entity, in words

    def __init__(self) -> None:
        self.values = tuple(self.grounds)

    def judge(self, question: Question, options: Sequence[Option]) -> Iterable[str]:
        return [self.judge_one(question, option) for option in options]

    def judge_one(self, question: Question, option: Option) -> str:
        raise NotImplementedError
