import gzip
import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.corpora import read_documents
from kcoref.document import Coverage
from kcoref.errors import InputError

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"
ONTONOTES, COREFUD, GAP = "ontonotes.v4_gold_conll", "corefud.conllu", "gap.tsv"
NAMES = [ONTONOTES, COREFUD, GAP, "labelled.jsonl"]


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def words(document, spans):
    return [document.text[start:end] for start, end in spans]


def chains(document):
    return [words(document, cluster) for cluster in document.gold.clusters]


def conll(name, cells):
    rows = [cell.partition("~") for cell in cells.split(" ")]
    lines = [f"d\t0\t{n}\t{word}\t_\t_\t{mark}\n" for n, (word, _, mark) in enumerate(rows)]
    return f"#begin document ({name}); part 0\n{''.join(lines)}\n#end document\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode())
        return list(read_documents(tmp_path / name))

    return read


def test_ontonotes_has_parts_speakers_genre_and_escapes():
    first, second = read_documents(SAMPLES / ONTONOTES)
    assert (first.id, second.id) == ("bc/show/00/show_0001", "bc/show/00/show_0001:1")
    assert first.text == "Mira's well-fed cat (a stray) left.\n\nDidn't she call it \"Boss\"?"
    assert chains(first) == [["Mira's well-fed cat", "it"], ["Mira", "she"]]
    assert [(t.span, t.speaker) for t in first.turns] == [
        ((0, 35), "Ada Obi"),
        ((37, 63), "Tom Wu"),
    ]
    assert (first.genre, first.sentences) == ("bc", ((0, 12), (12, 21)))


@pytest.mark.parametrize(
    ("name", "coverage"),
    [
        ("12_a_tale_brat", Coverage.ENTITIES),
        ("3_Tale.txt", Coverage.ENTITIES),
        ("nw/test_type2/not_stereotype//4", Coverage.PRONOUNS),
        ("paper_0001", Coverage.COMPLETE),
    ],
)
def test_coverage_is_told_by_the_document_name(read, name, coverage):
    assert read("a.conll", conll(name, "Hi"))[0].gold.coverage == coverage


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ('He said , " Go . " I paid $ 5 ( 2 % ) .', 'He said, "Go." I paid $5 (2%).'),
        ("the boys ' dog is ' wild ' now", "the boys' dog is 'wild' now"),
        ("“ I ca n’t , ” she said", "“I can’t,” she said"),
        ("她 看 了 O K 和 Big Sky 这 本 书 吧 。", "她看了OK和Big Sky这本书吧。"),
    ],
)
def test_words_are_joined_as_people_write_them(read, cells, text):
    assert read("a.conll", conll("a", cells))[0].text == text


def test_zero_pronouns_and_blank_words_are_no_tokens(read):
    (story,) = read("a.conll", conll("a", "<EMPTY>~(1)|(2 小 猫~2) \u3000 说 她~(1) 它~(2)"))
    assert (story.text, len(story.tokens)) == ("小猫说她它", 5)
    assert chains(story) == [["她"], ["小猫", "它"]]


def test_three_columns_get_a_name_and_sentences(read):
    rows = ["His (1(2)", "cat 1)", "ran _", ". _", "It (1)(3)", "hid _"]
    lines = "".join(f"{n} {row}\n".replace(" ", "\t") for n, row in enumerate(rows))
    (document,) = read("tale.conll", f"# begin document \n{lines}# end document\n")
    assert (document.id, document.sentences) == ("tale", ((0, 4), (4, 6)))
    assert chains(document) == [["His cat", "It"], ["His"]]


def test_corefud_ranges_empty_nodes_pieces_and_splits():
    walk, rain = read_documents(SAMPLES / COREFUD)
    assert walk.text == "Zoë met a man today from Oslo.\n\nThey've sold her car."
    assert chains(walk) == [["Zoë", "her"], ["a man"], ["Oslo"], ["They"]]
    assert walk.gold.splits == (((32, 36), ((0, 3), (8, 13))),)
    assert (walk.genre, [turn.speaker for turn in walk.turns]) == ("conversation", ["Ada", "Tom"])
    assert (rain.id, rain.text, chains(rain)) == ("rain", "Rain\n\nIt fell", [["Rain", "It"]])


def test_a_treebank_has_no_labels_and_gum_has_its_own_scheme(read):
    rows = "".join(f"{row}{' _' * 8}\n" for row in ["1-2 del", "1 de", "2 el", "3 mar"])
    (plain,) = read("sea.conllu", rows)
    assert (plain.id, plain.text, plain.gold) == ("sea", "de el mar", None)
    (gum,) = read("sea.conllu", "# global.Entity = GRP-etype-infstat\n" + rows)
    assert gum.gold.coverage == Coverage.MENTIONS


def test_gap_has_true_names_in_the_cluster_and_false_ones_apart():
    one, neither = read_documents(SAMPLES / GAP)
    assert (chains(one), one.gold.non_links) == ([["Mira", "she"]], (((25, 28), (6, 9)),))
    assert (chains(neither), len(neither.gold.non_links)) == ([["his"]], 2)
    assert one.gold.coverage == Coverage.CHOICES


def test_gap_as_a_spreadsheet_saves_it(read):
    rows = [line.split("\t") for line in sample(GAP).replace("TRUE", "True").splitlines()]
    quoted = ["\t".join('"' + cell.replace('"', '""') + '"' for cell in row[::-1]) for row in rows]
    assert read(GAP, "\n".join(quoted)) == read(GAP, sample(GAP))


def test_tne_is_partial_and_its_overlap_with_gum_is_left_out(read):
    line = '{{"text": "Hi", "clusters": [], "overlaps_gum": {}}}\n'
    (kept,) = read("tne.jsonl", line.format("true") + line.format("false"))
    assert (kept.id, kept.gold.coverage) == ("tne:2", Coverage.PRONOUNS)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n \n" + text.replace("\n\n", "\n\t\n\n").rstrip(),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: re.sub("  +", "\t", text),
        lambda text: re.sub("   +", " \t\t", text),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(read, name, save):
    assert read(name.upper(), save(sample(name))) == list(read_documents(SAMPLES / name))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (ONTONOTES, "(0|(1)", "(1)", "line 7: mention of entity '0' is closed but was never"),
        (ONTONOTES, "(0|(1)", "(0|(1", "line 2: mention of entity '1' is opened but never"),
        (ONTONOTES, "(0|(1)", "*", "line 2: expected mention brackets"),
        (ONTONOTES, "Mira", "[WORD]", "line 2: OntoNotes skeleton"),
        (ONTONOTES, "#end document\n", "", "line 25: '#end document' is missing"),
        (ONTONOTES, "#begin", "begin", "line 1: expected '#begin document'"),
        (ONTONOTES, "   0   1 ", "\n", "line 3: expected the columns"),
        (COREFUD, "met\t_", "met", "line 6: expected 10 columns"),
        (COREFUD, "2\tmet", "3\tmet", "line 6: expected word 2, found word 3"),
        (COREFUD, "e1<e3", "e1", "line 16: expected SplitAnte"),
        (GAP, "A-coref", "Label", "line 1: expected GAP's tab-separated header"),
        (GAP, "\t25\t", "\t24\t", "line 2: Pronoun is 'she', but at offset 24"),
        (GAP, "TRUE", "maybe", "line 2: B-coref must be TRUE or FALSE"),
        ("labelled.jsonl", '"id": 2,', '"id": 2', "line 2: not valid JSON"),
        ("labelled.jsonl", "[8, 11]", "[8, 99]", "line 2: [8, 99] in"),
    ],
)
def test_a_fault_is_named_with_file_and_line(read, name, old, new, message):
    with pytest.raises(InputError, match=re.escape(f"{name}, {message}")):
        read(name, sample(name).replace(old, new, 1))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(NAMES), st.data())
def test_a_damaged_file_gives_sound_documents_or_an_error(tmp_path_factory, name, data):
    text = sample(name)
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 30))
    noise = data.draw(st.text('\t\n ()|#-._01²"[]{}=<\u3000', max_size=4))
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes((text[:start] + noise + text[start + length :]).encode())
    try:
        documents = list(read_documents(path))
    except InputError as error:
        assert error.path == path and (error.line or error.cause == "holds no documents")
    else:
        for document in documents:
            assert_sound(document)


def assert_sound(document):
    spans = (
        [span for cluster in document.gold.clusters for span in cluster] if document.gold else []
    )
    assert len(spans) == len(set(spans))
    assert all(0 <= start < end <= len(document.text) for start, end in spans)
    assert all(word and word == word.strip() for word in words(document, document.tokens))
    covered = [token for span in document.sentences for token in range(*span)]
    assert covered == list(range(len(document.tokens)))


def test_folders_patterns_and_compression(tmp_path):
    (tmp_path / "deep" / "er").mkdir(parents=True)
    (tmp_path / "deep" / "er" / "a.conll.gz").write_bytes(gzip.compress(conll("a", "Hi").encode()))
    for name in ("b.v4_gold_conll", "b.v4_auto_conll", "b.v4_gold_skel", "README", "._b.conll"):
        (tmp_path / name).write_text(conll("a", "Ho"))
    found = list(read_documents(tmp_path, Coverage.ENTITIES))
    assert [(document.id, document.text) for document in found] == [("a", "Ho"), ("a~2", "Hi")]
    assert {document.gold.coverage for document in found} == {Coverage.ENTITIES}
    assert [document.text for document in read_documents(f"{tmp_path}/**/a.*")] == ["Hi"]


@pytest.mark.parametrize(
    ("name", "asked", "message"),
    [
        ("LICENSE", "", "holds no corpus file"),
        ("a.v4_gold_skel", "", "skeleton"),
        ("a.v4_gold_skel", "a.v4_gold_skel", "skeleton"),
        ("a.txt", "a.txt", "does not tell the format"),
        ("a.conll", "", "a.conll: holds no documents"),
        ("a.conll", "b.conll", "no such file"),
    ],
)
def test_a_path_without_a_corpus_is_refused(tmp_path, name, asked, message):
    (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        list(read_documents(tmp_path / asked))


@pytest.mark.skipif(not os.environ.get("KCOREF_DATA"), reason="KCOREF_DATA is not set")
@pytest.mark.parametrize(
    ("path", "count", "coverage"),
    [
        ("ontogum/dev", 30, Coverage.COMPLETE),
        ("gum/dev", 30, Coverage.MENTIONS),
        ("litbank/dev", 10, Coverage.ENTITIES),
        ("gap/gap-validation.tsv", 454, Coverage.CHOICES),
        ("winobias/dev_type1_*", 792, Coverage.PRONOUNS),
    ],
)
def test_real_corpora(path, count, coverage):
    documents = list(read_documents(Path(os.environ["KCOREF_DATA"], path)))
    assert [document.gold.coverage for document in documents] == [coverage] * count
    for document in documents:
        assert_sound(document)
