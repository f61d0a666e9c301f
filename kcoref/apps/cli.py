"""`main` is for scripts that import their own knowledge source, and then run a command."""

from kcoref.cli.main import main

__all__ = ["main"]
