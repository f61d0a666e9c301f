"""Opening, writing and placing files."""

import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import platformdirs

from kcoref.errors import InputError

STANDARD_INPUT = Path("-")
NOT_UTF8 = "not UTF-8 text; save it as UTF-8"


def cache_folder(*parts: str) -> Path:
    """A folder for what can be computed again, under `KCOREF_CACHE` or the user's cache."""
    folder = Path(os.environ.get("KCOREF_CACHE") or platformdirs.user_cache_dir("kcoref"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def visible_files(path: Path) -> Iterator[Path]:
    """The file itself, or those of a folder at any depth, by name and without hidden ones."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith("."):
            yield from visible_files(child)


def plain_name(path: Path) -> str:
    """In lower case, and without the suffix of any compression."""
    return re.sub(r"\.(gz|bz2|xz)$", "", path.name.lower())


@contextmanager
def reading(path: Path, errors: str = "strict") -> Iterator[TextIO]:
    """A UTF-8 file, compressed or not. Lines keep their own ends."""
    import smart_open

    is_file = path != STANDARD_INPUT
    try:
        with smart_open.open(
            path if is_file else sys.stdin.fileno(),
            encoding="utf-8-sig",
            errors=errors,
            newline="",
            closefd=is_file,
        ) as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from None


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with reading(path) as lines:
            for number, line in enumerate(lines, 1):
                yield number, line
    except UnicodeDecodeError as error:
        line_number = number + 1 + error.object.count(b"\n", 0, error.start)
        raise InputError(NOT_UTF8, path, line_number) from None


def destination(path: Path) -> Path:
    """Where to put a file by renaming: through any link, and never over a device or a folder."""
    if path.exists() and not path.is_file():
        raise InputError("the output must be an ordinary file", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.resolve()


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("is in the way; choose a new or empty folder", folder)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` only if the block ends well."""
    path = destination(path)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file, compressed if its name says so, that appears only if the block ends well."""
    import smart_open

    with replacing(path) as scratch, smart_open.open(scratch, "w", encoding="utf-8") as file:
        yield file


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
