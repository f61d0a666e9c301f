import json
from pathlib import Path

import pytest

from kcoref.corpora import read_documents
from kcoref.corpora.standoff import Standoff, digest
from kcoref.errors import InputError
from kcoref.io.json_lines import json_objects
from kcoref.knowledge.builders.sources import Sources

MODEL_LABELLED = Path(__file__).parents[2] / "model_labelled"
TEXT = "One.\n\nIda said\nshe sang.\n"
LABEL = {"source": digest(TEXT), "span": [6, 24], "clusters": [[[0, 3], [9, 12]]]}


@pytest.mark.parametrize("saved", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_labels_find_their_text_and_no_other(tmp_path, saved):
    (tmp_path / "labels.jsonl").write_text(json.dumps(LABEL))
    (tmp_path / "a.txt").write_bytes(saved.encode())
    (tmp_path / "b.txt").write_text(TEXT.replace("Ida", "Eva"))
    texts = Sources([tmp_path / "a.txt", tmp_path / "b.txt"]).plain()
    assert list(Standoff(tmp_path / "labels.jsonl").passages(texts)) == [
        {"text": "Ida said\nshe sang.", "clusters": LABEL["clusters"], "coverage": "links"}
    ]


@pytest.mark.parametrize("fault", [{"span": [6]}, {"span": [6, 99]}, {"clusters": [[[0, 30]]]}])
def test_a_bad_label_is_named_by_its_line(tmp_path, fault):
    (tmp_path / "labels.jsonl").write_text("\n" + json.dumps(LABEL | fault))
    with pytest.raises(InputError, match="labels.jsonl, line 2: "):
        list(Standoff(tmp_path / "labels.jsonl").passages([TEXT]))


def test_the_model_labelled_corpus_is_whole_and_holds_no_passage():
    assert {d.gold.coverage for d in read_documents(MODEL_LABELLED / "texts.jsonl")} == {"links"}
    for _, label in json_objects(MODEL_LABELLED / "passages.jsonl.gz"):
        assert label.keys() == {"source", "span", "clusters"}
        size = label["span"][1] - label["span"][0]
        assert all(0 <= a < b <= size for cluster in label["clusters"] for a, b in cluster)
