"""`kcoref ablate`"""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kcoref.cli.checks import CONFIGS, Packages, include, json_object
from kcoref.cli.evaluate import Mentions
from kcoref.errors import InputError
from kcoref.io.files import writing
from kcoref.research.ablations import COMPLETE, ablations_of
from kcoref.training.runs import Config, read_config

if TYPE_CHECKING:
    from kcoref.research.study import Study

_SYSTEMS = "Ablations, baselines or configs; NAME:3 gets three seeds. Default: every ablation."


def ablate(
    folder: Annotated[Path, typer.Argument(help="For the runs and the tables.")],
    systems: Annotated[list[str] | None, typer.Argument(help=_SYSTEMS)] = None,
    train: Annotated[list[str] | None, typer.Option(help="A corpus; may be repeated.")] = None,
    dev: Annotated[list[str] | None, typer.Option(help="Likewise; picks the best epoch.")] = None,
    test: Annotated[
        list[str] | None, typer.Option(help="Each gets a table; else dev does.")
    ] = None,
    baselines: Annotated[bool, typer.Option("--baselines", help="Add all five.")] = False,
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each trained system.")] = 3,
    mentions: Annotated[
        Mentions | None, typer.Option(help="Default: the config's, else gold.")
    ] = None,
    every: Annotated[int, typer.Option(min=1, help="Train on one document in so many.")] = 1,
    config: Annotated[
        Path | None, typer.Option(help="The complete model. Default: pronoun.jsonnet.")
    ] = None,
    configs: Annotated[Path, typer.Option(help="The folder of the shipped configs.")] = CONFIGS,
    overrides: Annotated[str, typer.Option(help="JSON, as for `allennlp train`.")] = "{}",
    baseline_overrides: Annotated[
        str, typer.Option(help='Likewise, under "deep_rl" and "end_to_end".')
    ] = "{}",
    packages: Packages = None,
) -> None:
    """Measure what each knowledge source is worth. Run it again to go on from where it stopped."""
    if bool(train) != bool(dev):
        raise InputError("give both --train and --dev, or neither")
    changes = json_object(overrides, "--overrides")
    changes |= {"train_data_path": train, "validation_data_path": dev} if train else {}
    by_baseline = json_object(baseline_overrides, "--baseline-overrides")
    for name, own in by_baseline.items():
        if name not in ("deep_rl", "end_to_end") or not isinstance(own, dict):
            raise InputError('--baseline-overrides takes objects under "deep_rl" and "end_to_end"')
    include(packages)
    from kcoref.research.study import BASELINES, UNSEEDED, Study, data_of

    complete = _pronoun_config(config or configs / "pronoun.jsonnet", changes)
    kind = mentions.value if mentions else complete["dataset_reader"].get("mentions", "gold")
    complete = _with_readers(complete, kind, every)
    data = data_of(complete)
    variants = {COMPLETE: complete} | ablations_of(complete)
    wanted = dict.fromkeys(
        [*(BASELINES if baselines else ()), *(() if systems else variants)], seeds
    )
    for system in systems or ():
        given = re.fullmatch(r"(.*):([1-9]\d*)", system)
        name, count = (given[1], int(given[2])) if given else (system, seeds)
        if name.lower().endswith((".jsonnet", ".json")):
            path, name = Path(name), Path(name).stem.lower()
            own = _pronoun_config(path, changes) | data
            if name in BASELINES or variants.setdefault(name, own) != own:
                raise InputError(f"another system is called {name}; rename the file", path)
        known = {other.lower(): other for other in (*variants, *BASELINES)}
        if name.lower() not in known:
            raise InputError(f"no system is called {name!r} (known: {', '.join(known.values())})")
        wanted[known[name.lower()]] = count
    wanted |= {name: 1 for name in UNSEEDED if name in wanted}
    tests = test or _listed(complete["validation_data_path"])
    _report(Study(folder, configs, complete, variants, tests, by_baseline), wanted)


def _pronoun_config(path: Path, changes: dict[str, Any]) -> Config:
    config = read_config(path, changes)
    model = config.get("model")
    if not isinstance(model, dict) or model.get("type") != "kcoref_pronoun":
        raise InputError("not a config of the pronoun model", path)
    sources = model.get("knowledge")
    if not isinstance(sources, list) or not all(isinstance(s, str | dict) for s in sources):
        raise InputError("model.knowledge must be a list of sources", path)
    for key in ("dataset_reader", "train_data_path", "validation_data_path"):
        if not config.get(key):
            raise InputError(f"has no {key}", path)
    if config["dataset_reader"].get("language", "en") != "en":
        raise InputError("the knowledge sources and the baselines are for English only", path)
    return config


def _with_readers(config: Config, mentions: str, every: int) -> Config:
    """Only the training data is ever thinned."""
    training = config["dataset_reader"] | {"mentions": mentions}
    training |= {"every": every} if every > 1 else {}
    given = config.get("validation_dataset_reader", training) | {"mentions": mentions}
    testing = {k: v for k, v in given.items() if k not in ("every", "least_pronoun_share")}
    differs = testing != training or "validation_dataset_reader" in config
    return (
        config
        | {"dataset_reader": training}
        | ({"validation_dataset_reader": testing} if differs else {})
    )


def _listed(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def _report(study: "Study", wanted: dict[str, int]) -> None:
    from kcoref.research import study_report as report
    from kcoref.research.study import BASELINES

    # Reading comes first, so that a bad path stops the command before any training.
    examples = {
        "training": study.read(study.complete["train_data_path"], training=True),
        "dev": study.read(study.complete["validation_data_path"], training=False),
        **study.examples,
    }
    corpora = {name: report.corpus_figures(own) for name, own in examples.items()}
    study.claim(examples["training"] + examples["dev"])
    runs = {
        system: [study.outcomes(system, seed) for seed in range(1, count + 1)]
        for system, count in wanted.items()
    }
    for system, count in study.scored().items():  # by earlier commands
        seeds = range(len(runs.setdefault(system, [])) + 1, count + 1)
        runs[system] += [study.outcomes(system, seed, as_it_was=True) for seed in seeds]
    order = [*BASELINES, *study.variants, *runs]
    runs = {system: runs[system] for system in order if system in runs}
    reader = study.complete["dataset_reader"]
    setting = {"mentions": reader["mentions"], "every": reader.get("every", 1)}
    results = {
        test: report.system_figures({name: [run[test] for run in runs[name]] for name in runs})
        for test in study.tests
    }
    tables = [report.corpus_table(corpora, setting["mentions"])]
    tables += [report.system_table(*result, **setting) for result in results.items()]
    files = {
        "tables.md": "\n".join(table.markdown() for table in tables),
        "tables.json": json.dumps(
            {"version": 1, **setting, "corpora": corpora, "results": results}, indent=1
        ),
    }
    for name, text in files.items():
        with writing(study.folder / name) as file:
            file.write(text)
    for table in tables:
        table.show()
