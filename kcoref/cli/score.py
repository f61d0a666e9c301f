"""`kcoref score`: the CoNLL metrics of a response against a key."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kcoref.document import Coverage

METRIC_NAMES = {"muc": "MUC", "bcub": "B-cubed", "ceafe": "CEAF-e"}


def score(
    key: Annotated[Path, typer.Argument(help="The labelled corpus: a file, folder or pattern.")],
    response: Annotated[Path, typer.Argument(help="A corpus, or lines from `kcoref resolve`.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, from 0 to 1.")] = False,
    singletons: Annotated[bool, typer.Option(help="Count clusters of one mention.")] = True,
) -> None:
    """Score clusters with MUC, B-cubed, CEAF-e and their average."""
    from kcoref.corpora import read_documents
    from kcoref.corpora.pairing import paired_clusters
    from kcoref.metrics.coreference import CorefCounts, count_coreference

    keys = {document.id: document for document in read_documents(key)}
    counts = CorefCounts()
    for pair in paired_clusters(keys, key, response):
        counts += count_coreference(
            *([cluster for cluster in side if singletons or len(cluster) > 1] for side in pair)
        )
    partial = (Coverage.ENTITIES, Coverage.PRONOUNS, Coverage.CHOICES)
    coverages = {document.gold.coverage for document in keys.values() if document.gold}
    if coverages.intersection(partial):
        typer.echo("The key labels only some mentions; any others count as wrong.", err=True)
    if Coverage.LINKS in coverages:
        typer.echo("The key's boundaries are rough, but only exact spans match.", err=True)

    figures = counts.to_dict()
    if as_json:
        typer.echo(json.dumps(figures))
        return
    typer.echo(f"{'':8}{'Recall':>10}{'Precision':>10}{'F1':>10}")
    for metric, name in METRIC_NAMES.items():
        typer.echo(f"{name:8}" + "".join(f"{100 * n:10.2f}" for n in figures[metric].values()))
    typer.echo(f"{'CoNLL':28}{100 * counts.conll_f1:10.2f}")
