"""A *they* that sums up separate mentions. The corpora hold too few to learn from, so this is a
rule: two people who take part in one event, and no plural for the pronoun to stand for."""

from bisect import bisect_left
from collections.abc import Sequence

from kcoref.document import Parse
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import HUMAN
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form

_COMPANY = ("with", "to", "by")


class Couples:
    def __init__(self, parse: Parse, mentions: Sequence[Mention], kinds: Kinds) -> None:
        self._parse, self._mentions, self._kinds = parse, mentions, kinds

    def is_one_person(self, index: int) -> bool:
        parse, mention = self._parse, self._mentions[index]
        if mention.kind == "list":
            return False
        if form := pronoun_form(parse, mention.head):
            return form.gender in ("masculine", "feminine")
        singular = parse.tags[mention.head] in ("NN", "NNP")
        return singular and self._kinds.of(parse, mention) in HUMAN

    def before(self, pronoun: int) -> tuple[int, int] | None:
        """The latest subject and partner of one verb, in this sentence or the one before."""
        parse, head = self._parse, self._mentions[pronoun].head
        first = parse.sentences[max(0, parse.sentence_of[head] - 1)][0]
        start = bisect_left(self._mentions, first, hi=pronoun, key=lambda mention: mention.head)
        people = {self._mentions[i].head: i for i in range(start, pronoun) if self.is_one_person(i)}
        for token in sorted(people, reverse=True):
            verb = parse.heads[token]
            if parse.deps[token] == "pobj" and parse.lowered[verb] in _COMPANY:
                verb = parse.heads[verb]
            elif parse.deps[token] not in ("dobj", "dative"):
                continue
            for subject in parse.dependents(verb, "nsubj", "nsubjpass"):
                if subject in people and not parse.dependents(subject, "conj"):
                    return people[subject], people[token]
        return None
