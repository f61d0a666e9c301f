"""`kcoref export`"""

import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import kcoref
from kcoref.errors import InputError
from kcoref.io.files import require_unused

INT8_MAY_COST = 0.005  # F1


class Precision(StrEnum):
    AUTO = "auto"
    INT8 = "int8"
    FLOAT32 = "float32"


def export(
    archive: Annotated[
        Path, typer.Argument(help="The model.tar.gz of a pronoun model or resolver.")
    ],
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    precision: Annotated[
        Precision,
        typer.Option(help="auto: int8 if it costs under 0.5 F1 on the archive's validation data."),
    ] = Precision.AUTO,
    copy_tables: Annotated[
        bool, typer.Option(help="If not, the bundle uses the installed package's tables.")
    ] = True,
) -> None:
    """Turn a trained archive into a bundle, which runs without torch."""
    from kcoref.cli.scoring import training_stack

    with training_stack():
        from kcoref.training.archives import opened
        from kcoref.training.export.bundle import write_bundle

    require_unused(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with opened(archive) as trained, tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        choices = (
            [Precision.FLOAT32, Precision.INT8] if precision is Precision.AUTO else [precision]
        )
        for choice in choices:
            Path(scratch, choice).mkdir()
            int8 = choice is Precision.INT8
            write_bundle(trained, Path(scratch, choice), int8=int8, copy_tables=copy_tables)
        if precision is Precision.AUTO:
            precision = _cheapest(Path(scratch), trained.config.get("validation_data_path"))
        Path(scratch, precision).replace(folder)
    print(f"Wrote {folder} in {precision}.", file=sys.stderr)


def _cheapest(scratch: Path, dev: str | list[str] | None) -> Precision:
    from kcoref.cli.scoring import score_bundle

    corpora = [dev] if isinstance(dev, str) else dev or []
    try:
        exact, small = (
            score_bundle(kcoref.load(scratch / choice), corpora)[1]
            for choice in (Precision.FLOAT32, Precision.INT8)
        )
    except InputError as error:
        print(f"The cost of int8 cannot be measured: {error}.", file=sys.stderr)
        return Precision.FLOAT32
    costs = [exact[name] - small[name] for name in exact if name.endswith("_f1")]
    if not costs:
        return Precision.FLOAT32
    cost = sum(costs) / len(costs)
    print(f"int8 changes mean F1 on the validation data by {-100 * cost:+.2f}.", file=sys.stderr)
    return Precision.INT8 if cost < INT8_MAY_COST else Precision.FLOAT32
