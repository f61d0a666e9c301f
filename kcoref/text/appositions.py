"""A name and a description side by side: "Ida, a quiet girl", or "my aunt Rosa"."""

from collections.abc import Sequence
from typing import NamedTuple

from kcoref.document import Parse
from kcoref.text.mentions import Mention

_PLURAL = ("NNS", "NNPS")


class Apposition(NamedTuple):
    """Indices into a list of mentions."""

    name: int
    description: int


def find_appositions(parse: Parse, mentions: Sequence[Mention]) -> list[Apposition]:
    nouns = {m.head: i for i, m in enumerate(mentions) if m.kind in ("proper", "nominal")}
    found = []
    for head, second in nouns.items():
        first = nouns.get(parse.heads[head]) if parse.deps[head] == "appos" else None
        if first is not None and _is_sure(parse, mentions[first], mentions[second]):
            pair = (first, second) if mentions[first].kind == "proper" else (second, first)
            found.append(Apposition(*pair))
    return found


def cut_apart(
    parse: Parse, mentions: Sequence[Mention], appositions: Sequence[Apposition]
) -> list[Mention]:
    """The first of each two ends before the second. No two mentions get the same span."""
    cut, taken = list(mentions), {mention.span for mention in mentions}
    for first, second in map(sorted, appositions):
        end = min(cut[first].end, cut[second].start)
        while end > cut[first].head + 1 and parse.words[end - 1] in (",", "(", '"', "-", "--", "—"):
            end -= 1
        if end > cut[first].head and (span := (cut[first].start, end)) not in taken:
            taken.add(span)
            cut[first] = cut[first]._replace(end=end)
    return cut


def _is_sure(parse: Parse, first: Mention, second: Mention) -> bool:
    """The parser also takes the items of a series, a number and an address for appositions."""
    heads = first.head, second.head
    between = parse.words[first.head + 1 : second.start]
    return (
        first.head < second.head
        and {parse.pos[head] for head in heads} == {"PROPN", "NOUN"}
        and len({parse.tags[head] in _PLURAL for head in heads}) == 1
        and between in ([], [","])
        and parse.dependents(first.head, "appos") == [second.head]
        and not parse.dependents(second.head, "appos", "conj")
    )
