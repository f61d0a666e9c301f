"""The exported model: a folder of ONNX stages, a tokenizer and tables, under a manifest."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from kcoref.errors import ModelError

DEFAULT_BUNDLE = Path(__file__).parent / "english"
FORMAT, FORMAT_VERSION = "kcoref bundle", 2
MANIFEST, ADAPTER, MERGED_WEIGHTS = "manifest.json", "adapter.npz", "encoder.data"
_SHIPPED = {"default": DEFAULT_BUNDLE, "accurate": DEFAULT_BUNDLE.with_name("accurate")}


@dataclass(frozen=True)
class Manifest:
    """A file option that `knowledge` or `lexicon` leaves out means the table in the package."""

    model: str  # resolver or pronoun
    language: str
    entities: bool  # whether the parser recognises names
    stages: list[str]
    window: int
    knowledge: list[dict[str, Any]]
    pruning_threshold: float
    most_survivors: int
    calibration: list[float]
    threshold: float
    lexicon: str | None = None
    genres: list[str] = field(default_factory=list)
    concatenate: bool = False
    # Since version 2:
    features: int = 1
    link_biases: dict[str, float] = field(default_factory=dict)  # version 1 has them in pairs.onnx
    rewrite_threshold: float = 0.0
    natural_spacing: bool = False
    knows_singular_they: bool = False
    gender_prior: float = 0.0
    base: dict[str, Any] | None = None  # the pretrained encoder, where the bundle has an adapter


def bundle_folder(model: str | PathLike[str] | None) -> Path:
    """The folder of that name, or else the shipped model of that name."""
    path = DEFAULT_BUNDLE if model is None else Path(model)
    return path if path.is_dir() else shipped_folder(path)


def shipped_folder(name: Path) -> Path:
    """Any other name stays as it is."""
    return _SHIPPED.get(str(name).lower(), name)


def edition_of(folder: Path) -> str:
    """Changes with any file of the bundle, since the manifest has their checksums."""
    return hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()[:12]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    checksums = {path.name: zlib.crc32(path.read_bytes()) for path in sorted(folder.iterdir())}
    header = {"format": FORMAT, "version": FORMAT_VERSION, "checksums": checksums}
    (folder / MANIFEST).write_text(json.dumps(header | asdict(manifest), indent=2) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest:
    """Also checks every file of the bundle."""
    if not (folder / MANIFEST).is_file():
        advice = f"; the shipped models are {' and '.join(_SHIPPED)}"
        if folder.exists():
            advice = "; make one from an archive with `kcoref export`"
        raise ModelError(f"{folder}: not a bundle, which is a folder with a {MANIFEST}{advice}")
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields.pop("format") != FORMAT:
            raise ValueError("it is of another format")
        if (version := fields.pop("version")) > FORMAT_VERSION:
            raise ModelError(
                f"{folder}: a newer kcoref made this bundle (format {version}; this one reads up "
                f"to {FORMAT_VERSION}); upgrade kcoref"
            )
        for name, checksum in fields.pop("checksums").items():
            if (
                not (folder / name).is_file()
                or zlib.crc32((folder / name).read_bytes()) != checksum
            ):
                raise ValueError(f"{name} is missing or changed")
        return Manifest(**fields)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = error if type(error) is ValueError else f"{MANIFEST} cannot be read"
        raise ModelError(
            f"{folder}: the bundle is damaged ({cause}); export or install it again"
        ) from error
