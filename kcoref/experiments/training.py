"""AllenNLP runs that are skipped when finished, and go on when they were stopped."""

import json
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from kcoref.errors import InputError

Config = dict[str, Any]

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
        return with_overrides(json.loads(text), dict(overrides))
    except (RuntimeError, ValueError) as error:
        raise InputError(str(error).strip(), path) from None


def train(config: Config, run: Path) -> None:
    saved = run / "config.json"
    begun = saved.exists() and any(chain(run.glob("*.th"), run.glob("*.tar.gz")))
    if begun and json.loads(saved.read_text(encoding="utf-8")) != config:
        raise InputError("was begun with other settings; delete it, or use another folder", run)
    if not (run / _FINISHED).exists():
        recover = begun and _is_whole(run)  # else it starts again
        _train(config, run, recover=recover, force=saved.exists() and not recover)
        (run / _FINISHED).touch()


def _is_whole(run: Path) -> bool:
    """AllenNLP writes a checkpoint as two files, and a kill can cut either short."""
    models = list(run.glob("model_state_*.th"))
    states = [path.with_name(path.name.replace("model", "training")) for path in models]
    return all(map(is_zipfile, [*states, *run.glob("*.th")]))


def _train(config: Config, run: Path, **modes: bool) -> None:
    from allennlp.commands.train import train_model
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError

    import kcoref.plugin  # noqa: F401

    try:
        train_model(Params(config).duplicate(), run, **modes)
    except ConfigurationError as error:
        raise InputError(str(error), run) from None
