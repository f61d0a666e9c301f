"""Whether a pronoun or a description gets its entity's name."""

from collections import Counter
from collections.abc import Iterable, Sequence

from kcoref.document import Cluster, Gold, Parse, Span
from kcoref.metrics.pronouns import Key, apposed_to, key_of
from kcoref.result import Resolution


def head_of_span(parse: Parse, characters: Span) -> int:
    return key_of(parse, characters)[0]


def proper_heads(parse: Parse, heads: Sequence[int], *, apposed: bool = False) -> Counter[str]:
    others = [other for head in heads for other in apposed_to(parse, head)] if apposed else []
    return Counter(
        parse.lowered[t] for t in (*heads, *others) if t >= 0 and parse.pos[t] == "PROPN"
    )


def count_naming(result: Resolution, gold: Gold) -> Counter[str]:
    """A reference is a mention whose head is no proper noun. Its name is the commonest proper head
    in its cluster, and is right if the gold cluster has that too, or has it in apposition."""
    parse = result.parse
    wanted, allowed = (_names(parse, gold.clusters, apposed=also) for also in (False, True))
    given = {
        reference: names.most_common(1)[0][0]
        for reference, names in _names(parse, result.clusters, apposed=False).items()
        if names and (reference in wanted or gold.coverage.has_all_links)
    }
    right = {reference for reference, name in given.items() if name in allowed.get(reference, ())}
    due = right | {reference for reference, names in wanted.items() if names}
    return Counter(gold=len(due), answered=len(given), right=len(right))


def _names(parse: Parse, clusters: Iterable[Cluster], *, apposed: bool) -> dict[Key, Counter[str]]:
    references: dict[Key, Counter[str]] = {}
    for cluster in clusters:
        keys = [key_of(parse, span) for span in cluster]
        names = proper_heads(parse, [head for head, _ in keys], apposed=apposed)
        references |= {key: names for key in keys if key[0] >= 0 and parse.pos[key[0]] != "PROPN"}
    return references
