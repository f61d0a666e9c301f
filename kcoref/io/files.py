"""Opening, writing and placing files."""

import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import platformdirs

from kcoref.errors import InputError
from kcoref.io.encodings import detected_encoding

STANDARD_INPUT = Path("-")
NOT_UTF8 = "not UTF-8 text; save it as UTF-8"


def cache_folder(*parts: str) -> Path:
    """A folder for what can be computed again, under `KCOREF_CACHE` or the user's cache."""
    folder = Path(os.environ.get("KCOREF_CACHE") or platformdirs.user_cache_dir("kcoref"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def visible_files(path: Path, above: frozenset[str] = frozenset()) -> Iterator[Path]:
    """The file itself, or those of a folder at any depth, by name and without hidden ones."""
    if not path.is_dir():
        yield path
    elif (real := os.path.realpath(path)) not in above:  # else a link has led back up
        for child in sorted(path.iterdir()):
            is_loop = child.is_symlink() and Path(os.path.realpath(child)).is_symlink()
            if not child.name.startswith(".") and not is_loop:
                yield from visible_files(child, above | {real})


def plain_name(path: Path) -> str:
    """In lower case, and without the suffix of any compression."""
    return re.sub(r"\.(gz|bz2|xz)$", "", path.name.lower())


@contextmanager
def reading(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """A text file, compressed or not. Lines keep their own ends, and stray bytes become lone
    surrogates, so that they spoil only their own line."""
    import smart_open

    is_file = path != STANDARD_INPUT
    source = path.absolute() if is_file else sys.stdin.fileno()  # else "a:b" would be a URL
    try:
        with smart_open.open(source, "rb", buffering=2**20, closefd=is_file) as file:
            encoding = encoding or detected_encoding(file)
            yield io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
    except InputError as error:
        raise InputError(error.cause, error.path or path, error.line) from None
    except UnicodeError:
        raise InputError(f"not {encoding} text; save it as UTF-8", path) from None
    except (OSError, EOFError, ImportError, zlib.error, lzma.LZMAError) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from None


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    with reading(path) as lines:
        for number, line in enumerate(lines, 1):
            if has_stray_bytes(line):
                raise InputError(NOT_UTF8, path, number)
            yield number, line


def has_stray_bytes(line: str) -> bool:
    return not line.isascii() and re.search("[\udc80-\udcff]", line) is not None


def require_apart(output: Path | None, inputs: Iterable[Path | None], option: str) -> None:
    """Refuses an output that is one of the inputs, under any name or as standard input."""
    if output is None or not output.exists():
        return
    for path in filter(None, inputs):
        with suppress(OSError, ValueError, AttributeError):  # it is missing, or closed
            found = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
            if os.path.samestat(found, output.stat()):
                break
    else:
        return
    raise InputError(f"is both input and output; choose another {option}", output)


def destination(path: Path) -> Path:
    """Where to put a file by renaming: through any link, and never over a device or a folder."""
    if path.exists() and not path.is_file():
        raise InputError("the output must be an ordinary file", path)
    if path.suffix.lower() in (".zst", ".lz4"):
        import smart_open

        try:
            smart_open.open(os.devnull, "wb", compression=path.suffix.lower()).close()
        except (ImportError, ValueError):
            raise InputError(
                "this compression is not installed; use .gz, .bz2 or .xz", path
            ) from None
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(os.path.realpath(path))


def require_unused(folder: Path) -> None:
    if folder.exists() and (
        not folder.is_dir() or any(file.name != ".partial" for file in folder.iterdir())
    ):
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
