"""Tables for Markdown and for a terminal. Whatever a cell holds stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rich.table
from rich.console import Console
from rich.text import Text

from kcoref.views.display import one_line

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        return f"{_escaped(self.title)}\n\n{markdown(self.header, self.rows)}\n"

    def show(self) -> None:
        table = rich.table.Table(title=Text(one_line(self.title)), title_justify="left")
        for name in self.header:
            table.add_column(Text(one_line(name)), overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(one_line(cell)) for cell in row))
        console = Console()
        (console if console.is_terminal else Console(width=160)).print(table)


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
