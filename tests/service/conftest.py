import re
import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving():
    """`with serving(options) as url`"""

    @contextmanager
    def serve(*options):
        command = [sys.executable, "-c", "from kcoref.apps.cli import main; main()", "serve"]
        command += ["--port", "0", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield next(m[0] for line in server.stderr if (m := re.search(r"http://\S+", line)))
            finally:
                server.terminate()

    return serve
