"""Which mention says who each other one is, and how sure the links between the two are."""

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

from kcoref.document import Span
from kcoref.result import Resolution
from kcoref.text.mentions import mention_at
from kcoref.text.pronouns import names_nothing


class Identity(NamedTuple):
    span: Span
    chance: float
    is_name: bool


def identities(resolution: Resolution) -> dict[Span, Identity]:
    """By mention: the name that it is most surely linked to, or in an entity without one, the
    first noun phrase. In a result without `links`, all are sure."""
    parse, neighbours = resolution.parse, defaultdict(list)
    for one, other, chance in resolution.links:
        neighbours[one].append((other, chance))
        neighbours[other].append((one, chance))
    found: dict[Span, Identity] = {}
    for cluster in resolution.clusters:
        tokens = {span: parse.token_span(span) for span in cluster}
        nouns = [span for span in cluster if not names_nothing(parse, tokens[span])]
        names = [span for span in nouns if mention_at(parse, tokens[span]).kind == "proper"]
        waiting = [(-1.0, 0, span, span) for span in names or nouns[:1]]
        while waiting:
            doubt, steps, span, source = heappop(waiting)
            if span not in found:
                found[span] = Identity(source, -doubt, bool(names))
                for other, chance in (
                    neighbours[span] if resolution.links else ((s, 1.0) for s in cluster)
                ):
                    heappush(waiting, (doubt * chance, steps + 1, other, source))
    return found
