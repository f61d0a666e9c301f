"""The `kcoref` program. It imports late, so that an early Ctrl-C ends it quietly too."""

import sys


def main() -> None:
    try:
        from kcoref.cli.app import run

        run()
    except (KeyboardInterrupt, Exception) as error:
        # A compiled module that is interrupted as it loads raises an error of its own.
        cause: BaseException | None = error
        while cause and not isinstance(cause, KeyboardInterrupt):
            cause = cause.__cause__ or cause.__context__
        if cause is None:
            raise
        sys.exit(130)
