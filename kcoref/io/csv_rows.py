"""The rows of a CSV or TSV file, under their headings."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from kcoref.errors import InputError
from kcoref.io.files import NOT_UTF8, has_stray_bytes

Lines = Iterator[tuple[int, str]]
Fields = Iterator[tuple[int, dict[str, Any] | str]]  # a record's first line; it, or its fault

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES, _MOST_HEADER_LINES = 50, 10
_NEXT_ROW = re.compile(r"\n[^\t\n]+\t")
_OPEN_CELL = re.compile(r'(?:^|[,;\t|]) ?"[^"]*$')


def csv_rows(lines: Lines, text_field: str, longest_cell: int) -> Fields:
    """The header is the first line that has the text's column and fits the row under it."""
    csv.field_size_limit(max(csv.field_size_limit(), longest_cell))
    head = list(islice(lines, _MOST_TITLE_LINES))
    found = [
        (above, separator, _cells(line, separator))
        for above, line in _header_lines(head)
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True)
    ]
    headers = [own for own in found if text_field.lower() in map(str.lower, own[2])]
    if not headers and text_field == "text":
        headers = [own for own in found if "document" in own[2]]
    fitting = [own for own in headers if _fits_next_row(head, *own)]
    for above, separator, header in (fitting or headers)[:1]:
        spaced = f"{separator} " in head[above - 1][1]
        # In a file of one column, a comma is part of the text.
        separator = separator if len(header) > 1 else "\x1f"
        return _rows(chain(head[above:], lines), header, separator, spaced=spaced)
    first = next((line.strip() for _, line in head if line.strip()), "")
    if not first:
        return iter(())
    raise InputError(
        f'no column "{text_field}" in the header ({first!r:.80}); --text-field names the column '
        "of the text"
    )


def _header_lines(head: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each line and its place from 1. A quoted heading with a line break takes the next ones."""
    for first, (_, line) in enumerate(head):
        own = [line for _, line in head[first : first + _MOST_HEADER_LINES]]
        whole = (n for n in range(1, len(own) + 1) if "".join(own[:n]).count('"') % 2 == 0)
        size = next(whole, 1) if _OPEN_CELL.search(line) else 1
        yield first + size, "".join(own[:size])


def _fits_next_row(
    head: list[tuple[int, str]], above: int, separator: str, header: list[str]
) -> bool:
    rows = csv.reader(
        (line for _, line in head[above:]), delimiter=separator, skipinitialspace=True
    )
    return len(header) > 1 and len(next(filter(any, rows), header)) == len(header)


def _cells(line: str, separator: str) -> list[str]:
    lines = line.strip("\ufeff\r\n").splitlines(keepends=True) or [""]
    cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _rows(lines: Lines, header: list[str], separator: str, *, spaced: bool) -> Fields:
    taken: list[tuple[int, str]] = []

    def noted() -> Iterator[str]:
        for numbered in lines:
            taken.append(numbered)
            yield numbered[1]

    rows = csv.reader(noted(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        taken.clear()
        try:
            cells = next(rows)
            widths = {line.count("\t") + 1 for _, line in taken}
            holds_rows = min(widths) > 1 and any(map(_NEXT_ROW.search, cells))
            if separator == "\t" and len(taken) > 1 and (widths == {len(header)} or holds_rows):
                raise csv.Error  # whole rows, between two marks that are text
        except StopIteration:
            return
        except csv.Error as error:
            if separator in "\t\x1f":  # such files often have no quoting, so a mark is text
                split = ((n, line.rstrip("\r\n").split(separator)) for n, line in taken)
                yield from chain.from_iterable(_fields(n, own, header) for n, own in split)
            else:
                reach = f"up to line {taken[-1][0]}: {error}"
                yield taken[0][0], f'not valid CSV ({reach}); write a quotation mark as ""'
        else:
            yield from _fields(taken[0][0], cells, header)


def _fields(number: int, cells: list[str], header: list[str]) -> Fields:
    if not "".join(cells).strip() or [cell.strip("\ufeff ") for cell in cells] == header:
        return
    if has_stray_bytes("".join([*header, *cells])):
        yield number, f"{NOT_UTF8}, or give --encoding"
        return
    if "".join(cells[len(header) :]).strip():
        yield (
            number,
            "more cells than the header has; put a text that holds the separator in quotes",
        )
        return
    fields: dict[str, Any] = {}
    for column, (heading, cell) in enumerate(
        zip(header, chain(cells, [""] * len(header)), strict=False), 1
    ):
        if heading or cell:
            fields[
                heading if heading and heading not in fields else f"{heading} {column}".strip()
            ] = cell
    yield number, fields
