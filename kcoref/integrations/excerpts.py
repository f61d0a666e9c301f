"""An output line, for an excerpt of its text."""

from collections.abc import Iterable
from typing import Any


def within(line: dict[str, Any], start: int, length: int) -> dict[str, Any]:
    """What lies outside is left out, and the spans count from `start`."""

    def spans(found: Iterable[list[int]]) -> list[list[int]]:
        return [[a - start, b - start] for a, b in found if start <= a and b <= start + length]

    def items(found: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        return [item | {"span": span} for item in found for span in spans([item["span"]])]

    cut = {
        "clusters": [cluster for cluster in map(spans, line["clusters"]) if len(cluster) > 1],
        "pronouns": [p | {"antecedents": items(p["antecedents"])} for p in items(line["pronouns"])],
    }
    if "entities" in line:
        quotes = items(line["quotes"])
        moved = [entity | {"mentions": spans(entity["mentions"])} for entity in line["entities"]]
        speakers = {quote["speaker"] for quote in quotes}
        kept = [i for i, entity in enumerate(moved) if entity["mentions"] or i in speakers]
        places = {old: new for new, old in enumerate(kept)}
        cut["entities"] = [moved[index] for index in kept]
        cut["quotes"] = [quote | {"speaker": places.get(quote["speaker"])} for quote in quotes]
    return cut
