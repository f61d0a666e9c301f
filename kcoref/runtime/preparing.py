"""A bundle that holds only an adapter -> one that runs, with the encoder's merged weights."""

import shutil
import sys
from pathlib import Path

import numpy as np
from filelock import FileLock

from kcoref.errors import ModelError
from kcoref.io.files import cache_folder
from kcoref.runtime.base_encoder import BaseEncoder, Checkpoint, require_room
from kcoref.runtime.bundle import (
    ADAPTER,
    MANIFEST,
    MERGED_WEIGHTS,
    Manifest,
    edition_of,
    read_manifest,
    write_manifest,
)
from kcoref.runtime.merging import Merger


def cached(bundle: Path, manifest: Manifest, *, gpu: bool) -> Path:
    """The prepared copy of a bundle that has not been prepared, made on first use."""
    precision = _precision(manifest, gpu)
    try:
        folder = cache_folder("models") / f"{bundle.name}-{precision}-{edition_of(bundle)}"
        if not _is_whole(folder):
            with FileLock(folder.with_name(f".{folder.name}.lock")):
                if not _is_whole(folder):  # another process may have been quicker
                    shutil.rmtree(folder, ignore_errors=True)
                    advice = "set KCOREF_CACHE to a folder on another disk"
                    _write(bundle, manifest, folder, precision, advice)
    except OSError as error:
        raise ModelError(
            f"the model cannot be cached ({error}); set KCOREF_CACHE to a folder that has room "
            "and can be written to"
        ) from error
    return folder


def prepare(bundle: Path, folder: Path, *, gpu: bool) -> None:
    """Into a new or empty folder, which then needs neither the network nor a cache."""
    manifest = read_manifest(bundle)
    _write(bundle, manifest, folder, _precision(manifest, gpu), "choose another folder")


def _precision(manifest: Manifest, gpu: bool) -> str:
    # ONNX Runtime has the int8 products for processors only.
    return "float32" if gpu or not manifest.base else manifest.base["precision"]


def _is_whole(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except ModelError:
        return False
    return True


def _write(bundle: Path, manifest: Manifest, folder: Path, precision: str, advice: str) -> None:
    # One name, so that the next try clears what a killed one has left.
    # A folder that is there already may be a mount point, so it is filled and not replaced.
    is_there = folder.exists()
    scratch = folder / ".partial" if is_there else folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir(parents=True)
        for file in filter(Path.is_file, bundle.iterdir()):
            if file.name != MANIFEST:
                shutil.copyfile(file, scratch / file.name)
        if manifest.base:
            require_room(scratch.parent, manifest.base["sizes"][precision], advice)
            checkpoint = BaseEncoder(**manifest.base["encoder"]).checkpoint()
            print(f"kcoref: preparing the model in {folder}, once.", file=sys.stderr)
            _merge(checkpoint, scratch, precision)
        write_manifest(scratch, manifest)
        if is_there:
            for file in sorted(scratch.iterdir(), key=lambda file: file.name == MANIFEST):
                file.rename(folder / file.name)
        else:
            scratch.replace(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _merge(checkpoint: Path, folder: Path, precision: str) -> None:
    with np.load(folder / ADAPTER) as adapter, (folder / MERGED_WEIGHTS).open("wb") as file:
        Merger(Checkpoint(checkpoint), adapter, precision == "int8").write(file)
    shutil.copyfile(folder / f"encoder-{precision}.onnx", folder / "encoder.onnx")
