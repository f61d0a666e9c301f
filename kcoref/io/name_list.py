"""The user's list of names: from a CSV file, or as entries on an input line or in a call."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from kcoref.document import Person, spelling
from kcoref.errors import InputError
from kcoref.io.files import numbered_lines

Names = str | PathLike[str] | Sequence[Mapping[str, Any]]  # a file, or its entries

_KEYS = ("name", "pronouns", "aliases")
_PRONOUN_OF = {
    word: forms[0]
    for forms in (
        ("he", "him", "his", "himself"),
        ("she", "her", "hers", "herself"),
        ("they", "them", "their", "theirs", "themself", "themselves"),
        ("it", "its", "itself"),
    )
    for word in forms
}
_HEADER = "expected the header name,pronouns,aliases"


def people_from(names: Names | None) -> tuple[Person, ...]:
    return read_names(Path(names)) if isinstance(names, str | PathLike) else listed_people(names)


def listed_people(entries: object) -> tuple[Person, ...]:
    """Never opens a file, so it is safe for what a client sends."""
    if not isinstance(entries, list | tuple | None):
        raise InputError('"names" must be a list such as [{"name": "Sam", "pronouns": "she/her"}]')
    return _people((None, entry) for entry in entries or ())


def read_names(path: Path) -> tuple[Person, ...]:
    return _people(_entries(path), path)


def _people(
    entries: Iterable[tuple[int | None, object]], path: Path | None = None
) -> tuple[Person, ...]:
    owners: dict[tuple[str, ...], Person] = {}
    for line, entry in entries:
        try:
            person = _person(entry)
            for form in (person.name, *person.aliases):
                if (owner := owners.setdefault(spelling(form), person)) != person:
                    raise InputError(f"{form!r:.60} is already listed, under {owner.name!r:.60}")
        except InputError as error:
            raise InputError(error.cause, path, line) from None
    return tuple(dict.fromkeys(owners.values()))


def _person(entry: object) -> Person:
    if not isinstance(entry, Mapping) or not set(entry) <= set(_KEYS):
        raise InputError('each of "names" must be an object of "name", "pronouns" and "aliases"')
    name = entry.get("name")
    if not isinstance(name, str) or not spelling(name):
        raise InputError("an entry has no name")
    name = " ".join(name.split())
    aliases = tuple(" ".join(a.split()) for a in _items(entry, "aliases") if a.strip(" -\t\xa0"))
    for form in (name, *aliases):
        if not re.search(r"\w", form) or re.search(r"[\x00-\x1f\x7f]", form):
            raise InputError(f"{form!r:.60} is no name: it has control characters or no letters")
        if form.lower() in _PRONOUN_OF:
            raise InputError(f"{form!r} is a pronoun, not a name; write pronouns as in she/her")
    pronouns = []
    for word in re.findall(r"\w+", " ".join(_items(entry, "pronouns")).lower()):
        if word in ("any", "all"):
            pronouns += ["he", "she", "they"]
        elif word in _PRONOUN_OF:
            pronouns.append(_PRONOUN_OF[word])
        elif word not in ("and", "or", "pronouns"):
            raise InputError(
                f"unknown pronoun {word!r:.40} for {name!r:.60}; use he, she, they or it"
            )
    return Person(name, tuple(dict.fromkeys(pronouns)), aliases)


def _items(entry: Mapping[str, Any], key: str) -> Sequence[str]:
    value = [] if entry.get(key) is None else entry[key]
    items = re.split(r"[;,|\r\n]", value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise InputError(f'"{key}" must be a string or a list of strings')
    return items


def _entries(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    lines = [line for _, line in numbered_lines(path)]
    above, separator, columns = _header(lines, path)
    rows = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            if not "".join(cells).strip() or list(map(_column, cells)) == columns:
                continue
            # Aliases that were typed with commas run on past the last column.
            beyond = [cell for cell in cells[len(columns) :] if cell.strip()]
            if beyond and columns[-1] != "aliases":
                raise InputError("more cells than the header has", path, above + rows.line_num)
            named = [*zip(columns, cells, strict=False), *(("aliases", cell) for cell in beyond)]
            entry = {key: ";".join(c for column, c in named if column == key) for key in _KEYS}
            yield above + rows.line_num, entry
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})", path, above + rows.line_num) from None


def _header(lines: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    """The number of title lines above the header, its separator, and its columns."""
    for above, line in enumerate(lines):
        separator = max(",;\t", key=line.count)
        cells = line.split(separator)
        columns = list(map(_column, cells))
        if columns.count("name") == 1 and "pronouns" in columns:
            if "aliases" not in columns and set(columns) - {*_KEYS, ""}:
                cause = f"{_HEADER}; other columns may stand beside all three"
                raise InputError(cause, path, above + 1)
            return above, separator, columns
        if any(cell.strip(' "').lower().split("/")[0].strip() in _PRONOUN_OF for cell in cells):
            raise InputError(f"{_HEADER} above the first name", path, above + 1)
    raise InputError(_HEADER, path)


def _column(heading: str) -> str:
    word = re.sub("[^a-z]", "", heading.lower())
    return next((key for key in _KEYS if word in (key, f"{key}s", re.sub("e?s$", "", key))), word)
