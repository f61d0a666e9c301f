"""`kcoref explain`: the numbers and facts behind each pronoun's antecedent."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

import kcoref
from kcoref.cli import options
from kcoref.cli.paths import input_paths
from kcoref.errors import InputError
from kcoref.io.files import replacing, require_apart
from kcoref.io.records import read_records


def explain(
    files: options.Files = None,
    text: options.Text = None,
    html: Annotated[
        Path | None,
        typer.Option(
            "--html", metavar="FILE", dir_okay=False, help="Write a self-contained page instead."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON line a document, with every candidate.")
    ] = False,
    input_format: options.InputFormat = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = "id",
    model: options.Model = None,
    threshold: options.Threshold = None,
    names: options.Names = None,
    preference_table: options.PreferenceTable = None,
    gpu: options.Gpu = False,
    markup: options.MarkupOption = None,
    encoding: options.Encoding = None,
) -> None:
    """Show each pronoun's candidates, their scores and the facts behind them."""
    from rich.console import Console
    from rich.text import Text

    from kcoref.views.display import one_line
    from kcoref.views.page import is_our_page, page
    from kcoref.views.terminal import explanation_view

    own = [names, preference_table]
    paths = input_paths(files, None, text_field, own) if files or text is None else []
    if html and files and is_our_page(html):  # an earlier run's, in an input folder
        paths = [path for path in paths if not path.samefile(html) or path in files] or paths
    require_apart(html, [*paths, *own], "--html")
    reading = {"format": input_format, "text_field": text_field, "id_field": id_field}
    records = read_records(paths, text, markup=markup, encoding=encoding, **reading)
    resolver = kcoref.load(
        model, threshold=threshold, names=names, preference_table=preference_table, gpu=gpu
    )
    console, results, failed = Console(), [], False
    for record in records:
        try:
            if record.error:
                raise record.failure()
            result = resolver.resolve(record.request, explain=True)
        except InputError as error:
            failed = True
            print(f"kcoref: {one_line(str(record.failure(error.cause)))}", file=sys.stderr)
            if as_json:
                print(json.dumps({"id": record.id, "line": record.line, "error": error.cause}))
            continue
        if html:
            results.append(result)
        if as_json:
            print(json.dumps(result.to_dict() | {"id": record.id}))
        elif not html:
            if text is None:
                console.rule(Text(one_line(result.id)), align="left", style="dim")
            console.print(explanation_view(result))
    if html and (results or not failed):
        with replacing(html) as scratch:
            scratch.write_text(page(results), encoding="utf-8")
    if failed:
        raise typer.Exit(1)
