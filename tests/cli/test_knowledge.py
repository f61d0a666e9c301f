import bz2
import gzip
import hashlib
import json
from xml.sax.saxutils import escape

import pytest

from kcoref.knowledge.builders import preference as builder
from kcoref.knowledge.builders import sources
from kcoref.knowledge.builders.shards import in_shards
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.table import PreferenceTable

TREES = """\
# text = The kettle's hot.
1 The the DET DT _ 2 det _ _
2-3 kettle's _ _ _ _ _ _ _ _
2 kettle kettle NOUN NN _ 4 nsubj _ _
3 's be AUX VBZ _ 4 cop _ _
4 hot hot ADJ JJ _ 0 root _ _
5 . . PUNCT . _ 4 punct _ _

1 Kettles kettle NOUN NNS _ 3 nsubj:pass _ _
2 were be AUX VBD _ 3 aux:pass _ _
3 sold sell VERB VBN _ 0 root _ _
"""
ARTICLE = """{{Infobox|name=The cat slept}}[[File:Dog.png|thumb|The cat slept.]]
== The cat slept ==
The '''[[Canis|dog]]''' chased a ball.<ref>The cat slept.</ref><!-- The cat slept. -->
{|
| The cat slept.
|}
[[Category:The cat slept]]"""


def dump(*pages):
    revision = "<revision><id>1</id><timestamp>2020-01-01T00:00:00Z</timestamp><text>{}</text>"
    body = "".join(
        f"<page><title>T</title><id>1</id>{head}{revision.format(escape(text))}</revision></page>"
        for head, text in pages
    )
    return f"<mediawiki><siteinfo><sitename>W</sitename></siteinfo>{body}</mediawiki>".encode()


@pytest.fixture
def build(kcoref_command, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "cache_folder", lambda name: tmp_path / name)

    def build(files, *options):
        (tmp_path / "in").mkdir(exist_ok=True)
        for name, content in files.items():
            (tmp_path / "in" / name).write_bytes(content)
        output = tmp_path / "table.h5"
        arguments = [tmp_path / "in", "--output", output, "--workers", 1, *options]
        return kcoref_command("knowledge", "build", *arguments).status or PreferenceTable(output)

    return build


def test_text_and_json_lines_are_counted_and_recorded(build, kcoref_command, tmp_path):
    files = {
        "a.txt.gz": gzip.compress(b"The dog chased a ball.\r\n"),
        "b.jsonl": b'{"id": [], "text": "The dogs chased a cat."}\n\n{"sentences": [["Hello"]]}',
    }
    table = build(files, "--least-count", 2)
    assert table.count("chase", "dog", "subject") == 2
    assert table.count("chase", "cat", "object") == 0
    assert table.count("chase", "<animal>", "object") == 1
    assert json.loads(kcoref_command("knowledge", "show", tmp_path / "table.h5").out) == {
        "entries": len(table),
        "bytes": (tmp_path / "table.h5").stat().st_size,
        "sources": [
            {"name": name, "bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            for name, content in files.items()
        ],
        "words": 11,
        "parser": "en_core_web_sm 3.8.0",
        "least_count": 2,
    }


@pytest.mark.parametrize(
    "content", [TREES.replace(" ", "\t"), "\ufeff" + TREES.replace("\n", "\r\n")]
)
def test_conllu_is_counted_from_its_own_trees(build, content):
    table = build({"a.conllu": content.encode()})
    assert table.count("hot", "kettle", "subject") == table.count("sell", "kettle", "object") == 1
    assert (table.provenance["words"], table.provenance["parser"]) == (7, None)


@pytest.mark.parametrize("left_out", [b"", b"<siteinfo><sitename>W</sitename></siteinfo>"])
def test_only_the_prose_of_a_dumps_articles_is_counted(build, left_out):
    pytest.importorskip("mwxml")
    others = ["<ns>1</ns>", '<ns>0</ns><redirect title="Dog"/>']
    content = dump(("<ns>0</ns>", ARTICLE), *((head, "The cat slept.") for head in others))
    for _ in ("counted", "resumed"):
        table = build(
            {"enwiki-pages-articles1.xml-p1p9.bz2": bz2.compress(content.replace(left_out, b""))}
        )
        assert table.count("chase", "dog", "subject") == 1
        assert table.provenance["words"] == 5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "Hi."}\n{"text": 1}', 'a.jsonl, line 2: "text" must be a string'),
        ("a.txt", b"Hi.\ncaf\x81", "a.txt, line 2: not UTF-8"),
        ("a.txt.gz", b"Hi there.", "a.txt.gz: Not a gzipped file"),
        ("a.txt", b"\n", "hold no words"),
        ("a.conllu", b"1 Hi _ _ _ _ _ _ _ _", "line 1: not parsed"),
        ("a.conllu", b"1 Hi hi X X _ 2 dep _ _", "line 1: the head '2' is no word"),
        ("a.conllu", b"1 Hi", "line 1: expected 10 columns"),
        ("a.conllu", TREES.replace("\n\n", "\n").encode(), "line 8: expected word 6"),
        ("a.xml", dump(("<ns>x</ns>", "Hi.")), "not a whole MediaWiki dump"),
        ("a.xml", b"<html/>", "not a MediaWiki dump"),
        ("a.xml", dump(("<ns>0</ns>", "Hi."))[:-5], "not a whole MediaWiki dump"),
    ],
    ids=range(11),
)
def test_a_bad_source_is_named_and_no_table_is_written(build, tmp_path, name, content, message):
    assert message in build({name: content})
    assert not (tmp_path / "table.h5").exists()


def test_a_build_resumes_from_its_finished_shards(build, monkeypatch, tmp_path):
    def count_texts(texts):
        parsed.extend(texts)
        return really_count(texts)

    parsed, really_count = [], builder.count_texts
    monkeypatch.setattr(builder, "count_texts", count_texts)
    monkeypatch.setattr(builder, "in_shards", lambda texts: in_shards(texts, 1))
    first, second = "The dog chased a ball.", "The dog chased a cat."
    assert "b.txt" in build({"a.txt": first.encode(), "b.txt": b"\x81"})
    assert build({"b.txt": second.encode()}).count("chase", "dog", "subject") == 2
    assert parsed == [first, second]

    next((tmp_path / "shards").glob("*.gz")).write_bytes(b"torn")
    assert "run the command again" in build({})
    assert build({}).count("chase", "dog", "subject") == 2


def test_a_huge_text_file_is_read_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LONGEST_PIECE", 8)
    (tmp_path / "a.txt").write_text("one\ntwo\nthree\nabcdefghijk")
    pieces = [text for _, text in sources.Sources([tmp_path])]
    assert pieces == ["one\ntwo\n", "three\n", "abcdefgh", "ijk"]


def test_the_lexicon_is_compiled_from_its_three_sources(kcoref_command, tmp_path):
    (tmp_path / "data.noun").write_text("01 18 n 01 aunt 0 000\n02 06 n 01 kettle 0 000\n")
    (tmp_path / "index.noun").write_text("aunt n 1 0 1 0 01\nkettle n 1 0 1 0 02\n")
    (tmp_path / "gender.aa.gz").write_bytes(gzip.compress(b"ida !\t1 50 0 0\n"))
    (tmp_path / "words.json").write_text('[{"word": "aunt", "gender": "f"}]')
    arguments = ["knowledge", "lexicon", "--wordnet", tmp_path, "--bergsma-lin", tmp_path]
    arguments += ["--output", tmp_path / "lexicon.h5", "--gendered-words"]
    assert kcoref_command(*arguments, tmp_path / "words.json").status == 0
    lexicon = load_lexicon(tmp_path / "lexicon.h5")
    assert (lexicon.nouns["aunt"], lexicon.nouns["kettle"]) == ("feminine", "thing")
    assert lexicon.first_names == {"ida": "feminine"}
    assert "published format" in kcoref_command(*arguments, tmp_path / "data.noun").status
