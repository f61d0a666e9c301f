"""The accurate model's CPU time as a multiple of the default one's, and its memory. For Linux.

.venv-light/bin/python benchmarks/accurate.py NOVEL.txt
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from speed import SIZES, cut

import kcoref


def book(text: str) -> str:
    start = time.perf_counter()
    kcoref.load("accurate").resolve(text).rewrite()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{time.perf_counter() - start:.0f} s, {megabytes:.0f} MB"


def cpu_seconds(model: str, texts: list[str]) -> float:
    resolver = kcoref.load(model, threads=1)
    resolver.resolve(texts[0][:500])
    start = time.process_time()
    resolver.resolve_many(texts)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--words", type=int, default=6_000)
    parser.add_argument("--book", type=int, default=200_000, help="its words; 0 skips it")
    arguments = parser.parse_args()
    # A process a measurement, so that none is charged for another's memory.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, each in SIZES.items():
            texts = cut(arguments.novel, arguments.words, each)
            default, accurate = pool.map(cpu_seconds, ["default", "accurate"], [texts, texts])
            print(
                f"{name} texts: {arguments.words / accurate:.0f} words a second on one core; "
                f"{accurate / default:.1f} times the default model's CPU time"
            )
        if words := arguments.book:
            (measured,) = pool.map(book, cut(arguments.novel, words, words))
            print(f"{words} words as one document: {measured}")


if __name__ == "__main__":
    main()
