"""Counting (predicate, argument, relation) in one shard of text."""

from collections import Counter
from collections.abc import Iterable

from kcoref.document import Parse
from kcoref.text.edges import NOMINAL, edges_of

# relation, predicate, argument, and whether the argument is a name
Triple = tuple[str, str, str, bool]
LONGEST_LEMMA = 30


def count_edges(parses: Iterable[Parse]) -> Counter[Triple]:
    counts: Counter[Triple] = Counter()
    for parse in parses:
        for token, pos in enumerate(parse.pos):
            if pos in NOMINAL and _is_word(argument := parse.lemmas[token]):
                for edge in edges_of(parse, token):
                    if _is_word(predicate := parse.lemmas[edge.predicate]):
                        counts[edge.relation, predicate, argument, pos == "PROPN"] += 1
    return counts


def _is_word(lemma: str) -> bool:
    return lemma.isalpha() and len(lemma) <= LONGEST_LEMMA
