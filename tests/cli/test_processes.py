"""What only real processes show: pipes, signals, workers and a cluster."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE

import pytest

from kcoref.cli import resolve as command

KCOREF = "from kcoref.apps.cli import main; main()"
DASK = "import kcoref.io.startup as l, dask.cli; l.keep_torch_out(); dask.cli.run_cli()"
LINES = [
    json.dumps({"id": n, "text": f"Ida sold {n} vans to Omar. He paid her for them."}) + "\n"
    for n in range(12)
]
LINES[1] = "not JSON\n"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


@pytest.fixture
def start():
    started = []

    def start(program, *arguments, streams=PIPE):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], streams)
        # A test run in the background would hand down an ignored Ctrl-C.
        program = f"import signal as s; s.signal(s.SIGINT, s.default_int_handler); {program}"
        line = [sys.executable, "-c", program, *map(str, arguments)]
        started.append(subprocess.Popen(line, text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def documents(tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(LINES))
    return tmp_path / "in.jsonl"


def send(process, *lines):
    process.stdin.writelines(lines)
    process.stdin.flush()


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def line_count(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def test_a_slow_producer_is_answered_at_once_and_a_closed_pipe_ends_quietly(start):
    process = start(KCOREF, "resolve")
    for number in (0, 2):
        send(process, LINES[number])
        assert json.loads(process.stdout.readline())["id"] == number
    process.stdout.close()
    send(process, LINES[3])
    assert (process.wait(60), process.stderr.read()) == (141, "")


def test_ctrl_c_ends_the_command_and_its_workers_quietly(start):
    process = start(KCOREF, "resolve", "--workers", 2)
    send(process, LINES[0])
    assert json.loads(process.stdout.readline())["id"] == 0
    os.killpg(process.pid, signal.SIGINT)
    assert (process.wait(60), process.stderr.read().strip()) == (130, "")


def test_a_killed_job_resumes(start, kcoref_command, documents, tmp_path, monkeypatch):
    output = tmp_path / "out.jsonl"
    process = start(KCOREF, "resolve", "--output", output, "--workers", 2)
    send(process, *LINES[:5])
    wait_for(lambda: line_count(tmp_path / "out.jsonl.partial") == 5)
    assert "another job" in kcoref_command("resolve", documents, "--output", output).status
    process.kill()
    process.communicate(timeout=60)  # the pipes close only when the workers have ended too
    assert not output.exists()

    def piped(*options):
        with documents.open() as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            return kcoref_command("resolve", *options)

    run = piped("--output", output)
    assert "resuming after 5 records" in run.err
    assert run.status == 1  # for the bad line before the kill
    assert output.read_text() == piped().out


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    start, kcoref_command, documents, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    meeting = tmp_path / "scheduler.json"
    local = ["--scheduler-file", meeting, "--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    start(DASK, "scheduler", *local, "--port", 0, streams=DEVNULL)
    options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path]
    workers = {
        name: start(DASK, "worker", *local, *options, "--name", name, streams=DEVNULL)
        for name in "ab"
    }
    wait_for(lambda: meeting.exists() and meeting.read_text().rstrip().endswith("}"))
    address = json.loads(meeting.read_text())["address"]
    monkeypatch.setattr(command, "BATCH_SIZE", 0)

    with distributed.Client(address, set_as_default=False) as client, ThreadPoolExecutor() as pool:
        client.wait_for_workers(2, timeout=180)
        (victim,) = (w for w, i in client.scheduler_info()["workers"].items() if i["name"] == "a")

        def kill_when_busy():
            wait_for(lambda: client.processing()[victim])
            workers["a"].kill()

        killing = pool.submit(kill_when_busy)
        run = kcoref_command("resolve", documents, "--scheduler", address)
        killing.result()
    assert run.out == kcoref_command("resolve", documents).out
    assert len(run.lines) == len(LINES)

    (tmp_path / "text.txt").write_text("The dog barked. A girl fed the dog.")
    for name, where in {"there": ["--scheduler", address], "here": ["--workers", 1]}.items():
        monkeypatch.setattr(
            "kcoref.knowledge.builders.preference.cache_folder", lambda _, n=name: tmp_path / n
        )
        arguments = [tmp_path / "text.txt", "--output", tmp_path / f"{name}.h5", *where]
        assert kcoref_command("knowledge", "build", *arguments).status == 0
    assert (tmp_path / "there.h5").read_bytes() == (tmp_path / "here.h5").read_bytes()
