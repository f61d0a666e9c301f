import bz2
import gzip
import json
import lzma
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kcoref.errors import InputError
from kcoref.io import records
from kcoref.io.input_files import Format
from kcoref.io.records import read_records

TWO = b'{"id": 1, "text": "Ida left."}\n{"id": "b", "text": "It rains."}\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.jsonl", **options):
        (tmp_path / name).write_bytes(content)
        return list(read_records([tmp_path / name], **options))

    return read


@pytest.fixture
def piped(tmp_path, monkeypatch):
    def piped(content, **options):
        (tmp_path / "pipe").write_bytes(content)
        with (tmp_path / "pipe").open() as pipe:
            monkeypatch.setattr(sys, "stdin", pipe)
            return list(read_records(None, **options))

    return piped


def texts(found):
    return [record.error or record.request["text"] for record in found]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", TWO),
        ("a.JSONL.GZ", gzip.compress(TWO)),
        ("a.ndjson.bz2", bz2.compress(TWO)),
        ("a.jsonl.xz", lzma.compress(TWO)),
        ("no-ending", TWO),
        ("a.jsonl", b"\xef\xbb\xbf" + TWO.replace(b"\n", b"\r\n \r\n\xef\xbb\xbf")),
        ("a.jsonl", TWO.replace(b"\n", b"\r").strip()),
        ("a.jsonl", TWO.replace(b"text", b"Text").replace(b"id", b"ID")),
        ("a.jsonl", TWO.replace(b"text", b"document")),
    ],
)
def test_json_lines_however_they_are_saved(read, name, content):
    found = read(content, name)
    assert [record.id for record in found] == [1, "b"]
    assert texts(found) == ["Ida left.", "It rains."]


def test_a_text_file_is_one_document_with_its_own_line_ends(read, tmp_path):
    (record,) = read(b"\xef\xbb\xbfIda left.\r\n\r\nShe waved.\r\n", "a.txt")
    assert record.request["text"] == "Ida left.\r\n\r\nShe waved.\r\n"
    assert record.id == str(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\n" + TWO, ["Ida left.", "It rains."]),
        (b"Ida left.\nIt rains.\n", ["Ida left.\nIt rains.\n"]),
        (b"{Laughs} She left.", ["{Laughs} She left."]),
        (b'"Go," she said.', ['"Go," she said.']),
        (b"[1] She left.", ["[1] She left."]),
        (b"", []),
    ],
)
def test_standard_input_tells_its_own_format(piped, content, expected):
    assert texts(piped(content)) == expected


def test_a_damaged_first_line_does_not_turn_json_lines_into_text(piped):
    assert [record.error is None for record in piped(b'ft."}\n' + TWO)] == [False, True, True]


def test_the_format_can_be_named(piped):
    assert texts(piped(TWO, format=Format.TEXT)) == [TWO.decode()]


def test_fields_can_be_named_and_the_others_are_kept(read):
    line = b'{"key": 2.5, "body": "Hi.", "text": 7, "score": NaN, "clusters": "mine"}'
    (record,) = read(line, text_field="body", id_field="key")
    assert (record.id, record.request["text"]) == (2.5, "Hi.")
    assert record.others == {"key": 2.5, "text": 7, "score": None, "clusters": "mine"}
    assert "clusters" not in record.request


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a"', "not valid JSON"),
        (b'[{"text": "a"}]', "`jq -c` converts an array"),
        (b'["a"]', "expected one object a line"),
        (b'{"text": "\xc3\xa9\x81"}', "not UTF-8"),
        (b'{"body": "a"}', 'no key "text" among ["body"]'),
        (b'{"text": null}', '"text" is null'),
        (b'{"text": 3}', '"text" must be a string'),
        (b'{"id": [], "text": "a"}', '"id" must be a string or a number'),
        (b'{"text": "a", "n": ' + b"9" * 5000 + b"}", "too many digits"),
        (b'{"text": "a", "x": ' + b"[" * 100 + b"]" * 100 + b"}", "nested deeper"),
        (b"[" * 100_000, "nested deeper"),
    ],
    ids=range(11),
)
def test_a_bad_line_spoils_only_itself(read, line, cause):
    found = read(TWO + b"\n" + line + b"\n" + TWO)
    assert [record.line for record in found if record.error] == [4]
    assert len(found) == 5
    assert cause in found[2].error


def test_nesting_up_to_the_limit_is_read(read):
    assert texts(read(b'{"text": "a", "x": ' + b"[" * 99 + b"]" * 99 + b"}")) == ["a"]


def test_sizes_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_LINE", 50)
    monkeypatch.setattr(records, "LONGEST_TEXT", 10)
    found = read(b'{"text": "%s"}\n{"text": "%s"}\n' % (b"a" * 200, b"a" * 11) + TWO)
    assert [record.line for record in found] == [1, 2, 3, 4]
    assert "line is longer" in found[0].error
    assert "text is longer" in found[1].error
    assert texts(found[2:]) == ["Ida left.", "It rains."]
    assert "text is longer" in read(b"abcdef\nabcdef\n", "a.txt")[0].error


def test_a_truncated_archive_ends_in_an_error(read):
    *good, last = read(gzip.compress(TWO * 2000)[:-20], "a.jsonl.gz")
    assert "ended before" in last.error
    assert last.line == len(good) + 1


def test_a_folder_gives_its_files_in_order_and_tells_what_it_skips(tmp_path, capsys):
    (tmp_path / "b").mkdir()
    for name in ("b/one.txt", "a.txt", ".hidden.txt", "photo.png"):
        (tmp_path / name).write_text(name)
    assert texts(read_records([tmp_path])) == ["a.txt", "b/one.txt"]
    assert "1 of other kinds skipped, such as 'photo.png'" in capsys.readouterr().err


def test_missing_input_is_refused_before_any_is_read(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_records([tmp_path / "missing.txt"])
    with pytest.raises(InputError, match="holds no file"):
        read_records([tmp_path])
    with pytest.raises(InputError, match="not both"):
        read_records([tmp_path], "Hi.")


@given(st.lists(st.text(), max_size=4), st.booleans())
def test_any_text_survives_json_lines(tmp_path_factory, written, escaped):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    lines = (json.dumps({"text": text}, ensure_ascii=escaped) + "\n" for text in written)
    path.write_bytes("".join(lines).encode())
    assert texts(read_records([path])) == written


@given(st.lists(st.binary().map(lambda line: b"x" + b"".join(line.splitlines())), max_size=4))
def test_any_bytes_give_one_record_a_line(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "bytes.jsonl"
    path.write_bytes(b"\n".join(lines))
    assert [record.line for record in read_records([path])] == list(range(1, len(lines) + 1))
