"""`kcoref knowledge`: build and inspect the tables."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli import options
from kcoref.errors import InputError
from kcoref.io.files import destination, require_apart, usable_cores

app = typer.Typer(help="Build and inspect knowledge tables.", no_args_is_help=True)


@app.command()
def build(
    sources: Annotated[
        list[Path],
        typer.Argument(help="Text, JSON lines, parsed CoNLL-U, Wikipedia dumps, or folders."),
    ],
    output: Annotated[Path, typer.Option(metavar="TABLE", help="The HDF5 file to write.")],
    least_count: Annotated[
        int, typer.Option(min=1, help="Rarer pairs count only towards their word class.")
    ] = 1,
    text_field: options.TextField = "text",
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes. Default: one a core.")
    ] = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
) -> None:
    """Count which words go with which predicates. Run it again to resume."""
    from tqdm import tqdm

    from kcoref.knowledge.builders.preference import count_shards, described
    from kcoref.knowledge.builders.shards import merged
    from kcoref.knowledge.builders.sources import Sources
    from kcoref.knowledge.lexicon import load_lexicon
    from kcoref.knowledge.table import write_table

    texts = Sources(sources, text_field, encoding)
    require_apart(destination(output), texts.files, "--output")
    if scheduler is None:
        workers = workers or usable_cores()
        workers = None if workers == 1 else workers
    with tqdm(desc="counting", total=texts.size, unit="B", unit_scale=True, disable=None) as bar:
        counted = count_shards(
            texts,
            workers,
            scheduler,
            mark=lambda: texts.bytes_read,
            reached=lambda mark: bar.update(mark - bar.n),
        )
        bar.update(texts.size - bar.n)
    if not counted.words:
        raise InputError("the sources hold no words")
    provenance = {
        "sources": [described(file) for file in texts.files],
        "words": counted.words,
        "parser": counted.parser,
        "least_count": least_count,
    }
    counts = tqdm(merged(counted.paths), "merging", unit=" pairs", unit_scale=True, disable=None)
    write_table(counts, output, load_lexicon().classes, provenance, least_count)
    typer.echo(f"Counted {counted.words:,} words into {output}", err=True)


@app.command()
def lexicon(
    wordnet: Annotated[Path, typer.Option(metavar="DIR", help="Has data.noun and index.noun.")],
    bergsma_lin: Annotated[Path, typer.Option(metavar="DIR", help="Has the gender*.gz files.")],
    gendered_words: Annotated[Path, typer.Option(metavar="FILE", help="gendered_words.json")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="The HDF5 file to write.")],
) -> None:
    """Compile the lexicon of animacy, gender and word classes."""
    from kcoref.knowledge.builders.lexicon import build_lexicon
    from kcoref.knowledge.builders.preference import described

    counts = sorted(bergsma_lin.glob("gender*.gz"))
    files = [wordnet / "data.noun", wordnet / "index.noun", *counts, gendered_words]
    require_apart(destination(output), files, "--output")
    provenance = {"sources": [described(file) for file in files]}
    try:
        built = build_lexicon(wordnet, bergsma_lin, gendered_words)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, EOFError) as error:
        cause = f"{wordnet}, {bergsma_lin} or {gendered_words} is not in its published format"
        raise InputError(f"{cause} ({error!r:.100})") from None
    built.save(output, provenance)


@app.command()
def show(
    table: Annotated[
        Path | None, typer.Argument(help="A preference table. Default: the shipped one.")
    ] = None,
) -> None:
    """Print a table's size and what it was built from, as JSON."""
    from kcoref.knowledge.table import SHIPPED_TABLE, PreferenceTable

    path = table or SHIPPED_TABLE
    found = PreferenceTable(path)
    size = {"entries": len(found), "bytes": path.stat().st_size}
    print(json.dumps(size | found.provenance, indent=2))
