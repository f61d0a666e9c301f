"""Finding and loading spaCy's pipelines, and fetching them on first use."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from kcoref.errors import ModelError
from kcoref.io.files import cache_folder

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

VERSION = "3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"
PATIENCE = 600  # seconds
# Of the components' files, which both sources have, under different wrappings.
CHECKSUMS = {
    "en_core_web_sm": "137ffc5e0eec2af7c5dc4a378cb5e3fabc27efafc5c45aebac532764f560c20d",
    "zh_core_web_sm": "78fff8d313dce82cfab835e589c5b75312f040aefd6992940345c5f80cb87ad0",
}


def pipeline_path(name: str) -> Path:
    """The folder of an installed or cached pipeline, fetched first if it is neither."""
    installed = importlib.util.find_spec(name)
    package = Path(installed.origin).parent if installed and installed.origin else None
    if package is None:
        package = cache_folder("pipelines") / name
        if not package.exists():
            _fetch(name, package)
    return next(package.glob(f"{name}-*"))


def load_pipeline(name: str, *, exclude: list[str]) -> "Pipeline":
    """As `spacy.load`, which would also build a default tokenizer only to replace all its rules."""
    import spacy
    from spacy.tokenizer import Tokenizer

    spacy.registry.tokenizers.register(
        "kcoref.blank", func=lambda: lambda nlp: Tokenizer(nlp.vocab)
    )
    path = pipeline_path(name)
    by_rules = '"spacy.Tokenizer.v1"' in (path / "config.cfg").read_text(encoding="utf-8")
    blank = {"nlp": {"tokenizer": {"@tokenizers": "kcoref.blank"}}}
    return spacy.load(path, exclude=exclude, config=blank if by_rules else {})


def _fetch(name: str, package: Path) -> None:
    advice = f"install it with `python -m spacy download {name}`"
    if os.environ.get("KCOREF_NO_DOWNLOAD"):
        raise ModelError(f"spaCy's {name} is missing and KCOREF_NO_DOWNLOAD is set; {advice}")
    print(f"kcoref: fetching spaCy's {name} into {package.parent}, once.", file=sys.stderr)
    wheel = f"{RELEASES}/{name}-{VERSION}/{name}-{VERSION}-py3-none-any.whl"
    with tempfile.TemporaryDirectory(dir=package.parent) as scratch:
        target = f"{scratch}/target"
        conda = shutil.which("micromamba") or shutil.which("conda") or "conda"
        routes = [
            [sys.executable, "-c", _UNPACK, wheel, target],
            [conda, "create", "-y", "--no-deps", "-p", target, "-c", "conda-forge",
             f"spacy-model-{name}={VERSION}"],
        ]  # fmt: skip
        faults = []
        for command in filter(lambda route: shutil.which(route[0]), routes):
            shutil.rmtree(target, ignore_errors=True)
            if fault := _fault_of(command, name, Path(target)):
                faults.append(fault)
                continue
            folder = next(Path(target).rglob(name)).parent
            for part in [*folder.glob(f"{name}-*.dist-info"), folder / name]:
                if not (package.parent / part.name).exists():  # another process was quicker
                    part.rename(package.parent / part.name)
            return
    raise ModelError(
        f"could not fetch spaCy's {name} from GitHub or conda-forge ({'; '.join(faults)}); {advice}"
    )


def _fault_of(command: list[str], name: str, target: Path) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, check=False, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return f"no end after {PATIENCE} seconds"
    if done.returncode:
        return done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it failed"
    digest = hashlib.sha256()
    files = (file for file in target.glob(f"**/{name}/{name}-{VERSION}/*/**/*") if file.is_file())
    for file in sorted(set(files), key=Path.as_posix):
        digest.update(file.read_bytes())
    return None if digest.hexdigest() == CHECKSUMS[name] else "its checksum is wrong"


_UNPACK = (
    "import io, sys, urllib.request, zipfile;"
    "zipfile.ZipFile(io.BytesIO(urllib.request.urlopen(sys.argv[1], timeout=15).read()))"
    ".extractall(sys.argv[2])"
)
