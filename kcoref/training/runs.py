"""AllenNLP runs that are skipped when finished, and go on when they were stopped."""

import inspect
import json
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from kcoref.errors import InputError

Config = dict[str, Any]

_TYPES = {bool: "true or false", int: "a number", float: "a number", str: "a string"}
_TYPES |= {list: "a list", dict: "an object"}
_FINISHED = "finished"  # written after the archive, which AllenNLP does not write atomically


def read_config(path: Path, overrides: Mapping[str, Any], **arguments: str) -> Config:
    """`arguments` are for a file that is a Jsonnet function."""
    import _jsonnet
    from allennlp.common.params import _environment_variables, with_overrides

    if not path.is_file():
        raise InputError("no such file; --configs names the folder of the shipped ones", path)
    try:
        text = _jsonnet.evaluate_file(
            str(path), ext_vars=_environment_variables(), tla_vars=arguments
        )
        config = with_overrides(json.loads(text), dict(overrides))
    except (RuntimeError, ValueError) as error:
        raise InputError(str(error).strip(), path) from None
    _check_types(config, json.loads(text))
    return config


def _check_types(given: Mapping[str, Any], usual: Mapping[str, Any], prefix: str = "") -> None:
    """Each setting must be of the same JSON type as its usual value."""
    for key in sorted(given.keys() & usual.keys()):
        found, wanted = _TYPES.get(type(given[key])), _TYPES.get(type(usual[key]))
        if found == wanted == _TYPES[dict]:
            _check_types(given[key], usual[key], f"{prefix}{key}.")
        # A component is a name or an object, and data is one path or several.
        alike = {_TYPES[str], _TYPES[list if key.endswith("_path") else dict]}
        if found and wanted and found != wanted and {found, wanted} != alike:
            raise InputError(f"{prefix}{key} must be {wanted}, not {json.dumps(given[key]):.60}")


def starting_from(run: Path, config: Config, *, but: str = "") -> Config:
    """The config, with the best weights of an earlier run, `but` for the stage of that name."""
    names = rf"^(?!network\.stages\.{but}\.)" if but else ".*"
    weights = {"type": "pretrained", "weights_file_path": str(run.resolve() / "best.th")}
    return config | {"model": config["model"] | {"initializer": {"regexes": [[names, weights]]}}}


def is_finished(run: Path) -> bool:
    return (run / _FINISHED).exists()


def check_settings(config: Config, run: Path) -> None:
    """A run that has weights goes on only with the settings that made them."""
    saved = run / "config.json"
    if saved.exists() and any(chain(run.glob("*.th"), run.glob("*.tar.gz"))):
        earlier = json.loads(saved.read_text(encoding="utf-8"))
        if changed := [key for key in config | earlier if config.get(key) != earlier.get(key)]:
            cause = f"was begun with other settings of {', '.join(changed)}: see its config.json"
            raise InputError(f"{cause}. Use those, or another folder", run)


def train(config: Config, run: Path) -> None:
    check_settings(config, run)
    if not is_finished(run):
        recover = _keep_whole_checkpoints(run)  # without one, it starts again
        _train(config, run, recover=recover, force=(run / "config.json").exists() and not recover)
        (run / _FINISHED).touch()


def _keep_whole_checkpoints(run: Path) -> bool:
    """Whether one is left. AllenNLP writes each as two files, and a kill can cut either short."""
    for model in list(run.glob("model_state_*.th")):
        pair = model, model.with_name(model.name.replace("model", "training"))
        if not all(map(is_zipfile, pair)):
            for path in pair:
                path.unlink(missing_ok=True)
    return any(run.glob("model_state_*.th")) and all(map(is_zipfile, run.glob("*.th")))


def _train(config: Config, run: Path, **modes: bool) -> None:
    from allennlp.commands.train import train_model
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError
    from allennlp.models import Model

    import kcoref.training.components  # noqa: F401

    try:
        defaults = inspect.signature(Model.by_name(config["model"]["type"])).parameters
        _check_types(config["model"], {key: p.default for key, p in defaults.items()}, "model.")
        train_model(Params(config).duplicate(), run, **modes)
    except ConfigurationError as error:
        raise InputError(str(error), run) from None
    except TypeError as error:
        if not str(error).startswith("Expected "):  # as AllenNLP names a key of the wrong type
            raise
        raise InputError(str(error), run) from None
