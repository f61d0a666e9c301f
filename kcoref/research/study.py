"""Training and scoring several systems on the same corpora. Each run is FOLDER/SYSTEM/seed-N."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.models.archival import load_archive

from kcoref.errors import InputError
from kcoref.io.files import writing
from kcoref.metrics.links import cluster_mates, nearest_earlier
from kcoref.models.shared.candidates import window_candidates
from kcoref.research.baselines.sieve import sieve
from kcoref.research.outcomes import Chooser, Outcome, outcome_of
from kcoref.research.ranker_schedule import Schedule
from kcoref.training import components  # noqa: F401
from kcoref.training.archives import output_for
from kcoref.training.reader import CorpusReader, Example
from kcoref.training.runs import Config, read_config, train

UNSEEDED = ("recent", "sieve", "statistical")  # they give the same result every time
BASELINES = (*UNSEEDED, "deep_rl", "end_to_end")
_DATA_KEYS = (
    "dataset_reader",
    "validation_dataset_reader",
    "train_data_path",
    "validation_data_path",
)


def data_of(config: Config) -> Config:
    return {key: config[key] for key in _DATA_KEYS if key in config}


@dataclass(frozen=True)
class Study:
    folder: Path
    configs: Path  # the folder of the baselines' configs
    complete: Config  # its reader and data serve the baselines too
    variants: Mapping[str, Config]
    tests: Sequence[str]
    baseline_overrides: Mapping[str, Mapping[str, Any]]

    def scored(self) -> dict[str, int]:
        """How many seeds of each system have results in the folder."""
        runs = {
            path.parts[len(self.folder.parts) :][:2]
            for path in self.folder.glob("*/seed-*/**/links-*.json")
        }
        return {
            system: next(n for n in count() if (system, f"seed-{n + 1}") not in runs)
            for system, _ in sorted(runs)
            if (system, "seed-1") in runs
        }

    def claim(self, examples: Sequence[Example]) -> None:
        """A folder's runs all learn from the same documents, read in the same way."""
        path, digest = self.folder / "data.sha256", self._digest(examples)
        if not path.exists():
            with writing(path) as file:
                file.write(digest)
        elif path.read_text(encoding="utf-8").strip() != digest:
            cause = "holds runs on other training or dev data, or other mentions; use a new folder"
            raise InputError(cause, self.folder)

    def outcomes(self, system: str, seed: int, *, as_it_was: bool = False) -> dict[str, Outcome]:
        """By test corpus. Only what is missing is trained and scored. `as_it_was` takes a finished
        run whatever its settings."""
        run = self.folder / system / f"seed-{seed}"
        if not as_it_was:
            self._train(system, seed, run)
        run = run / "reward_rescaling" if system == "deep_rl" else run
        paths = {test: run / name for test, name in self._file_names.items()}
        if missing := [test for test, path in paths.items() if not path.exists()]:
            choose = self._chooser(system, run)
            for test in missing:
                outcome_of(choose, self.examples[test]).write(paths[test])
        return {test: Outcome.read(path) for test, path in paths.items()}

    @cached_property
    def examples(self) -> dict[str, list[Example]]:
        """Of each test corpus."""
        return {test: self.read(test, training=False) for test in self.tests}

    def read(self, paths: str | Sequence[str], *, training: bool) -> list[Example]:
        key = "dataset_reader" if training else "validation_dataset_reader"
        try:
            settings = self.complete.get(key, self.complete["dataset_reader"])
            reader: CorpusReader = DatasetReader.from_params(Params(settings).duplicate())
        except ConfigurationError as error:
            raise InputError(str(error)) from None
        found = [instance["examples"].metadata for instance in reader.read(paths)]
        if unlabelled := [example.document.id for example in found if not example.document.gold]:
            raise InputError(f"document {unlabelled[0]!r} has no labels", str(paths))
        return found

    @cached_property
    def _file_names(self) -> dict[str, str]:
        return {test: self._file_name(test) for test in self.tests}

    def _file_name(self, test: str) -> str:
        """Results are never taken for those of other documents or settings."""
        name = "-".join(re.findall(r"[^\W_]+", "/".join(Path(test).parts[-2:])))
        return f"links-{name}-{self._digest(self.examples[test])[:8]}.json"

    def _digest(self, examples: Sequence[Example]) -> str:
        content = repr([e.document for e in examples]) + json.dumps(self._data, sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    @property
    def _data(self) -> Config:
        return data_of(self.complete)

    def _train(self, system: str, seed: int, run: Path) -> None:
        seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
        own = {**self._data, **seeds, **self.baseline_overrides.get(system, {})}
        if system in self.variants:
            train(self.variants[system] | seeds, run)
        elif system == "end_to_end":
            train(read_config(self.configs / "end_to_end.jsonnet", own), run)
        elif system == "deep_rl":
            Schedule(run, self.configs, overrides=own).run("reward_rescaling")

    def _chooser(self, system: str, trained: Path) -> Chooser:
        if system == "recent":
            return lambda e: nearest_earlier(e.mentions, window_candidates(e.parse, e.mentions))
        if system == "sieve":
            return lambda e: _mates(e, sieve(e.parse, e.mentions))
        if system == "statistical":
            from kcoref.research.baselines.statistical import StatisticalSystem

            read = self.read(self.complete["train_data_path"], training=True)
            fitted = StatisticalSystem(
                [(e.parse, e.mentions, e.document.gold) for e in read if e.document.gold]
            )
            return lambda e: _mates(e, fitted.entities(e.parse, e.mentions))
        archive = load_archive(trained / "model.tar.gz")
        return partial(self._choose, archive.model.eval(), archive.validation_dataset_reader)

    def _choose(self, model: Model, reader: CorpusReader, example: Example) -> np.ndarray:
        (instance,) = reader.instances([example.document], [example.parse])
        return model.links(example, output_for(model, reader, instance))


def _mates(example: Example, entities: Sequence[int] | np.ndarray) -> np.ndarray:
    return cluster_mates(entities, window_candidates(example.parse, example.mentions))
