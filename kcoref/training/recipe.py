"""The shipped models' recipes: the stages, and what each learns from."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kcoref.corpora import read_documents
from kcoref.errors import InputError
from kcoref.training.narrowing import write_narrowed
from kcoref.training.recipe_data import RecipeData
from kcoref.training.runs import (
    Config,
    check_settings,
    is_finished,
    read_config,
    starting_from,
    train,
)

STAGES = ("teacher", "narrow", "distil", "student", "adapter", "widen", "entities")
_REHEARSED_SHARDS = 24  # of the teacher's scores, so that F_k meets more kinds of text


@dataclass(frozen=True)
class Recipe:
    """Each stage is an AllenNLP run in `runs`/STAGE, set by `configs`/recipe.jsonnet."""

    runs: Path
    data: RecipeData
    configs: Path
    corpora: Sequence[str]  # the user's own, beside the public ones
    overrides: Mapping[str, Any]  # a key that names a stage holds that stage's own
    report: Callable[[str], None]

    def run(self, teacher: Path, passages: int) -> Path:
        """Does whatever is unfinished, and gives the last stage's archive."""
        _check_corpora(self._config("student", self.data.written_texts()))
        shards = self.data.shards(teacher, passages) if passages else {}
        rehearsed = list(map(str, shards))[:_REHEARSED_SHARDS]
        stages = {"student": self._config("student", self.data.for_student() + rehearsed)}
        if shards:
            first = self._config("distil", [*map(str, shards), *self.data.for_distilling()])
            student = starting_from(self.runs / "distil", stages["student"], but="knowledge")
            stages = {"distil": first, "student": student}
        stages["student"]["validation_data_path"] += self.data.held_out()
        self._check_runs(stages)
        if stages["student"]["model"]["encoder"] == str(self.runs / "narrow"):
            self._narrow(self._config("narrow", []), self.runs / "narrow")
        self.data.score(teacher, shards)
        return self._train(stages)

    def run_accurate(self) -> Path:
        """The same, for the accurate model."""
        _check_corpora(self._config("adapter", self.data.written_texts()))
        adapter = self._config("adapter", self.data.for_adapter())
        widen = self._config("widen", self.data.for_widening())
        entities = self._config("entities", self.data.for_entities())
        for config in (adapter, entities):
            config["validation_data_path"] += self.data.held_out()
        stages = {
            "adapter": adapter,
            "widen": starting_from(self.runs / "adapter", widen),
            "entities": starting_from(self.runs / "widen", entities, but="knowledge"),
        }
        self._check_runs(stages)
        return self._train(stages)

    def _narrow(self, settings: Config, folder: Path) -> None:
        stored = folder.with_suffix(".json")
        if not folder.exists():
            self.report("narrow: fitting")
            folder.parent.mkdir(parents=True, exist_ok=True)
            stored.write_text(json.dumps(settings), "utf-8")
            write_narrowed(**settings, texts=self.data.for_narrowing(), folder=folder)
        elif not stored.exists() or json.loads(stored.read_bytes()) != settings:
            raise InputError("was made with other settings. Use those, or another folder", folder)

    def _train(self, stages: Mapping[str, Config]) -> Path:
        for stage, config in stages.items():
            self.report(f"{stage}: {'finished' if is_finished(self.runs / stage) else 'training'}")
            train(config, self.runs / stage)
        return self.runs / stage / "model.tar.gz"

    def _config(self, stage: str, corpora: Sequence[str]) -> Config:
        overrides = {key: value for key, value in self.overrides.items() if key not in STAGES}
        overrides = {} if stage == "narrow" else overrides  # which is no AllenNLP run
        return read_config(
            self.configs / "recipe.jsonnet",
            overrides | self.overrides.get(stage, {}),
            stage=stage,
            data=str(self.data.folder),
            runs=str(self.runs),
            corpora=json.dumps([*self.corpora, *corpora]),
        )

    def _check_runs(self, stages: Mapping[str, Config]) -> None:
        """What is there already must stem from these settings, and from the stages before it."""
        order = [*stages, "bundle"]
        for index, (stage, config) in enumerate(stages.items(), 1):
            check_settings(config, self.runs / stage)
            later = [self.runs / name for name in order[index:] if (self.runs / name).exists()]
            if later and not is_finished(self.runs / stage):
                raise InputError(f"stems from an earlier {stage} stage; delete it", later[0])


def _check_corpora(config: Config) -> None:
    """A wrong one stops the command before the hours of work."""
    for key in ("train_data_path", "validation_data_path"):
        paths = config[key] if isinstance(config[key], list) else [config[key]]
        for path in map(str, paths):
            if next(read_documents(path)).gold is None:
                raise InputError(f"has no labels, so it cannot be in {key}", path)
