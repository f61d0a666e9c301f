import gzip
import io
import json
import tarfile
import zipfile

import pytest

from kcoref.io.files import numbered_lines
from kcoref.io.records import read_records

TEXT = 'Zoë said "no", then\r\nshe left; it’s late.'
CELL = '"' + TEXT.replace('"', '""') + '"'


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records([tmp_path / name], **options))

    return read


def texts(found):
    return [record.error or record.request["text"] for record in found]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_however_it_is_saved(read, encoding, separator):
    rows = ["My texts~~", "", "ID~ Text ~n~", f"a~{CELL}~1~", "~~~", "", "~Hi."]
    first, second = read("a.CSV", "\r\n".join(rows).replace("~", separator).encode(encoding))
    assert texts([first, second]) == [TEXT, "Hi."]
    assert (first.id, first.others, second.line) == ("a", {"ID": "a", "n": "1"}, 8)
    assert second.id.endswith("a.CSV:8")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("text\nYes, she did.\n", ["Yes, she did."]),
        ('id\ttext\n1\t"Go," she said.\n2\t"Stop\n3\tHi.', ['"Go," she said.', '"Stop', "Hi."]),
        ('id, text\n1, "A, b"\nid, text\n', ["A, b"]),
        ("id,text\n1,Yes, she did.\n2,Hi.", ["more cells", "Hi."]),
        ('id,text\n1,"Yes" she said\n2,Hi.', ["not valid CSV", "Hi."]),
        ("Survey: ids, text, dates\nid;text;n\n1;Yes, she did;2", ["Yes, she did"]),
        ("Text\nid,text\n1,Hi.", ["Hi."]),
        ('id\ttext\n1\t"Go\n2\tHi.\n3\tHe is 6\'2"', ['"Go', "Hi.", "He is"]),
        ("id,body\n1,Hi.", ['no column "text"']),
    ],
)
def test_typed_tables(read, content, expected):
    found = texts(read("a.tsv", content))
    assert [text[: len(start)] for text, start in zip(found, expected, strict=True)] == expected


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_or_object(read, indent):
    records = [{"text": TEXT, "tags": [{"a": "]"}]}, 3, {"text": "Hi."}] * 20
    found = read("a.json", json.dumps(records, indent=indent))
    assert [record.error is None for record in found] == [True, False, True] * 20
    assert len({record.id for record in found}) == 60
    assert found[2].line == (11 if indent else 1)
    assert texts(read("a.json", json.dumps(records[0], indent=indent))) == [TEXT]
    assert read("a.json", "[]") == []


@pytest.mark.parametrize(
    ("rest", "line"), [('{"text" 1},\n{"text": "b"}]', 3), ("", 3), ('{"te', 3)]
)
def test_a_broken_array_says_where(read, rest, line):
    good, bad = read("a.json", '[\n{"text": "a"},\n' + rest)
    assert (good.error, bad.line) == (None, line)
    assert "not valid JSON" in bad.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(("name", "pack"), [("a:b.txt", bytes), ("a.txt.gz", gzip.compress)])
@pytest.mark.parametrize("before", [0, 150_000])
def test_an_encoding_is_found_however_late_it_shows(
    tmp_path, encoding, name, pack, before, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    text = "Ida left.\n" * before + TEXT
    path = type(tmp_path)(name)
    path.write_bytes(pack(text.encode(encoding)))
    assert "".join(line for _, line in numbered_lines(path)) == text


def test_a_stray_byte_or_a_damaged_end_spoils_only_itself(read):
    lines = '{"text": "José"}\n'.encode() + b'{"text": "caf\xe9"}\n'
    assert [text[:9] for text in texts(read("a.jsonl", lines))] == ["José", "not UTF-8"]
    *good, last = read("a.jsonl.gz", gzip.compress(b'{"text": "Hi."}\n' * 2000) + b"junk")
    assert (len(good) > 1000, last.error is None) == (True, False)


def test_an_encoding_can_be_named(read):
    assert texts(read("a.txt", "Łódź".encode("cp1250"), encoding="cp1250")) == ["Łódź"]
    assert "UTF-16 without" in read("a.txt", TEXT.encode("utf-16-le"))[0].error


def packed(member, kind="zip"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") if kind == "zip" else tarfile.open(None, "w", file) as archive:
        archive.writestr(member, "Hi") if kind == "zip" else archive.addfile(
            tarfile.TarInfo(member)
        )
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.pdf", b"%PDF-1.7\nHi", "a PDF; convert"),
        ("a.docx", packed("word/document.xml"), "a Word document"),
        ("a.csv", packed("xl/workbook.xml"), "an Excel workbook; save it as CSV"),
        ("a.parquet", b"PAR1\x15\x04", "Parquet"),
        ("a.tar.gz", gzip.compress(packed("a.txt", "tar")), "a tar archive"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_text_is_named(read, name, content, named):
    assert named in read(name, content)[0].error


def test_loops_of_links_end(tmp_path):
    (tmp_path / "a.md").write_text("Hi.")
    (tmp_path / "up").symlink_to(tmp_path)
    (tmp_path / "self.txt").symlink_to("self.txt")
    assert [record.request["markup"] for record in read_records([tmp_path])] == ["markdown"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.tsv", b'id\ttext\tx\n1\t"Go\tx\n2\tNo\n3\tYes"\ty\n', ['"Go', "No", 'Yes"']),
        ("a.tsv", b'id\ttext\tx\n1\t"Go\nNo"\ty\n', ["Go\nNo"]),
        ("a.csv", b"id,text\n1,Ren\xc3\xa9e\n2,Tom\x92s\n3,Ann\n", ["Renée", None, "Ann"]),
        ("a.csv", b'id,text,"Score\n(1-5)"\n1,Go,3\n', ["Go"]),
        ("a.csv", b'id,"Score\r\n(1-5)",text\r\n1,3,Go\r\n', ["Go"]),
        ("a.csv", b"id,document\n1,Go\n", ["Go"]),
        ("a.txt", "Ида ушла. Она вернулась домой поздно.".encode("cp1251"), [None]),
        ("a.tsv", b'id\ttext\tx\n1\t"Go\n\tNo"\ty\n', ["Go\n\tNo"]),
        ("a.csv", b"Document,Q3\nAuthor,Ida\n\nid,text\n1,Go", ["Go"]),
        ("a.eml", b"From: a\nContent-Transfer-Encoding: quoted-printable\n\nmot=\nher", [None]),
    ],
)
def test_each_record_is_read_whole_or_has_an_error(tmp_path, name, content, texts):
    (tmp_path / name).write_bytes(content)
    records = list(read_records([tmp_path / name]))
    assert [None if record.error else record.request["text"] for record in records] == texts
