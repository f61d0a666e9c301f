"""Whether an anaphor agrees with all that is known of an entity, and not one mention alone."""

from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question
from kcoref.knowledge.lexicon import HUMAN
from kcoref.knowledge.profile import commonest
from kcoref.knowledge.roster import PRONOUN_OF_GENDER

_OTHER_GENDER = {"he": "she", "she": "he"}
_ONE_PERSON = ("he", "she", "I", "you")
_COMPATIBLE = {
    "he": _ONE_PERSON,
    "she": _ONE_PERSON,
    "I": _ONE_PERSON,
    "you": (*_ONE_PERSON, "we", "they"),
    "we": ("you", "they", "it"),
    "they": ("you", "we"),
    "it": ("we",),
}
_PRONOUN_OF_KIND = {"masculine": "he", "feminine": "she", "thing": "it"}
_ESTABLISHED = 3  # uses


@EntitySource.register("pronouns_so_far")
class PronounsSoFar(EntitySource):
    grounds = {
        "none": "has had no pronoun yet",
        "same once": "has had this pronoun once",
        "same": "has had this pronoun all along",
        "mixed": "has had this pronoun among others",
        "compatible": "has had pronouns that go with this",
        "other gender once": "has had a pronoun of the other gender",
        "other gender": "has had pronouns of the other gender",
        "other once": "has had another pronoun",
        "other": "has had other pronouns",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        facts, used = question.facts, option.profile.pronouns
        own = facts.pronoun or _PRONOUN_OF_KIND.get(facts.kind, "")
        if own in option.listed:
            return "same"
        if not used:
            return "none"
        if not facts.pronoun and facts.number == "plural":
            own = "they"
        elif not own:
            fits = _ONE_PERSON if facts.kind == "person" else ("it", "they", "we")
            return "compatible" if facts.kind == "unknown" or commonest(used) in fits else "other"
        same, rival = used.get(own, 0), used.get(_OTHER_GENDER.get(own, ""), 0)
        other = sum(n for p, n in used.items() if p != own and p not in _COMPATIBLE[own])
        if rival > 2 * same:
            return "other gender" if rival >= _ESTABLISHED else "other gender once"
        if same:
            return "mixed" if 4 * (rival + other) > same else "same" if same > 1 else "same once"
        return "other" if other >= _ESTABLISHED else "other once" if other else "compatible"


@EntitySource.register("entity_kind")
class EntityKind(EntitySource):
    """By the votes of its names and descriptions."""

    grounds = {
        "unknown": "is of unknown kind",
        "same gender": "has this gender",
        "other gender": "has the other gender",
        "person": "is a person",
        "person, wanted none": "is a person, and this is not",
        "no person": "is no person",
        "animal": "is an animal",
        "group": "is a group, body or place",
        "thing": "is a thing",
        "same kind": "is of the same kind",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        facts, kinds = question.facts, option.profile.kinds
        if facts.pronoun in option.listed:
            return "same gender" if facts.pronoun in _OTHER_GENDER else "unknown"
        kind = commonest(kinds)
        if kind is None:
            return "unknown"
        if kind not in HUMAN:
            if facts.kind in HUMAN and kind != "animal" and facts.pronoun not in ("we", "you"):
                return "no person"
            return "same kind" if kind == facts.kind and not facts.pronoun else kind
        if facts.kind not in (*HUMAN, "unknown"):
            return "person, wanted none"
        gender = option.profile.named_gender
        if not gender or facts.kind not in PRONOUN_OF_GENDER:
            return "person"
        return "same gender" if gender == PRONOUN_OF_GENDER[facts.kind] else "other gender"


@EntitySource.register("entity_number")
class EntityNumber(EntitySource):
    grounds = {
        "unknown": "may be singular or plural",
        "match": "agrees in number",
        "mixed": "has been both singular and plural",
        "mismatch": "differs in number",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        facts, numbers = question.facts, option.profile.numbers
        if facts.pronoun in option.listed:
            return "match"
        if facts.number == "either" or not numbers:
            return "unknown"
        return (
            "mismatch" if facts.number not in numbers else "mixed" if len(numbers) > 1 else "match"
        )
