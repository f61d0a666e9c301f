"""Users' input as a stream of records. What cannot be read becomes a record with an error."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, TextIO

from kcoref.document import LONGEST_TEXT, TOO_LONG
from kcoref.errors import InputError
from kcoref.io.files import NOT_UTF8, STANDARD_INPUT, reading
from kcoref.io.input_files import FORMATS, Format, ending, input_files
from kcoref.io.json_lines import bare, given_id, json_object

LONGEST_LINE = 100_000_000  # characters: the longest text still fits when all of it is escaped


_LABELS = ("clusters", "splits", "coverage")  # of no use in resolving, so they cannot be wrong
_LINE_TOO_LONG = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
_UNDECODED = re.compile("[\udc80-\udcff]")
_LIKE_JSON = re.compile(r"""[\s\ufeff]*(?:(?:\[\s*)?\{\s*["'}]|[\[{]\s*$)""")

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Record:
    """One document of the input, or the reason that it could not be read."""

    id: str | int | float  # as it was given
    path: Path | None = None  # none for standard input and for a literal text
    line: int = 1
    size: int = 0  # in characters
    request: dict[str, Any] = field(default_factory=dict)  # for `Resolver.resolve`
    others: dict[str, Any] = field(default_factory=dict)  # every field but the text
    error: str | None = None

    def failure(self, cause: str | None = None) -> InputError:
        """The record's own error, or another cause, with the record's place."""
        return InputError(cause or self.error or "", self.path, self.line)


def read_records(
    files: Sequence[Path] | None,
    text: str | None = None,
    *,
    format: Format | None = None,
    text_field: str = "text",
    id_field: str = "id",
) -> Iterator[Record]:
    """The records of `text`, else of `files`, else of standard input. Missing files raise now."""
    if text is not None:
        if files:
            raise InputError("give either --text or files, not both")
        return iter([_text_record("1", None, enumerate(text.splitlines(keepends=True), 1))])
    paths = input_files(files or [STANDARD_INPUT])
    return (record for path in paths for record in _read(path, format, text_field, id_field))


def opened(path: Path) -> AbstractContextManager[TextIO]:
    """Stray bytes become lone surrogates, so that they spoil only their own line."""
    return reading(path, errors="surrogateescape")


def bounded_lines(file: TextIO) -> Lines:
    """Of a line past the limit only the start is kept."""
    for number in count(1):
        line = rest = file.readline(LONGEST_LINE + 1)
        if not line:
            return
        yield number, line
        while len(line) > LONGEST_LINE and rest and rest[-1] not in "\r\n":
            rest = file.readline(2**20)


def line_fault(line: str) -> str | None:
    if len(line) > LONGEST_LINE:
        return _LINE_TOO_LONG
    return NOT_UTF8 if not line.isascii() and _UNDECODED.search(line) else None


def formatted_lines(path: Path, file: TextIO, format: Format | None = None) -> tuple[Format, Lines]:
    """Where the name does not tell, the first two lines do: the first may be a damaged record."""
    lines = bounded_lines(file)
    if known := format or FORMATS.get(ending(path)):
        return known, lines
    seen, filled = [], 0
    for number, line in lines:
        seen.append((number, line))
        filled += not line.isspace()
        if _LIKE_JSON.match(line) and (filled == 1 or line.rstrip().endswith("}")):
            return Format.JSONL, chain(seen, lines)
        if filled == 2 or len(seen) == 1000:
            break
    return Format.TEXT if seen else Format.JSONL, chain(seen, lines)


def _read(path: Path, format: Format | None, text_field: str, id_field: str) -> Iterator[Record]:
    place = None if path == STANDARD_INPUT else path
    name, reached = str(place or 1), 0
    try:
        with opened(path) as file:
            format, lines = formatted_lines(path, file, format)
            if format is Format.TEXT:
                yield _text_record(name, place, lines)
                return
            for record in json_records(place, lines, text_field, id_field):
                reached = record.line
                yield record
    except InputError as error:
        yield Record(name, place, reached + 1, error=error.cause)


def _text_record(name: str, path: Path | None, lines: Lines) -> Record:
    parts, size = [], 0
    for number, line in lines:
        size += len(line)
        if fault := TOO_LONG if size > LONGEST_TEXT else line_fault(line):
            return Record(name, path, number, error=fault)
        parts.append(line)
    return Record(name, path, 1, size, {"id": name, "text": "".join(parts)})


def json_records(
    path: Path | None, lines: Lines, text_field: str, id_field: str | None
) -> Iterator[Record]:
    for number, line in lines:
        content = bare(line)
        if not content and len(line) <= LONGEST_LINE:
            continue
        name: str | int | float = f"{path}:{number}" if path else str(number)
        try:
            if fault := line_fault(line):
                raise InputError(fault)
            fields = json_object(content)
            if id_field is not None:
                name = given_id(fields, _key(fields, id_field), str(name))
            request, others = _request(fields, text_field)
        except InputError as error:
            yield Record(name, path, number, error=error.cause)
        else:
            yield Record(name, path, number, len(line), request | {"id": name}, others)


def _key(fields: dict[str, Any], wanted: str) -> str:
    """The key as this record spells it: a spreadsheet's heading may be "Text" or "ID"."""
    if wanted in fields:
        return wanted
    alike = [key for key in fields if key.strip().lower() == wanted.lower()]
    return alike[0] if len(alike) == 1 else wanted


def _request(fields: dict[str, Any], text_field: str) -> tuple[dict[str, Any], dict[str, Any]]:
    key, is_standard = _key(fields, text_field), text_field == "text"
    if is_standard and fields.get(key) is None and fields.get("document") is not None:
        key = "document"
    text = fields.get(key)
    if text is None and not (is_standard and fields.get("sentences") is not None):
        if key in fields:
            raise InputError(f'"{key}" is null')
        found = json.dumps(list(fields)[:10])[:200]
        raise InputError(f'no key "{key}" among {found}; --text-field names the key of the text')
    if not isinstance(text, str | None):
        raise InputError(f'"{key}" must be a string')
    if len(text or "") > LONGEST_TEXT:
        raise InputError(TOO_LONG)
    others = {name: value for name, value in fields.items() if name != key}
    request = {name: value for name, value in others.items() if name not in (*_LABELS, "document")}
    return request | {"text": text}, others
