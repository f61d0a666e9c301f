"""Arguments and options that several commands share."""

import codecs
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kcoref.io.input_files import Format


class Markup(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"


class Style(StrEnum):
    REPLACE = "replace"
    ANNOTATE = "annotate"
    PREFACE = "preface"


def _known_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise typer.BadParameter(f"{name!r} is no text encoding; try cp1252 or utf-16-le") from None
    return "utf-8-sig" if name and codecs.lookup(name).name == "utf-8" else name


Files = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Text, Markdown, HTML, JSON or CSV files, or folders of them, compressed or not."
        " Default: standard input.",
        metavar="[FILE]...",
        show_default=False,
    ),
]
Text = Annotated[str | None, typer.Option("--text", help="This text, in place of files.")]
InputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        help="Default: by the file's name, else by its first lines.",
        case_sensitive=False,
    ),
]
TextField = Annotated[
    str, typer.Option("--text-field", metavar="KEY", help="The key or column of the text.")
]
IdField = Annotated[
    str, typer.Option("--id-field", metavar="KEY", help="The key or column of the id.")
]
MarkupOption = Annotated[
    Markup | None,
    typer.Option("--markup", case_sensitive=False, help="Default: by the file's ending."),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_known_encoding,
        help="Of the input. Default: UTF-8, UTF-16 or Windows-1252, as detected.",
    ),
]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="default, accurate (slower; fetches 1.4 GB once), or a folder from `kcoref export`.",
    ),
]
Gpu = Annotated[bool, typer.Option("--gpu", help="Run the encoder on ONNX Runtime's GPU provider.")]
Threshold = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        min=0,
        max=1,
        help="Leave out less probable antecedents. Default: the model's, which may be higher for"
        " rewriting.",
    ),
]
PreferenceTable = Annotated[
    Path | None,
    typer.Option(
        "--preference-table",
        metavar="TABLE",
        help="A table from `kcoref knowledge build`, in place of the bundle's.",
    ),
]
Names = Annotated[
    Path | None,
    typer.Option("--names", metavar="FILE", help="Names with their pronouns and aliases."),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
