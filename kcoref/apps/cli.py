"""The `kcoref` program. Only the module of the command that is run gets imported."""

import sys
from pkgutil import resolve_name

import typer

from kcoref.errors import KcorefError

# A function is a command; a Typer app is a group of them.
COMMANDS = {
    "resolve": "kcoref.apps.resolve:resolve",
    "explain": "kcoref.apps.explain:explain",
    "serve": "kcoref.apps.serve:serve",
    "evaluate": "kcoref.apps.evaluate:evaluate",
    "score": "kcoref.apps.score:score",
    "export": "kcoref.apps.export:export",
    "knowledge": "kcoref.apps.knowledge:app",
    "data": "kcoref.apps.data:data",
    "ranker": "kcoref.apps.ranker:app",
}


def build_app(command: str = "") -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="Resolve pronouns with context and outside knowledge.")(lambda: None)
    for name in [command] if command in COMMANDS else COMMANDS:
        target = resolve_name(COMMANDS[name])
        if isinstance(target, typer.Typer):
            app.add_typer(target, name=name)
        else:
            app.command(name)(target)
    return app


def main() -> None:
    try:
        build_app("".join(sys.argv[1:2]))(prog_name="kcoref")
    except (KcorefError, OSError) as error:
        sys.exit(f"kcoref: {error}")
