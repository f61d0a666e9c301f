"""The mention ranker's stages: all pairs, top pairs, and from there each final objective."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kcoref.training.runs import read_config, starting_from, train

OBJECTIVES = ("heuristic", "reinforce", "reward_rescaling")
_STARTS_FROM = {"all_pairs": None, "top_pairs": "all_pairs"} | dict.fromkeys(
    OBJECTIVES, "top_pairs"
)
STAGES = tuple(_STARTS_FROM)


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
        run = self.folder / (name or stage)
        train(self.config(stage, overrides), run)
        metrics = json.loads((run / "metrics.json").read_text(encoding="utf-8"))
        return metrics["best_validation_conll_f1"]

    def config(self, stage: str, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
        path, changes = self.configs / f"ranker_{stage}.jsonnet", overrides or {}
        config = read_config(path, {**self.overrides, **changes}, language=self.language)
        if earlier := _STARTS_FROM[stage]:
            start = (self.folder / earlier).resolve()
            config = starting_from(start, config)
            config["vocabulary"] = {"type": "from_files", "directory": str(start / "vocabulary")}
        return config
