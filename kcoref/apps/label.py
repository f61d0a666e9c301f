"""`kcoref label`"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from kcoref.apps import options
from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.files import destination, writing

# A thousand characters or so, up to the end of a sentence.
_PASSAGE = re.compile(r"\S(?s:.{800,1600}?[a-z][.!?][\"”’]?(?=\s|$)|.{0,1600})")


def label(
    sources: Annotated[list[Path], typer.Argument(help="Text, JSON lines, or folders of them.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The JSON lines to write.")],
    every: Annotated[int, typer.Option(min=1, help="Read one passage in so many.")] = 1,
    text_field: options.TextField = "text",
) -> None:
    """Make training data from plain text, by putting pronouns in the place of repeated nouns."""
    from tqdm import tqdm

    from kcoref.apps.sources import Sources
    from kcoref.features.free_labels import FreeLabeller
    from kcoref.knowledge.builder import Kind
    from kcoref.knowledge.kinds import Kinds
    from kcoref.knowledge.lexicon import load_lexicon
    from kcoref.syntax.parser import Parser

    texts = Sources(sources, text_field)
    if destination(output) in (file.resolve() for file in texts.files):
        raise InputError("is both a source and the output; choose another --output", output)

    def passages() -> Iterator[Document]:
        for kind, text in texts:
            if kind is not Kind.TEXT:
                raise InputError("labels are made from text or JSON lines, not dumps or CoNLL-U")
            yield from (Document("", passage[0]) for passage in _PASSAGE.finditer(text))

    parser, labeller = Parser(), FreeLabeller(Kinds(load_lexicon()))
    chosen = iter(tqdm(islice(passages(), 0, None, every), unit=" passages", disable=None))
    with writing(output) as file:
        while batch := list(islice(chosen, 16)):
            for parse in parser.parse_all(batch):
                file.writelines(json.dumps(record) + "\n" for record in labeller.records(parse))
        if not labeller.counts:
            raise InputError("no noun in the sources recurs where a pronoun could stand")
    counts = ", ".join(f"{count:,} {word}" for word, count in labeller.counts.most_common())
    typer.echo(f"Wrote {counts} into {output}", err=True)
