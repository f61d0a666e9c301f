"""Speed, start-up and memory of the default model, as ratios from one run. For Linux.

    .venv-light/bin/python benchmarks/speed.py NOVEL.txt --peer .venv/bin/python

NOVEL holds 200,000 words or more. The peer's Python has fastcoref; see fcoref.py.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from kcoref.io.files import numbered_lines

SIZES = {"short": 50, "long": 2000}  # words a text
ROUNDS = 2


def cut(novel: Path, words: int, each: int) -> list[str]:
    found = re.findall(r"\S+\s*", "".join(line for _, line in numbered_lines(novel)))[1000:]
    if len(found) < words:
        sys.exit(f"{novel} has fewer than {words} words")
    return ["".join(found[start : start + each]) for start in range(0, words, each)]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def throughput(texts: list[str]) -> dict[str, float]:
    """Seconds on all cores, on one, and on one for the parser and the encoder alone."""
    import kcoref
    from kcoref.document import Document
    from kcoref.models.resolver.inputs import ResolverInputs
    from kcoref.runtime.bundle import DEFAULT_BUNDLE, read_manifest
    from kcoref.runtime.model import load_model
    from kcoref.text.parser import Parser

    cores = os.sched_getaffinity(0)
    every, single = kcoref.load(), kcoref.load(threads=1)
    documents = [Document("", text) for text in texts]
    model = load_model(DEFAULT_BUNDLE, read_manifest(DEFAULT_BUNDLE))
    windows = []
    for parse in Parser().parse_all(documents):
        inputs, scorer = ResolverInputs(parse, model.scorer.features), model.scorer
        windows += map(inputs.for_encoder, scorer.windower.windows(parse, scorer.window_size))

    def alone() -> None:
        Parser().parse_all(documents)
        model.network.encode(windows, lambda index, states: None)

    times: dict[str, list[float]] = {"all": [], "one": [], "alone": []}
    for _ in range(ROUNDS):
        os.sched_setaffinity(0, cores)
        times["all"].append(seconds(lambda: every.resolve_many(texts)))
        os.sched_setaffinity(0, {min(cores)})
        times["one"].append(seconds(lambda: single.resolve_many(texts)))
        times["alone"].append(seconds(alone))
    return {name: min(found) for name, found in times.items()}


def book(texts: list[str]) -> dict[str, float]:
    import kcoref

    resolver = kcoref.load()
    start = time.perf_counter()
    result = resolver.resolve(texts[0])
    return {
        "seconds": time.perf_counter() - start,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "widest": max(chain[-1][1] - chain[0][0] for chain in result.clusters) / len(texts[0]),
        "last": result.pronouns[-1].span[1] / len(texts[0]),
    }


def in_process(command: list[str], texts: list[str]) -> dict[str, float]:
    done = subprocess.run(
        command, input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout)


def main() -> None:
    if sys.argv[1:2] == ["--measure"]:
        print(
            json.dumps({"throughput": throughput, "book": book}[sys.argv[2]](json.load(sys.stdin)))
        )
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--peer", help="a Python that can run fcoref.py")
    parser.add_argument("--words", type=int, default=20_000)
    parser.add_argument("--book", type=int, default=200_000, help="its words; 0 skips it")
    arguments = parser.parse_args()
    ours = [sys.executable, __file__, "--measure"]

    command = [Path(sys.executable).with_name("kcoref"), "resolve", "--text", "Ida said she won."]
    starts = [
        seconds(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(5)
    ]
    print(f"first result: {median(starts):.1f} s")
    for name, each in SIZES.items():
        texts = cut(arguments.novel, arguments.words, each)
        times = in_process([*ours, "throughput"], texts)
        print(
            f"{name} texts: {arguments.words / times['all']:.0f} words a second; "
            f"{times['one'] / times['all']:.2f} times one core; "
            f"{times['one'] / times['alone']:.2f} times the cost of parser and encoder"
        )
        if arguments.peer:
            peer = in_process([arguments.peer, str(Path(__file__).with_name("fcoref.py"))], texts)
            rate, ratio = arguments.words / peer["seconds"], peer["seconds"] / times["all"]
            print(f"  F-coref's network: {rate:.0f} words a second; kcoref: {ratio:.2f} times that")
    if words := arguments.book:
        tenth, whole = (
            in_process([*ours, "book"], cut(arguments.novel, n, n)) for n in (words // 10, words)
        )
        print(
            f"{words} words as one document: {whole['seconds']:.0f} s, "
            f"{whole['seconds'] / tenth['seconds']:.1f} times a tenth of it; "
            f"{whole['megabytes']:.0f} MB; "
            f"the widest chain spans {whole['widest']:.1%}; "
            f"the last pronoun is at {whole['last']:.2%}"
        )


if __name__ == "__main__":
    main()
