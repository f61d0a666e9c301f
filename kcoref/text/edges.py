"""Predicate-argument edges, as counted in the preference table and looked up for a pronoun."""

from collections.abc import Iterator
from typing import NamedTuple

from kcoref.document import Parse

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})

# spaCy's English labels and those of Universal Dependencies.
_RELATION_OF = {
    "nsubj": "subject",
    "dobj": "object",
    "obj": "object",
    "nsubjpass": "object",
    "nsubj:pass": "object",
    "poss": "possessor",
    "nmod:poss": "possessor",
}
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass", "csubj", "expl")
_PASSIVE_AUXILIARIES = ("auxpass", "aux:pass")


class Edge(NamedTuple):
    predicate: int
    relation: str


def edges_of(parse: Parse, argument: int) -> Iterator[Edge]:
    """The predicates that take this token as an argument, its own governor first."""
    dep, governor = parse.deps[argument], parse.heads[argument]
    relation = _RELATION_OF.get(dep)
    if relation is None or governor == argument:
        return
    if dep not in _SUBJECTS:
        yield Edge(governor, relation)
        return
    verbs = [governor]
    for verb in verbs:  # grows: conjoined verbs share a subject unless they bring their own
        passive = bool(parse.dependents(verb, *_PASSIVE_AUXILIARIES)) or (
            relation == "object" and (verb == governor or parse.tags[verb] == "VBN")
        )
        yield Edge(_predicative(parse, verb), "object" if passive else "subject")
        verbs += [
            conjunct
            for conjunct in parse.dependents(verb, "conj")
            if parse.pos[conjunct] in ("VERB", "AUX") and not parse.dependents(conjunct, *_SUBJECTS)
        ]


def _predicative(parse: Parse, verb: int) -> int:
    """A copula's subject belongs to the predicative (Zhang et al., footnote 10)."""
    found = parse.dependents(verb, "acomp") or (
        parse.dependents(verb, "attr") if parse.lemmas[verb] in ("be", "become", "remain") else []
    )
    return found[0] if found else verb
