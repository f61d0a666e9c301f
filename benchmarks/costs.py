"""Both models' CPU time against a release's default model, and memory on a book. For Linux.

git worktree add ../release ca866b6
.venv-light/bin/python benchmarks/costs.py NOVEL.txt --against ../release
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from speed import SIZES, cut

ROUNDS = 3
# Each runs in a process of its own, and calls only what every release has.
_START = """
import json, resource, sys, time, kcoref
model, texts = json.load(sys.stdin)
"""
CPU_SECONDS = f"""{_START}
resolver = kcoref.load(model, threads=1)
resolver.resolve(texts[0][:500])
start = time.process_time()
resolver.resolve_many(texts)
print(time.process_time() - start)
"""
MEGABYTES = f"""{_START}
kcoref.load(model).resolve(texts[0]).rewrite()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def measured(program: str, model: str | None, texts: list[str], tree: Path | None = None) -> float:
    path = {"PYTHONPATH": str(tree.resolve())} if tree else {}
    command, given = [sys.executable, "-P", "-c", program], json.dumps([model, texts])
    return float(subprocess.check_output(command, input=given, text=True, env=os.environ | path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--against", type=Path, help="a checkout; by default, what is installed")
    parser.add_argument("--models", nargs="+", default=["default", "accurate"])
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--book", type=int, default=200_000, help="its words; 0 skips it")
    arguments = parser.parse_args()
    runs = [(None, arguments.against), *((model, None) for model in arguments.models)]
    for name, each in SIZES.items() if arguments.words else ():
        texts = cut(arguments.novel, arguments.words, each)
        rounds = [
            [measured(CPU_SECONDS, m, texts, tree) for m, tree in runs] for _ in range(ROUNDS)
        ]
        earlier, *own = map(min, zip(*rounds, strict=True))
        for model, seconds in zip(arguments.models, own, strict=True):
            print(
                f"{model}, {name} texts: {arguments.words / seconds:.0f} words a CPU second; "
                f"{earlier / seconds:.2f} times as fast, for {seconds / earlier:.2f} times the time"
            )
    for model in arguments.models if arguments.book else ():
        megabytes = measured(MEGABYTES, model, cut(arguments.novel, arguments.book, arguments.book))
        print(f"{model}, {arguments.book} words as one document: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
