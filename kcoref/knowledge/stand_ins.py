"""What the model reads in place of a listed name that would mislead it.

The encoder has its own idea of "Maria", which no feature can overrule. So for each of he, she, they
and it, the model gets a reading of the text in which those who use that pronoun have names that
usually take it, and the others do not. Readings differ only in words and tags, so they all have
the same mentions and candidates.
"""

from dataclasses import replace

from kcoref.document import Parse, Person
from kcoref.knowledge.cast import Cast
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN
from kcoref.knowledge.roster import Occurrence, third_person
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form

_STAND_INS = {
    "he": ("David", "Michael", "Peter", "Richard", "Paul", "Edward", "Henry", "Robert", "Thomas"),
    "she": ("Sarah", "Mary", "Susan", "Elizabeth", "Anna", "Emma", "Helen", "Laura", "Alice"),
    "they": ("Americans", "Canadians", "Italians", "Germans", "Russians", "Greeks", "Romans"),
    "it": ("Microsoft", "Google", "Boeing", "Toyota", "Intel", "Sony", "Nokia"),
}
_FILLERS = {"he": "Mr.", "she": "Ms.", "they": "the", "it": "the"}  # for a name's other words


def readings(cast: Cast, kinds: Kinds) -> dict[str, Parse]:
    """The parse for each third-person pronoun of the text, and under "" for all other mentions.
    Equal readings are one object."""
    parse = cast.parse
    if parse.language != "en":
        return {"": parse}
    misleading = {
        found: [p for p in found.person.pronouns if not _suggests(parse, found, p, kinds)]
        for found in cast.occurrences
    }
    plain = _as_names(parse, misleading)
    people = list(dict.fromkeys(found.person for found, wrong in misleading.items() if wrong))
    numbers = {person: number for number, person in enumerate(people)}
    made: dict[tuple[tuple[Occurrence, str], ...], Parse] = {(): plain}
    by_pronoun = {}
    for pronoun in sorted({"", *(third_person(plain, token) for token in range(len(parse)))}):
        shown = ((found, _shown_as(found.person, pronoun)) for found in misleading)
        changes = tuple((found, wanted) for found, wanted in shown if wanted in misleading[found])
        if changes not in made:
            made[changes] = _disguised(plain, changes, numbers)
        by_pronoun[pronoun] = made[changes]
    return by_pronoun


def _shown_as(person: Person, pronoun: str) -> str:
    if pronoun in person.pronouns:
        return pronoun
    singular = [own for own in person.pronouns if own != "they"]
    # Only pronouns see a person as a plural: "the parents" must not be drawn to them.
    return (*singular, "they" if pronoun else "")[0]


def _suggests(parse: Parse, found: Occurrence, pronoun: str, kinds: Kinds) -> bool:
    if pronoun == "they":
        return parse.tags[found.head] in ("NNS", "NNPS")
    kind = kinds.of(parse, Mention(*found[:3], "proper"))
    if pronoun == "it":
        return kind not in (*HUMAN, "unknown")
    is_role = kind == "person" and parse.pos[found.head] == "NOUN"  # "the doctor"
    return is_role or kind == {"he": "masculine", "she": "feminine"}[pronoun]


def _as_names(parse: Parse, misleading: dict[Occurrence, list[str]]) -> Parse:
    """Makes one mention of every listed name, whatever the tagger took it for."""
    words, pos, tags = list(parse.words), list(parse.pos), list(parse.tags)
    deps = list(parse.deps)
    for found, wrong in misleading.items():
        for token in range(found.head + 1, found.end):
            if deps[token] in ("cc", "conj"):  # "Marks and Spencer" is no coordination
                deps[token] = "compound"
        if wrong or pos[found.head] not in ("NOUN", "PROPN"):
            pos[found.head], tags[found.head] = "PROPN", "NNP"
        if pronoun_form(parse, found.head):  # the surname He
            words[found.head] = "Lee"
    return replace(parse, words=words, pos=pos, tags=tags, deps=deps)


def _disguised(
    parse: Parse, changes: tuple[tuple[Occurrence, str], ...], numbers: dict[Person, int]
) -> Parse:
    words, tags, taken = list(parse.words), list(parse.tags), set(parse.lowered)
    for found, pronoun in changes:
        free = [n for n in _STAND_INS[pronoun] if n.lower() not in taken] or _STAND_INS[pronoun]
        for token in range(found.start, found.end):
            if not pronoun_form(parse, token):
                words[token] = _FILLERS[pronoun]
        words[found.head] = free[numbers[found.person] % len(free)]
        for token in range(found.start, found.end):
            if parse.words[token].isupper():  # or an "IT" beside it would turn into an acronym
                words[token] = words[token].upper()
        tags[found.head] = "NNPS" if pronoun == "they" else "NNP"
    return replace(parse, words=words, tags=tags)
