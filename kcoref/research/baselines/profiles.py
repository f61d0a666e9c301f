"""What the sieve and the statistical system know about each mention."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.plurality import Plurality
from kcoref.text.mentions import Mention, depth_of
from kcoref.text.pronouns import pronoun_form

_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
_ANIMACY = dict.fromkeys(("masculine", "feminine", "person", "animal"), "animate") | {
    "thing": "inanimate",
    "group": "inanimate",
}
_GENDER = {"masculine": "masculine", "feminine": "feminine", "thing": "neuter", "group": "neuter"}


@dataclass(frozen=True)
class Profile:
    mention: Mention
    sentence: int
    depth: int  # in the parse
    role: str
    text: str
    head: str
    words: frozenset[str]  # the content words
    modifiers: frozenset[str]  # the nouns and adjectives among them
    initials: str
    indefinite: bool
    # Number, gender, animacy and person; "" where unknown.
    attributes: tuple[str, str, str, str]

    @property
    def is_pronoun(self) -> bool:
        return self.mention.kind == "pronoun"

    def nests_with(self, other: "Profile") -> bool:
        return self.mention.overlaps(other.mention)


@cache
def _sources() -> tuple[Plurality, Kinds]:
    return Plurality(), Kinds(load_lexicon())


def profiles(parse: Parse, mentions: Sequence[Mention]) -> list[Profile]:
    return [_profile(parse, mention) for mention in mentions]


def _profile(parse: Parse, mention: Mention) -> Profile:
    plurality, kinds = _sources()
    head, tokens = mention.head, range(*mention.span)
    form, kind = pronoun_form(parse, head), kinds.of(parse, mention)
    return Profile(
        mention,
        parse.sentence_of[head],
        depth_of(parse, head),
        parse.deps[head],
        " ".join(parse.lowered[t] for t in tokens),
        parse.lowered[head],
        frozenset(parse.lowered[t] for t in tokens if parse.pos[t] in _CONTENT or t == head),
        frozenset(parse.lowered[t] for t in tokens if parse.pos[t] in _CONTENT[:3] and t != head),
        "".join(parse.lowered[t][0] for t in tokens if parse.pos[t] == "PROPN"),
        parse.lowered[mention.start] in ("a", "an", "some", "any", "another", "someone"),
        (
            plurality.number(parse, mention).replace("either", ""),
            "" if mention.kind == "list" else _GENDER.get(kind, ""),
            _ANIMACY.get(kind, ""),
            str(form.person if form else 3),
        ),
    )


def in_construction(parse: Parse, earlier: Profile, later: Profile) -> bool:
    """An apposition, a predicate nominative, a relative pronoun or an acronym."""
    first, second = earlier.mention.head, later.mention.head
    governor = parse.heads[second]
    if earlier.sentence == later.sentence and (
        (later.role == "appos" and governor == first)
        or (later.role == "attr" and first in parse.dependents(governor, "nsubj"))
        or (parse.tags[second] in ("WP", "WDT") and parse.heads[governor] == first)
    ):
        return True
    return any(
        len(long.initials) > 1 and long.initials == short.head and parse.words[at].isupper()
        for long, short, at in ((earlier, later, second), (later, earlier, first))
    )
