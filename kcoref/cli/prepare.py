"""`kcoref prepare`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli import options
from kcoref.io.files import require_unused
from kcoref.runtime.bundle import bundle_folder, shipped_folder


def prepare(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder, to give to --model.")],
    model: options.Model = Path("accurate"),
    gpu: Annotated[bool, typer.Option("--gpu", help="In float32, which a GPU needs.")] = False,
) -> None:
    """Put a model into a folder that needs no network, as for a Docker image."""
    from kcoref.runtime import preparing

    require_unused(folder)
    bundle = bundle_folder(model)
    if bundle.resolve() == folder.resolve():  # the empty folder is named after the model
        bundle = shipped_folder(bundle)
    preparing.prepare(bundle, folder.resolve(), gpu=gpu)
    print(f"Wrote {folder}.", file=sys.stderr)
