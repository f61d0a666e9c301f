"""What the terminal and the page both show: runs of text by chain, and a pronoun's reasons."""

import re
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from kcoref.result import Candidate, Evidence, Pronoun, Resolution

LONGEST_LABEL = 60  # characters
KEPT_SHOWN, PRUNED_SHOWN, SOURCES_SHOWN = 8, 6, 4

# Control characters, overrides of the writing direction, and surrogates, which no file can hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_END = re.compile("\r\n|[\r\x0b\x0c\x85]")


class Run(NamedTuple):
    """A stretch of text that lies in the same mentions throughout."""

    text: str
    chain: int | None  # of the innermost mention, counted from 1
    closes: tuple[int, ...]  # the chains of the mentions that end here, innermost first
    pronoun: Pronoun | None


class Reasons(NamedTuple):
    """A pronoun's candidates, best first."""

    kept: list[Candidate]
    winners: list[Candidate]  # of those, the best mention of each entity that is the answer
    pruned: list[Candidate]  # the best few
    pruned_count: int


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", _LINE_END.sub("\n", text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def label(text: str) -> str:
    """A mention on one line, cut short if it is long."""
    line = one_line(text)
    return line if len(line) <= LONGEST_LABEL else line[: LONGEST_LABEL - 1] + "…"


def chain_numbers(result: Resolution) -> dict[tuple[int, int], int]:
    return {span: chain for chain, spans in enumerate(result.clusters, 1) for span in spans}


def runs(result: Resolution) -> Iterator[Run]:
    """The whole text, cut at every mention's edges. Mentions may nest or cross."""
    size = len(result.text)
    chains = {s: chain for s, chain in chain_numbers(result).items() if 0 <= s[0] < s[1] <= size}
    pronouns = {p.span[0]: p for p in result.pronouns if 0 <= p.span[0] < p.span[1] <= size}
    spans = [*chains, *(pronoun.span for pronoun in pronouns.values())]
    edges = sorted({0, size, *(edge for span in spans for edge in span)})
    waiting = sorted(chains, reverse=True)
    closing: dict[int, list[int]] = {}
    for span in waiting:
        closing.setdefault(span[1], []).append(chains[span])
    around: list[tuple[int, int, int]] = []  # a heap of (length, end, chain)
    for start, end in zip(edges, edges[1:], strict=False):
        while waiting and waiting[-1][0] <= start:
            first, last = waiting.pop()
            heappush(around, (last - first, last, chains[first, last]))
        while around and around[0][1] <= start:
            heappop(around)
        text, chain = printable(result.text[start:end]), around[0][2] if around else None
        yield Run(text, chain, tuple(closing.get(end, ())), pronouns.get(start))


def reasons(pronoun: Pronoun) -> Reasons:
    candidates, answers = pronoun.candidates or (), [found.span for found in pronoun.antecedents]

    def is_answer(candidate: Candidate) -> bool:
        return candidate.chosen or candidate.span in answers

    kept = sorted((c for c in candidates if not c.pruned), key=lambda c: -c.score)
    winners = list(filter(is_answer, kept))[: len(answers)]
    kept = winners + [candidate for candidate in kept if candidate not in winners]
    rest = [*kept[KEPT_SHOWN:], *(candidate for candidate in candidates if candidate.pruned)]
    pruned = sorted(rest, key=lambda candidate: -candidate.context_score)
    return Reasons(kept[:KEPT_SHOWN], winners, pruned[:PRUNED_SHOWN], len(pruned))


def weightiest(candidate: Candidate, shown: Sequence[Candidate]) -> list[tuple[str, Evidence]]:
    """The sources that have moved its score most. An entity's other mentions do not repeat them."""
    if any(other.knowledge == candidate.knowledge for other in shown[: shown.index(candidate)]):
        return []
    return sorted(candidate.knowledge.items(), key=lambda item: -abs(item[1].score))[:SOURCES_SHOWN]
