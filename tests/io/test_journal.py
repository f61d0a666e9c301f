import gzip
from contextlib import closing

import pytest

from kcoref.errors import InputError
from kcoref.io.journal import Journal, Outcome


def run(path, items, settings="", *, finish=True):
    """Writes each item in capitals, and gives those that had to be done."""
    with closing(Journal(path, settings)) as journal:
        done = list(journal.remaining(items, str))
        for item in done:
            journal.add(item, item.upper(), Outcome.FAILED if item == "b" else Outcome.GOOD)
        if finish:
            journal.finish()
    return "".join(done)


def test_a_job_cut_at_any_byte_resumes_with_nothing_lost_or_doubled(tmp_path):
    output, partial = tmp_path / "out", tmp_path / "out.partial"
    run(output, "abc", finish=False)
    assert not output.exists()
    whole = partial.read_bytes()
    for size in range(len(whole) + 1):
        partial.write_bytes(whole[:size])
        assert run(output, "abcd") == "abcd"[whole[:size].count(b"\n") :]
        assert output.read_text() == "A\nB\nC\nD\n"
        assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    ("items", "settings", "redone"), [("axc", "", "xc"), ("a", "", ""), ("abc", "new", "abc")]
)
def test_what_changed_is_done_again(tmp_path, items, settings, redone):
    run(tmp_path / "out", "abc", finish=False)
    assert run(tmp_path / "out", items, settings) == redone
    assert (tmp_path / "out").read_text().split() == list(items.upper())


def test_failures_are_remembered(tmp_path):
    run(tmp_path / "out", "abc", finish=False)
    with closing(Journal(tmp_path / "out", "")) as journal:
        journal.remaining("abcd", str)
    assert (journal.kept, journal.kept_failures) == (3, 1)


def test_the_name_asks_for_compression(tmp_path):
    run(tmp_path / "out.gz", "ab")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"A\nB\n"


def test_a_link_is_written_through_and_a_folder_refused(tmp_path):
    (tmp_path / "link").symlink_to("target")
    run(tmp_path / "link", "a")
    assert (tmp_path / "target").read_text() == "A\n"
    with pytest.raises(InputError, match="ordinary file"):
        run(tmp_path, "a")


@pytest.mark.parametrize(("items", "settings"), [("ax", ""), ("xy", "other"), ("a", "")])
def test_a_wrong_run_costs_no_progress(tmp_path, items, settings):
    run(tmp_path / "out", "acde", finish=False)
    for turn in range(2):
        run(tmp_path / "out", items, settings, finish=items == "a" and not turn)
        assert run(tmp_path / "out", "acdef", finish=False) == ("" if turn else "f")
