"""An adapted encoder -> the files of a bundle that names the pretrained weights."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from kcoref.errors import ModelError
from kcoref.models.resolver.adapted_encoder import AdaptedEncoder
from kcoref.runtime.base_encoder import (
    CHECKPOINT,
    BaseEncoder,
    Checkpoint,
    local_checkpoint,
    sha256_of,
)
from kcoref.runtime.bundle import ADAPTER
from kcoref.runtime.merging import Merger
from kcoref.training.architecture import Architecture
from kcoref.training.export.encoder_graph import encoder_graph


def write_adapter(
    encoder: AdaptedEncoder, architecture: Architecture, folder: Path, *, int8: bool
) -> dict[str, Any]:
    """Gives the manifest's `base`. Both precisions get a graph, since a GPU needs float32."""
    base, checkpoint = _pinned(architecture.encoder, architecture.revision)
    replace(architecture, encoder=base.name, revision=base.revision).save(folder)
    encoder.save_adapter(folder / ADAPTER)
    sizes = {}
    for precision in ("int8", "float32"):
        with np.load(folder / ADAPTER) as adapter, Path(os.devnull).open("wb") as nowhere:
            weights = Merger(Checkpoint(checkpoint), adapter, precision == "int8").write(nowhere)
        onnx.save(encoder_graph(encoder, weights), folder / f"encoder-{precision}.onnx")
        sizes[precision] = weights[-1].offset + weights[-1].length
    return {"encoder": asdict(base), "precision": "int8" if int8 else "float32", "sizes": sizes}


def _pinned(name: str, revision: str) -> tuple[BaseEncoder, Path]:
    is_folder = Path(name).is_dir()
    name = str(Path(name).resolve()) if is_folder else name
    if (path := local_checkpoint(name, revision)) is None:
        raise ModelError(f"{name}: an adapter is exported only for an encoder with a {CHECKPOINT}")
    commit = revision if is_folder else path.parent.name  # as the hub's cache names a snapshot
    return BaseEncoder(name, commit, sha256_of(path), path.stat().st_size), path
