"""`kcoref recipe`"""

from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli.checks import CONFIGS, json_object, require
from kcoref.errors import InputError

LABELS = Path("model_labelled")


def recipe(
    runs: Annotated[Path, typer.Argument(help="For the stages' runs and the bundle.")],
    data: Annotated[
        Path, typer.Option(envvar="KCOREF_DATA", help="The folder of the corpora and of text/.")
    ] = Path("data"),
    train: Annotated[
        list[str] | None, typer.Option(help="One more corpus, such as OntoNotes; may be repeated.")
    ] = None,
    winogrande: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from WinoGrande's questions too.")
    ] = None,
    teacher_passages: Annotated[
        int, typer.Option(min=0, help="Passages for the teacher to label; 0 goes without it.")
    ] = 10_000,
    labels: Annotated[Path, typer.Option(help="The model-labelled corpus.")] = LABELS,
    configs: Annotated[Path, typer.Option(help="The folder of recipe.jsonnet.")] = CONFIGS,
    overrides: Annotated[
        str,
        typer.Option(help="JSON, as for `allennlp train`, for every stage or by stage."),
    ] = "{}",
    accurate: Annotated[
        bool, typer.Option("--accurate", help="The accurate model, in place of the default one.")
    ] = False,
) -> None:
    """Train and export a resolver like a shipped one. Run it again to go on."""
    changes = json_object(overrides, "--overrides")
    require("allennlp")
    from kcoref.cli.export import export
    from kcoref.knowledge.builders.sources import Sources
    from kcoref.training.recipe import STAGES, Recipe

    if wrong := [stage for stage in STAGES if not isinstance(changes.get(stage, {}), dict)]:
        raise InputError(f'--overrides takes an object under "{wrong[0]}"')
    texts = Sources([data / "text"] if (data / "text").exists() else [])
    steps = Recipe(
        runs=runs.resolve(),
        data=data.resolve(),
        labels=labels.resolve(),
        configs=configs,
        texts=texts.plain,
        corpora=train or [],
        winogrande=winogrande,
        teacher_passages=teacher_passages,
        overrides=changes,
        report=lambda message: typer.echo(message, err=True),
    )
    archive = steps.run_accurate() if accurate else steps.run()
    if not any(runs.glob("bundle/*")):
        export(archive, runs / "bundle")
    typer.echo(runs / "bundle")
