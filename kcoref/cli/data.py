"""`kcoref data`: fetch the public corpora."""

from pathlib import Path
from typing import Annotated

import typer


def data(
    folder: Annotated[Path, typer.Argument(help="Where the corpora go.", file_okay=False)],
) -> None:
    """Fetch OntoGUM, GUM, LitBank, GAP, WinoBias and 80 novels with git. Run it again to resume."""
    from kcoref.corpora.download import fetch_corpora

    fetch_corpora(folder.expanduser(), lambda message: typer.echo(message, err=True))
    typer.echo(f"Set KCOREF_DATA to {folder.expanduser().resolve()}", err=True)
