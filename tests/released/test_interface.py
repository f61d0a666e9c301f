"""A program that was written against the release finds all that it uses."""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import typer

import kcoref
from kcoref.cli.app import build_app
from kcoref.service.routes import build_service

RELEASED = Path(__file__).parents[2] / "fixtures" / "released"
PINNED = json.loads((RELEASED / "interface.json").read_bytes())


def assert_takes(function, names):
    """In the same order, for callers who give them by position."""
    own = [name for name in inspect.signature(function).parameters if name != "self"]
    assert own[: len(names)] == names


def test_commands_and_flags():
    program = typer.main.get_command(build_app())
    for path, flags in PINNED["flags"].items():
        command = program
        for name in path.split():
            command = command.commands[name]
        assert set(flags) <= {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}


def test_routes_and_their_keys(bundled):
    service = build_service(bundled, 1000)
    assert set(PINNED["routes"]) <= {f"{m} {r.path}" for r in service.routes for m in r.methods}
    schemas = service.openapi()["components"]["schemas"]
    for name, keys in PINNED["schemas"].items():
        assert set(keys) <= set(schemas[name]["properties"])


def test_python_names(bundled):
    assert all(hasattr(kcoref, name) for name in PINNED["names"])
    assert isinstance(bundled.resolve("Ida sang."), kcoref.Result)
    for path, names in PINNED["arguments"].items():
        assert_takes(resolve_name(path), names)
    for method, names in PINNED["methods"].items():
        assert_takes(getattr(bundled, method), names)


def test_config_keys():
    from allennlp.models import Model

    import kcoref.plugin  # noqa: F401

    for model, keys in PINNED["model_keys"].items():
        assert_takes(Model.by_name(model), keys)
