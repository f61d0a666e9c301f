"""Every figure that a set of labelled documents allows, each from the documents that allow it."""

from collections import Counter, defaultdict

from kcoref.document import Cluster, Coverage, Document, Parse, Span
from kcoref.metrics.coreference import CorefCounts, count_coreference
from kcoref.metrics.naming import count_naming
from kcoref.metrics.pronouns import (
    calibration_error,
    count_answers,
    key_of,
    precision_recall_f1,
    verdicts,
)
from kcoref.result import Resolution

_PREFIXES = {
    Coverage.COMPLETE: "pronoun",
    Coverage.LINKS: "pronoun",
    Coverage.ENTITIES: "labelled_pronoun",
    Coverage.PRONOUNS: "labelled_pronoun",
    Coverage.MENTIONS: "labelled_pronoun",
    Coverage.CHOICES: "gap",
}


def with_possessive_marker(parse: Parse, characters: Span) -> Span:
    """OntoNotes counts the 's as part of a possessor, and our mentions leave it out."""
    end = parse.token_span(characters)[1]
    marked = end < len(parse) and parse.tags[end] == "POS"
    return (characters[0], parse.offsets[end][1]) if marked else characters


def as_the_corpus_marks(document: Document, result: Resolution) -> list[Cluster]:
    """The result's clusters, with an apposition as one span and a possessor with its 's, unless
    the corpus is one that does otherwise too."""
    parse, gold = result.parse, document.gold
    if gold and not (document.tokens and gold.coverage is Coverage.COMPLETE):
        return list(result.clusters)
    seen: set[Span] = set()
    clusters = []
    for cluster in result.clusters:
        whole = _with_whole_appositions(parse, cluster)
        spans = {with_possessive_marker(parse, span) for span in whole} - seen
        seen |= spans
        clusters.append(tuple(sorted(spans)))
    return [cluster for cluster in clusters if cluster]


def _with_whole_appositions(parse: Parse, cluster: Cluster) -> list[Span]:
    spans: list[Span] = []
    for span in sorted(cluster):
        start, head = parse.token_span(span)[0], key_of(parse, span)[0]
        is_next = spans and 0 <= start - parse.token_span(spans[-1])[1] <= 1
        if (
            is_next
            and parse.deps[head] == "appos"
            and parse.heads[head] == key_of(parse, spans[-1])[0]
        ):
            spans[-1] = spans[-1][0], span[1]
        else:
            spans.append(span)
    return spans if len(spans) > 1 or len(cluster) == 1 else []


def count_chains(document: Document, result: Resolution) -> CorefCounts:
    """Against a corpus in the OntoNotes scheme: exact boundaries, and no singletons."""
    key = [
        cluster for cluster in (document.gold.clusters if document.gold else ()) if len(cluster) > 1
    ]
    return count_coreference(key, as_the_corpus_marks(document, result))


class Evaluation:
    HEADLINE = ("pronoun_f1", "labelled_pronoun_f1", "gap_f1", "conll_f1")

    def __init__(self) -> None:
        self._answers: dict[str, Counter[str]] = defaultdict(Counter)
        self._chains: list[CorefCounts] = []
        self._verdicts: list[tuple[float, bool]] = []

    def add(self, document: Document, result: Resolution) -> None:
        if (gold := document.gold) is None:
            return
        self._answers[_PREFIXES[gold.coverage]] += count_answers(result, gold)
        if gold.coverage.has_whole_entities:
            self._verdicts += verdicts(result, gold)
            self._answers["naming"] += count_naming(result, gold)
        if gold.coverage is Coverage.COMPLETE:
            self._chains.append(count_chains(document, result))

    def figures(self) -> dict[str, float]:
        figures = {
            f"{prefix}_{name}": value
            for prefix, counts in self._answers.items()
            for name, value in precision_recall_f1(counts).items()
        }
        gap = self._answers.get("gap", Counter())
        if masculine := precision_recall_f1(gap, "masculine_")["f1"]:
            figures["gap_bias"] = precision_recall_f1(gap, "feminine_")["f1"] / masculine
        if self._chains:
            figures["conll_f1"] = sum(self._chains[1:], self._chains[0]).conll_f1
        if self._verdicts:
            figures["calibration_error"] = calibration_error(self._verdicts)
        return figures
