"""The shipped models' recipes: the data that they make, and the stages that learn from it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from kcoref.corpora import document_from_record, read_documents
from kcoref.corpora.standoff import Standoff, digest
from kcoref.errors import InputError
from kcoref.io.files import writing
from kcoref.training import made_corpora
from kcoref.training.runs import (
    Config,
    check_settings,
    is_finished,
    read_config,
    starting_from,
    train,
)

STAGES = ("teacher", "distil", "student", "adapter", "widen")

# What the accurate model draws from each of the larger corpora.
_WORDS_OF_PUBLIC = {"craft/train.jsonl.gz": 8_000, "vispro/train.jsonl.gz": 8_000}
_WORDS_OF_TEXTS, _WORDS_OF_MODERN, _QUESTIONS = 20_000, 80_000, 3_500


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
        more += self._written("passages", self._standoff_lines("passages"))
        if self.winogrande:
            more += self._written("winogrande", made_corpora.winogrande_lines(self.winogrande))
        stages = {"student": self._config("student", more)}
        if self.teacher_passages:
            stages = {
                "teacher": self._config("teacher", more),
                "distil": self._config("distil", self._unlabelled_passages()),
                "student": starting_from(self.runs / "distil", stages["student"]),
            }
        return self._train(stages)

    def run_accurate(self) -> Path:
        """The same, for the accurate model."""
        return self._train({"adapter": self._adapter_stage()})

    def _adapter_stage(self) -> Config:
        labelled = [*self.corpora, str(self.labels / "sentences_train.jsonl")]
        _check_corpora(self._config("adapter", labelled))
        corpora = [(read_documents(self.data / path), n) for path, n in _WORDS_OF_PUBLIC.items()]
        corpora += [
            (read_documents(self.labels / "texts.jsonl"), _WORDS_OF_TEXTS),
            (map(document_from_record, self._standoff_lines("modern_train")), _WORDS_OF_MODERN),
        ]
        lines = (line for corpus in corpora for line in made_corpora.sampled_lines(*corpus))
        labelled += self._written("sampled", lines)
        questions = self.winogrande or self.data / "winogrande/train_l.jsonl.gz"
        filled = islice(made_corpora.winogrande_lines(questions), _QUESTIONS)
        config = self._config("adapter", labelled + self._written("winogrande", filled))
        held_out = self._written("modern-dev", self._standoff_lines("modern_dev"))
        config["validation_data_path"] += held_out
        return config

    def _widen_stage(self) -> Config:
        """Mostly text that the first stage has not read, with many more links between nouns."""
        short = str(self.labels / "short_texts.jsonl")
        labelled = [*self.corpora, str(self.labels / "sentences_train.jsonl"), short, short]
        samples = [(read_documents(self.data / path), n, n) for path, n in _WORDS_OF_PUBLIC.items()]
        samples += [
            (read_documents(self.data / "litbank/train"), 70_000, 0),
            (read_documents(self.labels / "texts.jsonl"), 50_000, _WORDS_OF_TEXTS),
            (
                map(document_from_record, self._standoff_lines("modern_train")),
                130_000,
                _WORDS_OF_MODERN,
            ),
            (map(document_from_record, self._standoff_lines("passages")), 80_000, 0),
        ]
        lines = (line for sample in samples for line in made_corpora.sampled_lines(*sample))
        labelled += self._written("sampled", lines)
        labelled += self._written(
            "news", made_corpora.news_lines(self.data / "tne/train.jsonl.gz", 110_000)
        )
        questions = self.winogrande or self.data / "winogrande/train_l.jsonl.gz"
        filled = islice(made_corpora.winogrande_lines(questions), _QUESTIONS, 2 * _QUESTIONS)
        config = self._config("widen", labelled + self._written("winogrande", filled))
        return starting_from(self.runs / "adapter", config)

    def _train(self, stages: Mapping[str, Config]) -> Path:
        self._check_runs(stages)
        for stage, config in stages.items():
            self.report(f"{stage}: {'finished' if is_finished(self.runs / stage) else 'training'}")
            train(config, self.runs / stage)
        return self.runs / stage / "model.tar.gz"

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

    def _standoff_lines(self, name: str) -> list[dict[str, Any]]:
        labels = Standoff(self.labels / f"{name}.jsonl.gz")
        lines = list(labels.passages(self.texts()))
        self.report(f"{len(lines):,} of {len(labels):,} labelled passages are in {self.data}/text")
        return lines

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
