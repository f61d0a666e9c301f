"""`kcoref label`"""

import json
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli import options
from kcoref.errors import InputError
from kcoref.io.files import destination, require_apart, writing


def label(
    sources: Annotated[list[Path], typer.Argument(help="Text, JSON lines, or folders of them.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The JSON lines to write.")],
    every: Annotated[int, typer.Option(min=1, help="Read one passage in so many.")] = 1,
    text_field: options.TextField = "text",
    encoding: options.Encoding = None,
) -> None:
    """Make training data from plain text, by putting pronouns in the place of repeated nouns."""
    from tqdm import tqdm

    from kcoref.knowledge.builders.sources import Sources
    from kcoref.knowledge.kinds import Kinds
    from kcoref.knowledge.lexicon import load_lexicon
    from kcoref.training.free_labels import FreeLabeller
    from kcoref.training.made_corpora import free_lines
    from kcoref.training.passages import passages

    texts = Sources(sources, text_field, encoding)
    require_apart(destination(output), texts.files, "--output")

    labeller = FreeLabeller(Kinds(load_lexicon()))
    chosen = islice(chain.from_iterable(map(passages, texts.plain())), 0, None, every)
    with writing(output) as file:
        lines = free_lines(labeller, tqdm(chosen, unit=" passages", disable=None))
        file.writelines(json.dumps(line) + "\n" for line in lines)
        if not labeller.counts:
            raise InputError("no noun in the sources recurs where a pronoun could stand")
    counts = ", ".join(f"{count:,} {word}" for word, count in labeller.counts.most_common())
    typer.echo(f"Wrote {counts} into {output}", err=True)
