"""Users' input as a stream of records. What cannot be read becomes a record with an error."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, TextIO

from kcoref.document import LONGEST_TEXT, TOO_LONG
from kcoref.errors import InputError
from kcoref.io.csv_rows import Fields, Lines, csv_rows
from kcoref.io.files import NOT_UTF8, STANDARD_INPUT, has_stray_bytes, reading
from kcoref.io.input_files import FORMATS, MARKUP_OF, Format, ending, input_files
from kcoref.io.json_file import json_items
from kcoref.io.json_lines import bare, given_id, json_object
from kcoref.io.own_fields import is_markup

LONGEST_LINE = 100_000_000  # characters: the longest text still fits when all of it is escaped

_LABELS = ("clusters", "splits", "coverage")  # of no use in resolving, so they cannot be wrong
_OTHER_TEXTS = ("sentences", "messages")
_LINE_TOO_LONG = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
_LIKE_JSON = re.compile(r"""[\s\ufeff]*(?:(?:\[\s*)?\{\s*["'}]|[\[{]\s*$)""")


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


@dataclass(frozen=True)
class Reading:
    """How to read a file, where the user has said so."""

    format: Format | None = None
    text_field: str = "text"
    id_field: str | None = "id"
    markup: str | None = None
    encoding: str | None = None

    def of_file(self, path: Path) -> Iterator[Record]:
        place = None if path == STANDARD_INPUT else path
        reached = 0
        try:
            with reading(path, self.encoding) as file:
                for record in self.of_lines(place, *formatted_lines(path, file, self.format)):
                    reached = record.line
                    yield record
        except InputError as error:
            yield Record(str(place or 1), place, error.line or reached + 1, error=error.cause)

    def of_lines(self, path: Path | None, format: Format, lines: Lines) -> Iterator[Record]:
        if format is Format.TEXT:
            yield self._whole_text(path, lines)
            return
        is_by_line, found = True, _json_lines(lines)
        if format is Format.CSV:
            found = csv_rows(_short_lines(lines), self.text_field, LONGEST_LINE)
        elif first := next((numbered for numbered in lines if bare(numbered[1])), None):
            is_by_line, lines = not _opens_json_file(first[1], path), chain([first], lines)
            found = (
                _json_lines(lines) if is_by_line else json_items(sound_lines(lines), LONGEST_LINE)
            )
        for place, (number, fields) in enumerate(found, 1):
            default = str(number if is_by_line else place)
            name = f"{path}:{default}" if path else default
            yield self._record(Record(name, path, number), fields, format)

    def _whole_text(self, path: Path | None, lines: Lines) -> Record:
        name, parts, size = str(path or 1), [], 0
        for number, line in lines:
            size += len(line)
            if fault := TOO_LONG if size > LONGEST_TEXT else line_fault(line):
                return Record(name, path, number, error=fault)
            parts.append(line)
        markup = self.markup or (path and MARKUP_OF.get(ending(path)))
        return Record(name, path, 1, size, {"id": name, "text": "".join(parts), "markup": markup})

    def _record(self, blank: Record, fields: dict[str, Any] | str, format: Format) -> Record:
        name = blank.id
        try:
            if isinstance(fields, str):
                raise InputError(fields)
            if self.id_field is not None:
                key = _key(fields, self.id_field)
                if format is not Format.CSV or fields.get(key):  # an empty cell is no id
                    name = given_id(fields, key, str(name))
            request, others = _request(fields, self.text_field)
        except InputError as error:
            return Record(name, blank.path, blank.line, error=error.cause)
        request["id"] = name
        if self.markup and not is_markup(request.get("markup")):
            request["markup"] = self.markup
        size = len(
            request["text"] or str(request.get("sentences") or request.get("messages") or "")
        )
        return Record(name, blank.path, blank.line, size, request, others)


def read_records(
    files: Sequence[Path] | None, text: str | None = None, **how: Any
) -> Iterator[Record]:
    """The records of `text`, else of `files`, else of standard input. Missing files raise now.
    `how` has the fields of a `Reading`."""
    reader = Reading(**how)
    if text is not None:
        if files:
            raise InputError("give either --text or files, not both")
        return reader.of_lines(None, Format.TEXT, enumerate(text.splitlines(keepends=True), 1))
    return chain.from_iterable(map(reader.of_file, input_files(files or [STANDARD_INPUT])))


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
    return f"{NOT_UTF8}, or give --encoding" if has_stray_bytes(line) else None


def sound_lines(lines: Lines, path: Path | None = None) -> Lines:
    """For formats in which a bad line spoils those after it."""
    for number, line in lines:
        if fault := line_fault(line):
            raise InputError(fault, path, number)
        yield number, line


def _short_lines(lines: Lines) -> Lines:
    for number, line in lines:
        if len(line) > LONGEST_LINE:
            raise InputError(_LINE_TOO_LONG, None, number)
        yield number, line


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


def _opens_json_file(line: str, path: Path | None) -> bool:
    """Whether this first line is of an array or of indented JSON, and not of JSON lines."""
    line = bare(line)
    if path and ending(path) == ".json":
        return line[0] == "[" or (line[0] == "{" and line[-1] in "{[,:")
    return line in ("[", "{") or bool(re.match(r"\[\s*\{", line))


def _json_lines(lines: Lines) -> Fields:
    for number, line in lines:
        try:
            if fault := line_fault(line):
                raise InputError(fault)
            if content := bare(line):
                yield number, json_object(content)
        except InputError as error:
            yield number, error.cause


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
    if text is None and not (is_standard and any(fields.get(k) is not None for k in _OTHER_TEXTS)):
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
