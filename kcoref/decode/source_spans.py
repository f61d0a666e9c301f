"""Answers about a text's prose -> the same answers in the text as given."""

from dataclasses import replace
from typing import TypeVar

from kcoref.corpora.assembly import distinct_clusters
from kcoref.decode.reasons import shortened
from kcoref.prose import Prose
from kcoref.result import Antecedent, Candidate, Pronoun, Resolution

Quoted = TypeVar("Quoted", Antecedent, Candidate, Pronoun)


def pronoun_in_source(pronoun: Pronoun, prose: Prose) -> Pronoun:
    def moved(mention: Quoted) -> Quoted:
        start, end = span = prose.in_source(mention.span)
        return replace(mention, span=span, text=prose.source[start:end])

    def explained(candidate: Candidate) -> Candidate:
        facts = {
            n: replace(e, fact=prose.with_literals(e.fact)) for n, e in candidate.knowledge.items()
        }
        return replace(moved(candidate), knowledge=facts)

    return replace(
        moved(pronoun),
        antecedents=tuple(map(moved, pronoun.antecedents)),
        candidates=pronoun.candidates and tuple(map(explained, pronoun.candidates)),
        reason=pronoun.reason and shortened(prose.with_literals(pronoun.reason)),
    )


def in_source(resolution: Resolution, prose: Prose) -> Resolution:
    clusters = distinct_clusters(map(prose.in_source, cluster) for cluster in resolution.clusters)
    offsets = list(map(prose.in_source, resolution.parse.offsets))
    return replace(
        resolution,
        text=prose.source,
        clusters=tuple(cluster for cluster in clusters if len(cluster) > 1),
        pronouns=tuple(pronoun_in_source(pronoun, prose) for pronoun in resolution.pronouns),
        parse=replace(resolution.parse, text=prose.source, offsets=offsets, turns=()),
        links=(),
        stated=frozenset(),
        corrected=frozenset(map(prose.in_source, resolution.corrected)),
        in_prose=(resolution, prose),
    )
