"""Whether a name or a description goes with those that an entity has had."""

from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question
from kcoref.knowledge.facts import Name
from kcoref.knowledge.lexicon import HUMAN

_FORMS_OF_ADDRESS = frozenset({"mr", "mrs", "miss", "ms", "lord", "lady", "sir", "king", "queen"})
_FOR_ANY_WOMAN = ({"ms", "mrs"}, {"ms", "miss"})


def compare_names(one: Name, other: Name, *, of_people: bool) -> str:
    """One of the values of `NameMatch`."""
    short, long = sorted((one.words, other.words), key=len)
    titles = {one.title, other.title}
    if len(short) == 1 < len(long) and short[0].replace(".", "") == "".join(w[:1] for w in long):
        return "acronym"
    if not any(word in long for word in short):
        return "different"
    if len(titles) == 2 and titles <= _FORMS_OF_ADDRESS and titles not in _FOR_ANY_WOMAN:
        return "other title"
    if short == long:
        return "same" if len(titles) == 1 else "same but for a title"
    if all(word in long for word in short):
        return "part of a person's" if of_people else "part"
    return "other first name" if of_people and short[-1] == long[-1] else "shared word"


@EntitySource.register("name_match")
class NameMatch(EntitySource):
    """Against the entity's commonest name, since a long chain may hold a stranger."""

    grounds = {
        "no noun": "has been called by pronouns alone",
        "unnamed": "has no name yet",
        "named": "has a name",
        "same": "has this name",
        "same but for a title": "has this name, but for a title",
        "part of a person's": "has a longer or shorter form of this name",
        "part": "has a name that holds this one, or is held in it",
        "acronym": "has a name with these initials",
        "alias": "has had this name before",
        "other title": "has this name with another title",
        "other first name": "has another first name",
        "shared word": "has a name that shares a word with this one",
        "different": "has another name",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        own, profile = question.facts.name, option.profile
        name = profile.name
        if name is None:
            return "no noun" if profile.noun < 0 else "unnamed"
        if own is None:
            return "named"
        value = compare_names(own, name, of_people=question.facts.kind in HUMAN)
        is_alias = value != "other title" and profile.name_words.issuperset(own.words)
        return "alias" if is_alias and value in ("different", "shared word") else value


@EntitySource.register("modifiers")
class Modifiers(EntitySource):
    """For descriptions: "the old ticket" is not "the new ticket"."""

    grounds = {
        "no description": "is not being described here",
        "indefinite": "is known already, and this introduces something",
        "bare": "has been called by this noun",
        "repeated": "has been described in these words",
        "added": "has been called by this noun, without these words",
        "contrast": "has been described in contrasting words",
        "in its name": "has this noun in its name",
        "same class": "has been called by a noun of the same class",
        "other noun": "has been called by other nouns",
        "other noun, modified": "has been called by other nouns, without these words",
    }

    def judge_one(self, question: Question, option: Option) -> str:
        facts, profile = question.facts, option.profile
        if facts.pronoun or facts.name:
            return "no description"
        known = profile.modifiers.get(facts.noun)
        new = facts.modifiers - (known or set()) - profile.name_words
        if new and known and known - facts.modifiers:
            return "contrast"
        if facts.is_indefinite:
            return "indefinite"
        if facts.noun in profile.name_words and not new:
            return "in its name"
        if known is not None:
            return "added" if new else "repeated" if facts.modifiers else "bare"
        if new or profile.noun < 0:
            return "other noun, modified" if new else "other noun"
        classes = question.scene.kinds.lexicon.classes
        own, other = classes.get(facts.noun), classes.get(question.scene[profile.noun].noun)
        return "same class" if own and own == other else "other noun"
