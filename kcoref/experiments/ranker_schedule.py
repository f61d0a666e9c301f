"""The mention ranker's stages: all pairs, top pairs, and from there each final objective."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from kcoref.errors import InputError

OBJECTIVES = ("heuristic", "reinforce", "reward_rescaling")
_STARTS_FROM = {"all_pairs": None, "top_pairs": "all_pairs"} | dict.fromkeys(
    OBJECTIVES, "top_pairs"
)
STAGES = tuple(_STARTS_FROM)
_FINISHED = "finished"  # written after the archive, which AllenNLP does not write atomically


@dataclass(frozen=True)
class Schedule:
    """Each stage is an AllenNLP run of `configs`/ranker_STAGE.jsonnet, in `folder`/STAGE."""

    folder: Path
    configs: Path
    language: str = "en"
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def run(self, stage: str, name: str = "", overrides: Mapping[str, Any] | None = None) -> float:
        """The stage's best CoNLL F1 on dev. Whatever is unfinished, of it and of the stages that it
        starts from, is trained first. A variant of a stage has its own `name` and `overrides`."""
        if earlier := _STARTS_FROM[stage]:
            self.run(earlier)
        run, config = self.folder / (name or stage), self.config(stage, overrides)
        saved = run / "config.json"
        begun = saved.exists() and any(chain(run.glob("*.th"), run.glob("*.tar.gz")))
        if begun and json.loads(saved.read_text(encoding="utf-8")) != config:
            raise InputError("was begun with other settings; delete it, or use another folder", run)
        if not (run / _FINISHED).exists():
            # A run that failed before it saved any weights starts again.
            _train(config, run, recover=begun, force=saved.exists() and not begun)
            (run / _FINISHED).touch()
        metrics = json.loads((run / "metrics.json").read_text(encoding="utf-8"))
        return metrics["best_validation_conll_f1"]

    def config(self, stage: str, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
        import _jsonnet
        from allennlp.common.params import with_overrides

        path = self.configs / f"ranker_{stage}.jsonnet"
        if not path.is_file():
            raise InputError("no such file; name the folder of the configs with --configs", path)
        try:
            text = _jsonnet.evaluate_file(str(path), tla_vars={"language": self.language})
            config = with_overrides(json.loads(text), {**self.overrides, **(overrides or {})})
        except (RuntimeError, ValueError) as error:
            raise InputError(str(error).strip(), path) from None
        if earlier := _STARTS_FROM[stage]:
            start = (self.folder / earlier).resolve()
            weights = {"type": "pretrained", "weights_file_path": str(start / "best.th")}
            config["model"]["initializer"] = {"regexes": [[".*", weights]]}
            config["vocabulary"] = {"type": "from_files", "directory": str(start / "vocabulary")}
        return config


def _train(config: dict[str, Any], run: Path, **modes: bool) -> None:
    from allennlp.commands.train import train_model
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError

    import kcoref.plugin  # noqa: F401

    try:
        train_model(Params(config), run, **modes)
    except ConfigurationError as error:
        raise InputError(str(error), run) from None
