"""The `kcoref` program. Each command lives in its own module and imports its heavy parts late."""

import sys

import typer

from kcoref.errors import KcorefError

app = typer.Typer(
    help="Resolve pronouns with context and outside knowledge.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _commands() -> None: ...


def main() -> None:
    try:
        app()
    except (KcorefError, OSError) as error:
        sys.exit(f"kcoref: {error}")
