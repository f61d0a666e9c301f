"""A user's own knowledge source, as docs/knowledge.md shows it."""

from kcoref.knowledge import KnowledgeSource


@KnowledgeSource.register("released_same_role")
class SameRole(KnowledgeSource):
    values = ("different", "same")

    def value(self, parse, pronoun, candidate):
        return "same" if parse.deps[pronoun.head] == parse.deps[candidate.head] else "different"

    def fact(self, parse, pronoun, candidate):
        return f"{parse.words[candidate.start]} is {parse.tags[candidate.end - 1]}"
