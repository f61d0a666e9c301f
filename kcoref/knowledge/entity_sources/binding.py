"""What the grammar of one sentence says: in "he pays Thomas", he is not Thomas."""

from collections.abc import Iterator, Sequence

from kcoref.document import Parse
from kcoref.knowledge.entity_sources.source import EntitySource, Option, Question
from kcoref.text.pronouns import pronoun_form

_SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "dative")
_BELOW = (*_OBJECTS, "prep", "pobj", "poss", "ccomp", "xcomp", "nsubj", "agent", "compound")
_MOST_BELOW = 12  # words that are searched for a name


@EntitySource.register("binding")
class Binding(EntitySource):
    grounds = {
        "free": "has no part in this clause",
        "its subject": "is the subject of the verb whose object this is",
        "reflexive": "is the subject that a reflexive stands for",
        "subject nearby": "is the subject of this clause",
        "subject above": "is the subject of the clause around this one",
        "its phrase": "is the phrase that this is a part of",
        "named below": "is named again as another party to this clause",
    }

    def judge(self, question: Question, options: Sequence[Option]) -> list[str]:
        scene, parse = question.scene, question.scene.parse
        head = scene.mentions[question.anaphor].head
        by_profile: dict[object, str] = {}
        for token, value in _bound(parse, head):
            if token in scene.at_head and token != head:
                by_profile.setdefault(question.profile_of(scene.at_head[token]), value)
        below = (scene.at_head.get(token) for token in _below_a_subject(parse, head))
        names = [name for index in below if index is not None and (name := scene[index].name)]
        return [
            "named below"
            if any(option.profile.name_words.issuperset(name.words) for name in names)
            else by_profile.get(option.profile, "free")
            for option in options
        ]


def _bound(parse: Parse, head: int) -> Iterator[tuple[int, str]]:
    form, token = pronoun_form(parse, head), head
    while parse.heads[token] != token and parse.pos[parse.heads[token]] not in ("VERB", "AUX"):
        if parse.deps[token] != "appos" and parse.pos[parse.heads[token]] in ("NOUN", "PROPN"):
            yield parse.heads[token], "its phrase"
        token = parse.heads[token]
    verb = parse.heads[token]
    value = "its subject" if parse.deps[head] in _OBJECTS else "subject nearby"
    if (subject := _subject_of(parse, verb)) is not None:
        yield subject, "reflexive" if form and form.role == "reflexive" else value
    while parse.heads[verb] != verb:
        verb = parse.heads[verb]
        for subject in parse.dependents(verb, *_SUBJECTS):
            yield subject, "subject above"


def _subject_of(parse: Parse, verb: int) -> int | None:
    """A relative clause's is its noun, and joined verbs share theirs."""
    while not (own := parse.dependents(verb, *_SUBJECTS)) and parse.deps[verb] == "conj":
        if parse.heads[verb] == verb:
            return None
        verb = parse.heads[verb]
    if parse.deps[verb] in ("relcl", "acl") and (not own or parse.tags[own[0]] in ("WP", "WDT")):
        return parse.heads[verb]
    return own[0] if own else None


def _below_a_subject(parse: Parse, head: int) -> list[int]:
    if parse.deps[head] not in _SUBJECTS:
        return []
    below = [token for token in parse.dependents(parse.heads[head], *_BELOW) if token > head]
    for token in below:  # grows
        if len(below) < _MOST_BELOW:
            below += parse.dependents(token, *_BELOW)
    return below
