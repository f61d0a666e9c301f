"""How much an entity is on the reader's mind, and how well its nouns fit the context."""

from bisect import bisect_right

from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question


@EntitySource.register("prominence")
class Prominence(EntitySource):
    grounds = {
        "1": "has been mentioned once",
        "2": "has been mentioned twice",
        "3-4": "has been mentioned a few times",
        "5-9": "has been mentioned several times",
        "10-29": "has been mentioned often",
        "30+": "has been mentioned very often",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        return self.values[bisect_right((2, 3, 5, 10, 30), option.profile.size)]


@EntitySource.register("recency")
class Recency(EntitySource):
    grounds = {
        "this sentence": "was last mentioned in this sentence",
        "last sentence": "was last mentioned in the sentence before",
        "2-3 sentences": "was last mentioned two or three sentences ago",
        "4-9 sentences": "was last mentioned several sentences ago",
        "10+ sentences": "was last mentioned long ago",
        "later": "is not mentioned until later",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        if option.profile.latest < 0:
            return "later"
        distance = question.facts.sentence - question.scene[option.profile.latest].sentence
        return self.values[bisect_right((1, 2, 4, 10), distance)]


@EntitySource.register("noun_fit")
class NounFit(EntitySource):
    """A second opinion on a pronoun, which a mistake in a chain of pronouns cannot sway."""

    grounds = {
        "none": "has no noun nearby that fits the context",
        "slight": "has a noun that barely fits the context",
        "some": "has a noun that may fit the context",
        "good": "has a noun that fits the context",
        "best": "has the noun that fits the context best",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        return self.values[bisect_right((0.01, 0.1, 0.5, 0.9), option.noun_share)]
