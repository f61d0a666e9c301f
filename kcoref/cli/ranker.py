"""`kcoref ranker`: training and studying the mention ranker."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli.checks import CONFIGS, check_picture, json_object, require
from kcoref.errors import InputError
from kcoref.research.ranker_schedule import STAGES, Schedule
from kcoref.text.languages import language_of

app = typer.Typer(no_args_is_help=True, help="Train and study the mention ranker.")

Runs = Annotated[Path, typer.Argument(help="The folder that holds one run for each stage.")]
Corpus = Annotated[str, typer.Argument(help="A labelled corpus: a file, folder or pattern.")]
Train = Annotated[str, typer.Option("--train", help="The training corpus; else the sample.")]
Dev = Annotated[str, typer.Option(help="The corpus that picks each stage's best epoch.")]
Language = Annotated[str, typer.Option(help="en or zh.")]
Configs = Annotated[Path, typer.Option(help="The folder of ranker_*.jsonnet.")]
Overrides = Annotated[str, typer.Option(help="JSON, as for `allennlp train`, for every stage.")]


@app.command()
def train(
    runs: Runs,
    corpus: Train = "",
    dev: Dev = "",
    language: Language = "en",
    configs: Configs = CONFIGS,
    overrides: Overrides = "{}",
) -> None:
    """Run the five stages. Run it again to go on from where it stopped."""
    schedule = _schedule(runs, corpus, dev, language, configs, overrides)
    scores = {stage: schedule.run(stage) for stage in STAGES}
    for stage, score in scores.items():
        typer.echo(f"{stage:18}CoNLL F1 on dev {100 * score:.2f}")


@app.command()
def search(
    runs: Runs,
    corpus: Train = "",
    dev: Dev = "",
    language: Language = "en",
    configs: Configs = CONFIGS,
    overrides: Overrides = "{}",
) -> None:
    """Search for the heuristic's costs, with one training run for each trial."""
    from kcoref.research.ranker_search import search_costs

    scores = search_costs(_schedule(runs, corpus, dev, language, configs, overrides))
    typer.echo("false_new  false_anaphor  CoNLL F1 on dev, best first")
    for costs in sorted(scores, key=lambda costs: -scores[costs]):
        typer.echo(f"{costs[0]:<11}{costs[1]:<15}{100 * scores[costs]:.2f}")


@app.command()
def report(
    runs: Runs,
    corpus: Corpus,
    figure: Annotated[Path | None, typer.Option(help="Draw figure 1: .png, .svg or .pdf.")] = None,
) -> None:
    """Print the paper's tables 1 to 3 for the trained stages, in Markdown."""
    check_picture(figure)
    require("allennlp")
    from kcoref.research.ranker_analysis import analyse
    from kcoref.research.ranker_report import NAMES, draw_costs, tables

    analyses = {stage: analyse(runs / stage / "model.tar.gz", corpus) for stage in NAMES}
    typer.echo(tables(analyses))
    if figure:
        draw_costs(analyses["heuristic"].errors, figure)


@app.command()
def recall(
    corpus: Corpus,
    language: Language = "en",
    raw_text: Annotated[bool, typer.Option(help="Ignore the corpus's own tokens.")] = False,
) -> None:
    """Measure how many of a corpus's mentions the rules find."""
    from kcoref.corpora import read_documents
    from kcoref.metrics.ranker import count_detected
    from kcoref.text.cache import cached_parses
    from kcoref.text.parser import Parser

    parser, documents = (
        Parser(language, entities=True),
        list(read_documents(corpus, language=language)),
    )
    if raw_text:
        documents = [replace(document, tokens=(), sentences=()) for document in documents]
    counts: Counter[str] = Counter()
    for document, parse in zip(documents, cached_parses(parser, documents), strict=True):
        if document.gold:
            counts += count_detected(parse, document.gold)
    if not counts["gold"]:
        raise InputError("holds no labelled mention", corpus)
    head, exact = (counts[match] / counts["gold"] for match in ("head", "exact"))
    typer.echo(f"{counts['gold']} gold mentions, {counts['detected']} detected")
    typer.echo(f"recall {head:.1%} by head, {exact:.1%} with exact boundaries")


def _schedule(
    runs: Path, corpus: str, dev: str, language: str, configs: Path, overrides: str
) -> Schedule:
    if bool(corpus) != bool(dev):
        raise InputError("give both --train and --dev, or neither")
    changes = json_object(overrides, "--overrides")
    if corpus:
        changes |= {"train_data_path": corpus, "validation_data_path": dev}
    require("allennlp")
    return Schedule(runs, configs, language_of(language).code, changes)
