"""The bundled resolver's recipe: the data that it makes, and the stages that learn from it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kcoref.corpora import read_documents
from kcoref.corpora.standoff import Standoff, digest
from kcoref.errors import InputError
from kcoref.experiments import made_corpora
from kcoref.experiments.training import (
    Config,
    check_settings,
    is_finished,
    read_config,
    starting_from,
    train,
)
from kcoref.files import writing

STAGES = ("teacher", "distil", "student")


@dataclass(frozen=True)
class Recipe:
    """Each stage is an AllenNLP run in `runs`/STAGE, set by `configs`/recipe.jsonnet."""

    runs: Path
    data: Path
    labels: Path  # the folder of the model-labelled corpus
    configs: Path
    texts: Callable[[], Iterable[str]]
    corpora: Sequence[str]  # the user's own, beside the public ones
    winogrande: Path | None
    teacher_passages: int
    overrides: Mapping[str, Any]  # a key that names a stage holds that stage's own
    report: Callable[[str], None]

    def run(self) -> Path:
        """Does whatever is unfinished, and gives the last stage's archive."""
        more = [*self.corpora, str(self.labels / "texts.jsonl")]
        _check_corpora(self._config("student", more))
        more += self._model_labelled_passages()
        if self.winogrande:
            more += self._written("winogrande", made_corpora.winogrande_lines(self.winogrande))
        stages = {"student": self._config("student", more)}
        if self.teacher_passages:
            stages = {
                "teacher": self._config("teacher", more),
                "distil": self._config("distil", self._unlabelled_passages()),
                "student": starting_from(self.runs / "distil", stages["student"]),
            }
        self._check_runs(stages)
        for stage, config in stages.items():
            self.report(f"{stage}: {'finished' if is_finished(self.runs / stage) else 'training'}")
            train(config, self.runs / stage)
        return self.runs / "student" / "model.tar.gz"

    def _config(self, stage: str, corpora: Sequence[str]) -> Config:
        overrides = {key: value for key, value in self.overrides.items() if key not in STAGES}
        return read_config(
            self.configs / "recipe.jsonnet",
            overrides | self.overrides.get(stage, {}),
            stage=stage,
            data=str(self.data),
            runs=str(self.runs),
            corpora=json.dumps(corpora),
        )

    def _check_runs(self, stages: Mapping[str, Config]) -> None:
        """What is there already must stem from these settings, and from the stages before it."""
        order = [*stages, "bundle"]
        for index, (stage, config) in enumerate(stages.items(), 1):
            check_settings(config, self.runs / stage)
            later = [self.runs / name for name in order[index:] if (self.runs / name).exists()]
            if later and not is_finished(self.runs / stage):
                raise InputError(f"stems from an earlier {stage} stage; delete it", later[0])

    def _model_labelled_passages(self) -> list[str]:
        labels = Standoff(self.labels / "passages.jsonl.gz")
        lines = list(labels.passages(self.texts()))
        self.report(f"{len(lines):,} of {len(labels):,} labelled passages are in {self.data}/text")
        return self._written("passages", lines)

    def _unlabelled_passages(self) -> list[str]:
        lines = made_corpora.unlabelled_lines(self.texts(), self.teacher_passages)
        if not (written := self._written("unlabelled", lines)):
            raise InputError("put plain text with pronouns here to label", self.data / "text")
        return written

    def _written(self, name: str, lines: Iterable[dict[str, Any]]) -> list[str]:
        """The file, unless it is empty. Named by its content, so other data is another setting."""
        if not (content := "".join(json.dumps(line) + "\n" for line in lines)):
            return []
        path = self.runs / f"{name}-{digest(content)}.jsonl"
        if not path.exists():
            with writing(path) as file:
                file.write(content)
        return [str(path)]


def _check_corpora(config: Config) -> None:
    """A wrong one stops the command before the hours of work."""
    for key in ("train_data_path", "validation_data_path"):
        paths = config[key] if isinstance(config[key], list) else [config[key]]
        for path in map(str, paths):
            if next(read_documents(path)).gold is None:
                raise InputError(f"has no labels, so it cannot be in {key}", path)
