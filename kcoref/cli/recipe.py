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
    ] = 69_000,
    labels: Annotated[Path, typer.Option(help="The model-labelled corpus.")] = LABELS,
    configs: Annotated[Path, typer.Option(help="The folder of recipe.jsonnet.")] = CONFIGS,
    overrides: Annotated[
        str,
        typer.Option(help="JSON, as for `allennlp train`, for every stage or by stage."),
    ] = "{}",
    accurate: Annotated[
        bool, typer.Option("--accurate", help="The accurate model, in place of the default one.")
    ] = False,
    teacher: Annotated[
        str, typer.Option(metavar="MODEL", help="The resolver that scores the passages.")
    ] = "accurate",
) -> None:
    """Train and export a resolver like a shipped one. Run it again to go on."""
    changes = json_object(overrides, "--overrides")
    require("allennlp")
    from kcoref.cli.export import export
    from kcoref.runtime.bundle import bundle_folder, read_manifest
    from kcoref.training.recipe import STAGES, Recipe
    from kcoref.training.recipe_data import RecipeData

    if wrong := [stage for stage in STAGES if not isinstance(changes.get(stage, {}), dict)]:
        raise InputError(f'--overrides takes an object under "{wrong[0]}"')

    def report(message: str) -> None:
        typer.echo(message, err=True)

    if "teacher" in changes:
        report('the overrides under "teacher" have no effect: --teacher names a trained one')
    made = RecipeData(data.resolve(), labels.resolve(), runs.resolve(), winogrande, report)
    steps = Recipe(runs.resolve(), made, configs, train or [], changes, report)
    read_manifest(bundle := bundle_folder(teacher))
    archive = steps.run_accurate() if accurate else steps.run(bundle, teacher_passages)
    if not any(runs.glob("bundle/*")):
        export(archive, runs / "bundle")
    typer.echo(runs / "bundle")
