"""The files that `kcoref resolve` reads, none of which its output may replace."""

import os
from collections.abc import Sequence
from pathlib import Path

from kcoref.errors import InputError
from kcoref.io.files import STANDARD_INPUT, require_apart
from kcoref.io.input_files import input_files
from kcoref.io.journal import progress_files
from kcoref.io.json_lines import json_objects


def input_paths(
    files: Sequence[Path] | None, output: Path | None, text_field: str, own: Sequence[Path | None]
) -> list[Path]:
    """`own` are the names file and the table. They, and an earlier run's output, may lie in an
    input folder, and are no input."""
    given = files or [STANDARD_INPUT]
    named = set(given)
    is_earlier = output is not None and output.is_file() and _is_output(output, text_field)
    passed_over = {os.path.realpath(path) for path in (*own, is_earlier and output) if path}
    paths = [p for p in input_files(given) if p in named or os.path.realpath(p) not in passed_over]
    require_apart(output, [*paths, *own], "--output")
    for progress in progress_files(output) if output else ():
        require_apart(progress, [*paths, *own], "--output")
    if not paths:
        raise InputError("holds no input, but only files of this command's own", given[0])
    return paths


def _is_output(path: Path, text_field: str) -> bool:
    try:
        _, first = next(json_objects(path), (0, None))
    except InputError:
        return False
    if first is None:
        return True
    keys = {key.strip().lower() for key in first}
    if not keys.isdisjoint([text_field.lower(), "document", "sentences"]):
        return False
    return {"clusters", "pronouns"} <= keys or keys - {"file"} == {"id", "line", "error"}
