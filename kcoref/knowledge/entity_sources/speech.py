"""Whether an entity is speaking or spoken to, or was so a turn or two ago."""

from collections.abc import Sequence

from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question
from kcoref.knowledge.facts import Place

_TURNS_AGO = ("now", "last turn", "two turns ago")


def _when(then: Place | None, now: Place) -> str:
    """A turn is a quotation, or outside any, a paragraph."""
    if then is None:
        return "never"
    if (then.quote < 0) != (now.quote < 0):
        return "in a quotation" if now.quote < 0 else "outside quotations"
    turns = now.paragraph - then.paragraph if now.quote < 0 else now.quote - then.quote
    return _TURNS_AGO[turns] if 0 <= turns < len(_TURNS_AGO) else "earlier"


@EntitySource.register("speaking")
class Speaking(EntitySource):
    grounds = {
        "never": "has not spoken",
        "now": "is speaking",
        "last turn": "spoke in the turn before",
        "two turns ago": "spoke two turns ago",
        "earlier": "spoke earlier",
        "in a quotation": "has spoken in a quotation",
        "outside quotations": "is the narrator, and this is a quotation",
        "narrator": "is the narrator",
        "tagged": "is said to say this",
        "tagged before": "is said to say the quotation before",
    }

    def judge(self, question: Question, options: Sequence[Option]) -> list[str]:
        scene, place = question.scene, question.facts.place

        def is_tagged(quote: int, option: Option) -> bool:
            if quote < 0 or (tag := scene.tags[quote]) is None:
                return False
            name = scene[tag].name if tag > question.anaphor else None  # not linked yet
            is_namesake = name is not None and option.profile.name_words.issuperset(name.words)
            return is_namesake or question.profile_of(tag) is option.profile

        def value(option: Option) -> str:
            when = _when(option.profile.spoke, place)
            if is_tagged(place.quote, option):
                return "tagged"
            if when != "now" and is_tagged(place.quote - 1, option):
                return "tagged before"
            is_narration = option.profile.narrates and place.quote < 0
            return "narrator" if is_narration and when not in _TURNS_AGO else when

        return list(map(value, options))


@EntitySource.register("spoken_to")
class SpokenTo(EntitySource):
    grounds = {
        "never": "has not been spoken to",
        "now": "is being spoken to",
        "last turn": "was spoken to in the turn before",
        "two turns ago": "was spoken to two turns ago",
        "earlier": "was spoken to earlier",
        "in a quotation": "has been spoken to in a quotation",
        "outside quotations": "has been spoken to outside quotations",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        return _when(option.profile.called, question.facts.place)
