"""GAP: one pronoun against two names, in a tab-separated table."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from kcoref.document import Coverage, Document, Gold, Span
from kcoref.errors import InputError
from kcoref.io.files import numbered_lines

NAME_COLUMNS = ("A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", *NAME_COLUMNS)
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
TRUTH = {"true": True, "false": False, "1": True, "0": False}


def read_gap(path: Path) -> Iterator[Document]:
    header: list[str] = []
    for number, line in numbered_lines(path):
        if not line.strip():
            continue
        cells = line.rstrip("\r\n").split("\t")
        try:
            if not header:
                header = _header(cells)
            elif _column_names(cells) != header:  # files joined by `cat` repeat it
                yield _document(_row(header, cells))
        except InputError as error:
            raise InputError(error.cause, path, number) from None


def _unquoted(cell: str) -> str:
    """GAP quotes nothing, but a spreadsheet that saves it does."""
    quoted = QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _column_names(cells: list[str]) -> list[str]:
    return [re.sub(r"[_ ]", "-", cell.strip('\ufeff" ').lower()) for cell in cells]


def _header(cells: list[str]) -> list[str]:
    names = _column_names(cells)
    if wrong := [column for column in COLUMNS if names.count(column.lower()) != 1]:
        raise InputError(
            f"expected GAP's tab-separated header, with one each of {', '.join(wrong)}"
        )
    return names


def _row(header: list[str], cells: list[str]) -> dict[str, str]:
    named = dict(zip(header, cells, strict=False))
    if any(column.lower() not in named for column in COLUMNS) or any(cells[len(header) :]):
        raise InputError(f"expected {len(header)} columns separated by tabs, found {len(cells)}")
    row = {column: _unquoted(named[column.lower()].strip()).strip() for column in COLUMNS}
    return row | {"Text": named["text"]}


def _document(row: Mapping[str, str]) -> Document:
    text = row["Text"]
    try:
        pronoun, *names = (_span(row, column, text) for column in ("Pronoun", "A", "B"))
    except InputError:  # only the offsets tell a spreadsheet's quotes from the text's own
        text = _unquoted(text)
        pronoun, *names = (_span(row, column, text) for column in ("Pronoun", "A", "B"))
    cluster, non_links = {pronoun}, []
    for column, name in zip(("A-coref", "B-coref"), names, strict=True):
        if row[column].lower() not in TRUTH:
            raise InputError(f"{column} must be TRUE or FALSE, not {row[column][:40]!r}")
        if TRUTH[row[column].lower()]:
            cluster.add(name)
        else:
            non_links.append((pronoun, name))
    gold = Gold((tuple(sorted(cluster)),), Coverage.CHOICES, tuple(non_links))
    return Document(row["ID"], text, gold=gold)


def _span(row: Mapping[str, str], column: str, text: str) -> Span:
    words, offset = row[column], row[f"{column}-offset"]
    if not (number := re.fullmatch(r"(\d{1,9})(\.0+)?", offset)):
        raise InputError(f"{column}-offset must be a whole number, not {offset[:40]!r}")
    start = int(number[1])
    found = text[start : start + len(words)]
    if not words or found != words:
        raise InputError(f"{column} is {words!r}, but at offset {start} the text has {found!r}")
    return start, start + len(words)
