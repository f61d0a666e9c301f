"""The checks that the researchers' commands share."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from kcoref.errors import InputError, KcorefError

CONFIGS = Path("training_config")

Packages = Annotated[
    list[str] | None,
    typer.Option("--include-package", help="A module that registers your own knowledge source."),
]


def require(*packages: str) -> None:
    for package in packages:
        if find_spec(package) is None:
            raise KcorefError(f"this command needs {package}; `make setup` installs it")


def include(packages: list[str] | None) -> None:
    """As `allennlp` does it, so the current folder is searched too."""
    require("allennlp")
    from allennlp.common.util import import_module_and_submodules

    for package in packages or ():
        if not all(map(str.isidentifier, package.split("."))):
            raise InputError(f"--include-package takes a module's name, not a path: {package}")
        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            raise InputError(f"--include-package: {error}") from None


def json_object(text: str, option: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise InputError(f"{option} is not JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"{option} must be a JSON object")
    return value


def check_picture(path: Path | None) -> None:
    if path is None:
        return
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("the name must end in .png, .svg or .pdf", path)
    require("matplotlib")
