import pytest

from kcoref.corpora import read_documents
from kcoref.document import Coverage
from kcoref.errors import InputError, InputWarning


def write(path, word, *marks):
    path.parent.mkdir(parents=True, exist_ok=True)
    name = f"nw/{path.stem}"
    parts = (
        f"#begin document ({name}); part {n:03}\n{name} {n} 0 {word} - {mark}\n#end document\n"
        for n, mark in enumerate(marks)
    )
    path.write_text("".join(parts), "utf-8")
    return path


def test_ontonotes_gives_only_its_annotated_texts_of_one_language(tmp_path):
    write(tmp_path / "data/english/a.conll", "Hi", "-", "(1)")
    bare = write(tmp_path / "data/english/b.conll", "Hi", "-", "-")
    write(tmp_path / "data/chinese/c.conll", "你好", "(1)")
    with pytest.warns(InputWarning):
        assert [document.id for document in read_documents(tmp_path)] == ["nw/a", "nw/a:1"]
        assert [document.id for document in read_documents(tmp_path, language="zh")] == ["nw/c"]
    assert [document.gold for document in read_documents(bare)] == [None, None]


def test_an_english_reader_refuses_chinese(tmp_path):
    from kcoref.plugin import CorpusReader

    with pytest.raises(InputError, match="not English"):
        list(CorpusReader().read(write(tmp_path / "c.conll", "你好", "(1)")))


def test_corefuds_litbank_labels_only_some_entities(tmp_path):
    path = tmp_path / "en_litbank-corefud-dev.conllu"
    path.write_text(
        "# global.Entity = eid-etype\n1\tIda\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1-person)\n"
    )
    assert next(read_documents(path)).gold.coverage is Coverage.ENTITIES
