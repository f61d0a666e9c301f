"""Errors that a user can act on. The command line prints them without a traceback."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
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


class InputWarning(UserWarning):
    """Part of the input was passed over, and the rest was used."""


_LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def warn(message: str) -> None:
    """Python shows each message once, since all come from this line."""
    if listener := _LISTENER.get():
        listener(message)
    else:
        warnings.warn(message, InputWarning, stacklevel=1)


@contextmanager
def input_warnings(listener: Callable[[str], None]) -> Iterator[None]:
    """Within the block, this thread's warnings go to `listener`."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)
