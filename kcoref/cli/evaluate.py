"""`kcoref evaluate`"""

import json
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import kcoref
from kcoref.cli import options
from kcoref.corpora.formats import corpus_files
from kcoref.errors import InputError
from kcoref.io.files import destination, require_apart, writing


class Mentions(StrEnum):
    GOLD = "gold"
    DETECTED = "detected"


def evaluate(
    corpora: Annotated[list[str], typer.Argument(help="Labelled files, folders or patterns.")],
    model: Annotated[
        Path | None, typer.Option(help="default, accurate, a bundle or a model.tar.gz.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="For a bundle.")] = None,
    mentions: Annotated[
        Mentions | None, typer.Option(help="For an archive. Default: as it was trained.")
    ] = None,
    conll: Annotated[
        Path | None, typer.Option(help="Write the clusters here as CoNLL-2012.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Figures from 0 to 1, as JSON.")] = False,
    gpu: options.Gpu = False,
    raw_text: Annotated[
        bool, typer.Option("--raw-text", help="For a bundle: give it the text alone, no speakers.")
    ] = False,
) -> None:
    """Score a model on labelled corpora."""
    from kcoref.cli.scoring import score_archive, score_bundle
    from kcoref.corpora import conll_lines
    from kcoref.metrics.evaluation import as_the_corpus_marks
    from kcoref.metrics.rewrites import rewrite_figures

    if conll:
        read = [file for corpus in corpora for file in corpus_files(corpus)]
        require_apart(destination(conll), [*read, model], "--conll")
    if model and model.is_file():
        if threshold is not None:
            raise InputError("--threshold is for bundles; an archive has its config's")
        if gpu or raw_text:
            raise InputError("--gpu and --raw-text are for bundles; export the archive first")
        pairs, figures = score_archive(model, corpora, mentions and mentions.value)
    elif mentions is Mentions.GOLD:
        raise InputError("a bundle detects its own mentions; --mentions gold needs an archive")
    else:
        resolver = kcoref.load(model, threshold=threshold, gpu=gpu)
        pairs, figures = score_bundle(resolver, corpora, raw_text=raw_text)
    if not figures and not conll:
        raise InputError("no document has labels to score against", ", ".join(corpora))
    figures |= rewrite_figures(pairs)
    if conll:
        with writing(conll) as file:
            for document, result in pairs:
                parse = result.parse
                ours = replace(
                    document, tokens=tuple(parse.offsets), sentences=tuple(parse.sentences)
                )
                tokenised = document if document.tokens else ours
                file.writelines(conll_lines(tokenised, as_the_corpus_marks(document, result)))
    if as_json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        if name.startswith("mistakes_"):
            print(f"{name:32}{value:6}")
        elif name.endswith(("_bias", "_error")):
            print(f"{name:32}{value:6.3f}")
        else:
            print(f"{name:32}{100 * value:6.1f}")
