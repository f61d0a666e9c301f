"""The commands. Only the module of the one that is run gets imported."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name

import typer

from kcoref.errors import KcorefError, input_warnings
from kcoref.io.startup import keep_torch_out
from kcoref.views.display import printable

# A function is a command; a Typer app is a group of them.
COMMANDS = {
    "resolve": "kcoref.cli.resolve:resolve",
    "explain": "kcoref.cli.explain:explain",
    "serve": "kcoref.cli.serve:serve",
    "prepare": "kcoref.cli.prepare:prepare",
    "evaluate": "kcoref.cli.evaluate:evaluate",
    "score": "kcoref.cli.score:score",
    "export": "kcoref.cli.export:export",
    "knowledge": "kcoref.cli.knowledge:app",
    "data": "kcoref.cli.data:data",
    "label": "kcoref.cli.label:label",
    "recipe": "kcoref.cli.recipe:recipe",
    "ranker": "kcoref.cli.ranker:app",
    "ablate": "kcoref.cli.ablate:ablate",
    "analyse": "kcoref.cli.analyse:app",
}
WITHOUT_TORCH = ("resolve", "explain", "serve", "prepare", "knowledge", "label")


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


def run() -> None:
    command = "".join(sys.argv[1:2])
    let_torch_in = keep_torch_out() if command in WITHOUT_TORCH else lambda: None
    atexit.register(gc.freeze)  # a last search for garbage would only delay the exit
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would use its code page
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with input_warnings(_tell_once()):
            build_app(command)(prog_name="kcoref")
    except (KcorefError, OSError) as error:
        sys.exit(f"kcoref: {printable(str(error))}")
    finally:
        let_torch_in()


def _tell_once() -> Callable[[str], None]:
    return cache(lambda message: print(f"kcoref: {printable(message)}", file=sys.stderr))
