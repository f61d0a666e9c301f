import json
import sys
from typing import NamedTuple

import pytest

from kcoref.cli import main as cli


class Run(NamedTuple):
    status: int | str  # the message, where an error ended the command
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def kcoref_command(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kcoref", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Run(ended.value.code or 0, *capsys.readouterr())

    return run
