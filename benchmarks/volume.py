"""Large jobs: memory against the number of documents, workers, awkward text, table building.

python benchmarks/volume.py memory | workers [--dask] | awkward | table [SOURCE]...
"""

import json
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import typer

import kcoref
from kcoref.io.files import cache_folder
from kcoref.io.startup import keep_torch_out

SAMPLE = Path(__file__).parent.parent / "fixtures" / "sample" / "train.jsonl"
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes
AWKWARD: dict[str, Callable[[int], Any]] = {
    "no full stop": lambda words: "the girl saw a dog and she fed it then " * (words // 10),
    "one huge token": lambda words: "abcde" * words,
    "the same, given as a token": lambda words: {"sentences": [["She", "saw", "a.b-c" * words]]},
    "only pronouns": lambda words: "he her it they his " * (words // 5),
    "one long list": lambda words: "Ida, Omar, her dog and " * (words // 5) + "they left.",
    "only punctuation": lambda words: '("!,?' * (words // 5),
}

app = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(*arguments: object, **variables: str) -> Cost:
    line = [sys.executable, "-c", "from kcoref.apps.cli import main; main()", *map(str, arguments)]
    started = time.perf_counter()
    process = subprocess.Popen(line, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"kcoref {arguments[0]} failed")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu_seconds, usage.ru_maxrss * PEAK_UNIT / 1e6)


@contextmanager
def saved(texts: Iterable[str]) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "in.jsonl")).open("w") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        yield path


def sample_texts(words: int) -> Iterator[str]:
    for line in cycle(SAMPLE.read_bytes().splitlines()):
        yield (text := json.loads(line)["text"])
        if (words := words - len(text.split())) <= 0:
            return


def new_word(number: int) -> str:
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number))


@app.command()
def memory(documents: int = 100_000) -> None:
    """Peak memory for a tenth of the documents and for all. Each brings two unseen words."""
    peaks = []
    for count in (documents // 10, documents):
        with saved(f"{new_word(n).title()} sold her {new_word(n)}t." for n in range(count)) as path:
            cost = run("resolve", path, "--workers", 1, "--output", path.with_name("out.jsonl"))
        peaks.append(cost.megabytes)
        print(f"{count:>9,} documents {cost.megabytes:6.0f} MB {cost.cpu_seconds:6.0f} CPU s")
    print(f"ratio {peaks[1] / peaks[0]:.2f}")


@contextmanager
def warm_cluster(size: int) -> Iterator[str]:
    from distributed import Client, LocalCluster

    quiet = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=size, threads_per_worker=1, **quiet) as cluster:
        with Client(cluster) as client:
            client.run(lambda: bool(keep_torch_out()))
        with saved(sample_texts(500)) as path:
            run("resolve", path, "--scheduler", cluster.scheduler_address)
        yield cluster.scheduler_address


@app.command()
def workers(words: int = 200_000, dask: bool = False) -> None:
    """One single-threaded worker against two, from starting the command to its end."""
    seconds = []
    with saved(sample_texts(words)) as path:
        for size in (1, 2):
            if dask:
                with warm_cluster(size) as address:
                    seconds.append(run("resolve", path, "--scheduler", address).seconds)
            else:
                seconds.append(run("resolve", path, "--workers", size).seconds)
            print(f"{size} working: {seconds[-1]:6.1f} s {words / seconds[-1]:8,.0f} words/s")
    print(f"ratio {seconds[0] / seconds[1]:.2f}")


@cache
def resolver() -> Any:
    keep_torch_out()
    return kcoref.load(threads=1)


def awkward_cost(kind: str, words: int) -> tuple[float, float]:
    started = time.process_time()
    resolver().resolve(AWKWARD[kind](words)).rewrite()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_UNIT / 1e6
    return time.process_time() - started, peak


@app.command()
def awkward(words: int = 100_000) -> None:
    """Resolving and rewriting a tenth of the words and all: linear time gives a ratio of 10."""
    resolver().resolve("Ida sold her van.")
    for kind in AWKWARD:
        with multiprocessing.get_context("fork").Pool(1) as pool:  # for a peak of its own
            small, _ = pool.apply(awkward_cost, (kind, words // 10))
            large, peak = pool.apply(awkward_cost, (kind, words))
        times = f"{small:7.2f} and {large:7.2f} CPU s, ratio {large / small:5.1f}"
        print(f"{kind:27}{times}, {peak:5.0f} MB", flush=True)


@app.command()
def table(
    sources: Annotated[list[Path] | None, typer.Argument()] = None, words: int = 200_000
) -> None:
    """The rate of a build from nothing on one core, start-up included. Without sources: the sample
    corpus, repeated up to `words`."""
    from kcoref.knowledge.table import PreferenceTable

    with saved(sample_texts(words)) as path:
        folder, output = path.parent, path.with_name("table.h5")
        (folder / "pipelines").symlink_to(cache_folder("pipelines"))
        arguments = [*(sources or [path]), "--output", output, "--workers", 1]
        cost = run("knowledge", "build", *arguments, KCOREF_CACHE=str(folder))
        rate = PreferenceTable(output).provenance["words"] / cost.cpu_seconds
    print(f"{rate:,.0f} words a CPU second, {cost.megabytes:.0f} MB")
    print(f"{1e9 / rate / 3600:.0f} core-hours for each billion words")


if __name__ == "__main__":
    app()
