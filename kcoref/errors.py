"""Errors that a user can act on. The command line prints them without a traceback."""

from os import PathLike


class KcorefError(Exception):
    """The base of every error that kcoref raises on purpose."""


class InputError(KcorefError, ValueError):
    """A file, record or text that cannot be read, with the place and the cause."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        place += [f"line {self.line}"] if self.line else []
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class ModelError(KcorefError):
    """A bundle, archive, table or parser that is missing, damaged or too new."""
