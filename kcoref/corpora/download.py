"""Fetches the public corpora with git, at pinned commits, and sorts them into splits."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kcoref.errors import KcorefError
from kcoref.io.files import numbered_lines


@dataclass(frozen=True)
class Repository:
    name: str  # on GitHub
    commit: str
    paths: tuple[str, ...]  # nothing else is downloaded, apart from the licence


GUM = Repository("amir-zeldes/gum", "72ce5ac", ("splits.md", "coref/ontogum/conllu", "dep"))
LITBANK = Repository("dbamman/litbank", "3e50db0", ("coref/conll", "original"))
LITBANK_SPLITS = Repository("dbamman/lrec2020-coref", "e30de53", ("data/litbank_tenfold_splits/0",))
GAP = Repository("google-research-datasets/gap-coreference", "83135f2", ("gap-*.tsv",))
WINOBIAS = Repository("uclanlp/corefBias", "0bce984", ("WinoBias/wino/data/conll_format",))

SPLITS = ("train", "dev", "test")
# GUM's genres whose licences keep them out of weights that are passed on.
RESTRICTED = dict.fromkeys(["essay", "fiction", "letter", "podcast", "whow"], "train-noncommercial")
RESTRICTED["conversation"] = "train-noderivatives"
SCRATCH_PREFIX = ".fetching-"

Checkout = Callable[[Repository], Path]
Placements = Iterator[tuple[Path, str]]  # a file, and the corpus's subfolder that it goes in


def fetch_corpora(folder: Path, report: Callable[[str], None]) -> None:
    """Fetch what `folder` lacks. A corpus's folder appears only once it is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    abandoned = list(folder.glob(f"{SCRATCH_PREFIX}*"))
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder.resolve()) as scratch:
        for leftover in abandoned:  # of a killed run; deleted with this one's
            leftover.rename(Path(scratch, leftover.name))
        checkout = cache(partial(_check_out, scratch=Path(scratch)))
        for name, placements in CORPORA.items():
            if (folder / name).is_dir() and any((folder / name).iterdir()):
                report(f"{name}: already there")
                continue
            report(f"{name}: fetching")
            staged = Path(scratch, name)
            staged.mkdir()
            for file, split in placements(checkout):
                (staged / split).mkdir(exist_ok=True)
                shutil.copyfile(file, staged / split / file.name)
            staged.replace(folder / name)


def _check_out(repository: Repository, scratch: Path) -> Path:
    clone = scratch / repository.name.replace("/", "--")
    url = f"https://github.com/{repository.name}.git"
    patterns = [f"/{path}" for path in ("LICENSE*", *repository.paths)]
    commands = [
        ["clone", "--quiet", "--filter=blob:none", "--no-checkout", url, str(clone)],
        ["-C", str(clone), "sparse-checkout", "set", "--no-cone", *patterns],
        ["-C", str(clone), "checkout", "--quiet", "--detach", repository.commit],
    ]
    if not shutil.which("git"):
        raise KcorefError("fetching the corpora needs git; install it and run this again")
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    for command in commands:
        done = subprocess.run(["git", *command], env=environment, capture_output=True, check=False)
        if done.returncode:
            raise KcorefError(
                f"could not fetch {url} at {repository.commit}; run this again to resume. "
                f"git said: {done.stderr.decode(errors='replace').strip()}"
            )
    return clone


def _files(clone: Path, pattern: str) -> list[Path]:
    if not (files := sorted(clone.glob(pattern))):
        raise KcorefError(f"{clone.name.replace('--', '/')} has no file {pattern}")
    return files


def _licences(clone: Path) -> Placements:
    return ((file, "") for file in clone.glob("LICENSE*"))


def _gum_splits(clone: Path) -> Iterator[tuple[str, str]]:
    """The documents under each heading of splits.md. Reddit's are published without words."""
    listed: dict[str, list[str]] = {}
    heading = ""
    for _, line in numbered_lines(_files(clone, "splits.md")[0]):
        heading = line.strip("# \r\n").lower() if line.startswith("#") else heading
        listed.setdefault(heading, []).extend(re.findall(r"GUM_(?!reddit)\w+", line))
    for split in SPLITS:
        if not listed.get(split):
            raise KcorefError(f"splits.md of {GUM.name} lists no documents under {split!r}")
        for name in listed[split]:
            yield name, RESTRICTED.get(name.split("_")[1], split) if split == "train" else split


def _ontogum(checkout: Checkout) -> Placements:
    clone = checkout(GUM)
    yield from _licences(clone)
    for name, split in _gum_splits(clone):
        yield _files(clone, f"coref/ontogum/conllu/{name}.conllu")[0], split


def _gum(checkout: Checkout) -> Placements:
    clone = checkout(GUM)
    yield from _licences(clone)
    for name, split in _gum_splits(clone):
        if split in SPLITS:
            yield _files(clone, f"dep/{name}.conllu")[0], split


def _litbank_names(checkout: Checkout, split: str) -> list[str]:
    listing = _files(checkout(LITBANK_SPLITS), f"{LITBANK_SPLITS.paths[0]}/{split}.ids")[0]
    return [name for _, line in numbered_lines(listing) if (name := Path(line.strip()).stem)]


def _litbank(checkout: Checkout) -> Placements:
    clone = checkout(LITBANK)
    yield from _licences(clone)
    for split in SPLITS:
        for name in _litbank_names(checkout, split):
            yield _files(clone, f"coref/conll/{name}.conll")[0], split


def _novels(checkout: Checkout) -> Placements:
    """The whole books of LitBank's training split."""
    for name in _litbank_names(checkout, "train"):
        yield _files(checkout(LITBANK), f"original/{name.removesuffix('_brat')}.txt")[0], "novels"


def _unsplit(repository: Repository, pattern: str, checkout: Checkout) -> Placements:
    clone = checkout(repository)
    yield from _licences(clone)
    yield from ((file, "") for file in _files(clone, pattern))


CORPORA: dict[str, Callable[[Checkout], Placements]] = {
    "ontogum": _ontogum,
    "gum": _gum,
    "litbank": _litbank,
    "gap": partial(_unsplit, GAP, GAP.paths[0]),
    "winobias": partial(_unsplit, WINOBIAS, f"{WINOBIAS.paths[0]}/*_conll"),
    "text": _novels,
}
