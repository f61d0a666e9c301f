"""The files that users name, or keep in the folders that they name."""

import sys
from collections.abc import Collection, Iterable
from enum import StrEnum
from pathlib import Path

from kcoref.errors import InputError
from kcoref.io.files import STANDARD_INPUT, plain_name, visible_files


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"


MARKUP_OF = dict.fromkeys([".md", ".markdown"], "markdown")
MARKUP_OF |= dict.fromkeys([".html", ".htm", ".xhtml"], "html")
FORMATS = {
    **dict.fromkeys([".txt", ".text", *MARKUP_OF], Format.TEXT),
    **dict.fromkeys([".csv", ".tsv"], Format.CSV),
    **dict.fromkeys([".jsonl", ".jsonlines", ".ndjson", ".json"], Format.JSONL),
}


def input_files(paths: Iterable[Path], endings: Collection[str] = FORMATS) -> list[Path]:
    """The named files, and those in the named folders that have a known ending."""
    files = []
    for path in paths:
        if path == STANDARD_INPUT and sys.stdin is None:
            raise InputError("standard input is closed; name a file, or give --text")
        if path != STANDARD_INPUT and not path.exists():
            raise InputError("no such file or folder", path)
        if path == STANDARD_INPUT or not path.is_dir():
            files.append(path)
            continue
        visible = [file for file in visible_files(path) if file.suffix != ".partial"]
        known = [file for file in visible if ending(file) in endings]
        if not known:
            raise InputError(f"holds no file whose name ends in {', '.join(endings)}", path)
        if skipped := [file.name for file in visible if ending(file) not in endings]:
            note = f"{len(skipped)} of other kinds skipped, such as {skipped[0]!r}"
            print(f"kcoref: {path}: {len(known)} files to read; {note}", file=sys.stderr)
        files += known
    return files


def ending(path: Path) -> str:
    """The suffix that tells the format, under that of any compression."""
    suffix = Path(plain_name(path)).suffix
    return suffix.partition("-")[0]  # a part of a Wikipedia dump ends in .xml-p1p41242
