import json
import subprocess
import sys

import pytest

from kcoref.io.journal import Journal
from kcoref.runtime.resolver import Resolver

LINES = "".join(json.dumps({"text": f"Ida sold {n} of her vans."}) + "\n" for n in range(3))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text(LINES)
    (tmp_path / "in/b.txt").write_text("Omar lost his hat.")
    (tmp_path / "in/names.csv").write_text("name,pronouns\nIda,she\n")
    return tmp_path


@pytest.fixture
def killed(kcoref_command, monkeypatch):
    def run(*options):
        with monkeypatch.context() as patch:
            patch.setattr(Journal, "finish", lambda *_: None)
            kcoref_command("resolve", "in", "--names", "in/names.csv", "--output", "out", *options)

    return run


@pytest.mark.parametrize(
    "command",
    [
        "resolve in --output in/a.jsonl",
        "resolve --output in/a.jsonl",
        "resolve --text Hi --names in/names.csv --output in/names.csv",
        "resolve in/b.txt --preference-table in/a.jsonl --output link",
        "explain --html in/a.jsonl",
        "explain in --html in/b.txt",
        "evaluate in --conll in/a.jsonl",
        "label in --output link",
        "knowledge build in --output in/b.txt",
    ],
)
def test_no_command_overwrites_its_input(kcoref_command, folder, monkeypatch, command):
    (folder / "link").hardlink_to("in/a.jsonl")
    before = [path.read_bytes() for path in sorted(folder.glob("in/*"))]
    with (folder / "in/a.jsonl").open() as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert "is both input and output" in kcoref_command(*command.split()).status
    assert [path.read_bytes() for path in sorted(folder.glob("in/*"))] == before


def test_an_input_that_looks_like_an_error_is_not_taken_for_output(kcoref_command, folder):
    (folder / "in/c.jsonl").write_text('{"Text": "Hi.", "id": 1, "line": 3, "error": null}')
    assert "is both input" in kcoref_command("resolve", "in", "--output", "in/c.jsonl").status


@pytest.mark.parametrize(
    "typo", [["--text-field", "txt"], ["--threshold", "0.03"], ["--model", "no"]]
)
def test_a_mistyped_option_costs_no_progress(kcoref_command, killed, folder, typo):
    killed()
    killed(*typo)
    run = kcoref_command("resolve", "in", "--names", "in/names.csv", "--output", "out")
    assert "resuming after 4 records" in run.err
    assert sorted(path.name for path in folder.iterdir()) == ["in", "out"]


def test_a_job_resumes_under_another_spelling_of_its_input(kcoref_command, killed, folder):
    killed()
    options = ["resolve", folder / "in", "--names", "in/names.csv"]
    assert "resuming after 4 records" in kcoref_command(*options, "--output", "out").err
    assert (folder / "out").read_text() == kcoref_command(*options).out


def test_a_record_that_ran_out_of_memory_is_tried_again(
    kcoref_command, killed, folder, monkeypatch
):
    def short_of_memory(self, texts, **options):
        if any("1 of" in text["text"] for text in texts):
            raise MemoryError
        return sound(self, texts, **options)

    sound = Resolver.resolve_many
    with monkeypatch.context() as patch:
        patch.setattr(Resolver, "resolve_many", short_of_memory)
        killed()
    options = ["resolve", "in", "--names", "in/names.csv"]
    run = kcoref_command(*options, "--output", "out")
    assert (run.status, run.err) == (0, "kcoref: resuming after 3 records\n")
    assert (folder / "out").read_text() == kcoref_command(*options).out


def test_fields_that_only_share_a_name_pass_through_with_one_warning(kcoref_command, folder):
    own = {"genre": ["drama"], "names": ["Ida"], "sentences": 1, "speakers": "two", "error": "E42"}
    (folder / "own.jsonl").write_text((json.dumps({"text": "Ida lost her map."} | own) + "\n") * 3)
    run = kcoref_command("resolve", "own.jsonl")
    assert (run.status, len(run.err.splitlines())) == (0, 4)
    assert all(line["pronouns"] and own.items() <= line.items() for line in run.lines)


@pytest.mark.parametrize("name", ["out.zst", "out.lz4"])
def test_a_missing_compression_is_told_before_the_work(kcoref_command, monkeypatch, name):
    monkeypatch.setattr(Resolver, "resolve_many", None)
    assert "use .gz" in kcoref_command("resolve", "in/b.txt", "--output", name).status


def test_closed_standard_input_is_named(kcoref_command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert "standard input is closed" in kcoref_command("resolve").status


def test_an_interrupted_import_ends_quietly():
    program = (
        "import sys, signal; signal.signal(2, signal.default_int_handler);"
        "sys.addaudithook(lambda _, a: a[:1] == ('typer',) and signal.raise_signal(2));"
        "from kcoref.apps.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "resolve"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_stops_a_table_with_a_message(folder):
    program = (
        "import pathlib, resource; from kcoref.knowledge.lexicon import load_lexicon;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000));"
        "load_lexicon().save(pathlib.Path('table.h5'), {})"
    )
    done = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert (done.returncode, "cannot be written" in done.stderr.splitlines()[-1]) == (1, True)
    assert [path.name for path in folder.iterdir()] == ["in"]


@pytest.mark.parametrize("name", ["job.partial", "job.earlier.partial"])
def test_an_input_named_like_the_progress_is_kept(kcoref_command, folder, name):
    (folder / name).write_text("Ida left.")
    assert "is both input" in kcoref_command("resolve", name, "--output", "job").status
    assert (folder / name).read_text() == "Ida left."
