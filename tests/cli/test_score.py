import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kcoref.cli.app import build_app
from kcoref.errors import InputError

DATA = os.environ.get("KCOREF_DATA")
WORDS = ["Ann", ",", "Bo", "and", "her", "dog"]  # read as "Ann, Bo and her dog"
ANN_HER = [[0, 3], [12, 15]]


def run(*arguments):
    command = ["score", *map(str, arguments)]
    return CliRunner().invoke(build_app("score"), command, catch_exceptions=False).stdout


def figures(*arguments):
    return json.loads(run(*arguments, "--json"))


def conll(path, marks, words=WORDS, name="(a); part 000"):
    cells = zip(words, marks.split(), strict=True)
    rows = "".join(f"a 0 {n} {word} {mark}\n" for n, (word, mark) in enumerate(cells))
    path.write_text(f"#begin document {name}\n{rows}\n#end document\n")
    return path


def jsonl(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def key(tmp_path):
    return conll(tmp_path / "key.conll", "(1) - (2) - (1) -")


def test_singletons_count_unless_switched_off(key, tmp_path):
    response = conll(tmp_path / "out.response", "(7) - - - (7) -")
    found = figures(key, response)
    assert list(found) == ["muc", "bcub", "ceafe", "conll_f1"]
    assert found["bcub"] == pytest.approx({"recall": 2 / 3, "precision": 1, "f1": 0.8})
    assert figures(key, response, "--no-singletons")["conll_f1"] == 1
    assert run(key, response).splitlines()[-1].split() == ["CoNLL", "82.22"]


@pytest.mark.parametrize(
    "record",
    [
        {"clusters": [ANN_HER], "pronouns": [{"span": [12, 15], "text": "her"}]},
        {"sentences": [WORDS], "clusters": [[[0, 3], [13, 16]]]},
        {"text": " Ann,\n\nBo and her dog", "clusters": [[[1, 4], [14, 17]]]},
    ],
)
def test_json_lines_align_with_a_tokenised_key(key, tmp_path, record):
    response = jsonl(tmp_path / "out.jsonl", {"id": "a", **record})
    assert figures(key, response, "--no-singletons")["conll_f1"] == 1


def test_unnamed_documents_pair_up_by_position(tmp_path):
    files = [conll(tmp_path / f"{n}.conll", "(1) - - - (1) -", name="") for n in ("gold", "ours")]
    assert figures(*files)["conll_f1"] == 1


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "lacks 1 of the key's 1 documents, such as 'a'"),
        ([{"id": "b", "clusters": []}], "line 1: document 'b': it is not in the key"),
        ([{"id": "a", "clusters": []}] * 2, "line 2: document 'a': it is in the response twice"),
        ([{"id": "a", "error": "too long"}], "failed with 'too long'"),
        ([{"id": "a", "clusters": [[[0, 99]]]}], "not a span of the text"),
        ([{"id": "a", "text": "Other", "clusters": []}], "its text is not the key's"),
        ([{"id": "a", "sentences": [["Ann"]], "clusters": []}], "1 tokens, and the key 6"),
        (
            [{"id": "a", "clusters": [], "pronouns": [{"span": [13, 16], "text": "her"}]}],
            "made from another text",
        ),
    ],
)
def test_a_mismatched_response_is_refused(key, tmp_path, records, message):
    with pytest.raises(InputError, match=message):
        run(key, jsonl(tmp_path / "out.jsonl", *records))


def test_an_unlabelled_key_is_refused(tmp_path):
    key = jsonl(tmp_path / "key.jsonl", {"id": "a", "text": "Hi"})
    with pytest.raises(InputError, match="no coreference labels"):
        run(key, jsonl(tmp_path / "out.jsonl", {"id": "a", "clusters": []}))


@pytest.mark.skipif(not DATA, reason="KCOREF_DATA is not set")
def test_every_case_of_the_reference_scorer():
    folder = Path(DATA, "formats", "reference-scorer-cases")
    if not folder.is_dir():
        pytest.skip("KCOREF_DATA lacks the reference scorer's cases")
    compared = 0
    for case in json.loads((folder / "expected.json").read_text()):
        found = figures(folder / case["key_file"], folder / case["response_file"])
        for metric in found.keys() & case["expected_metrics"].keys():
            expected = pytest.approx(case["expected_metrics"][metric], abs=1e-4)
            assert list(found[metric].values()) == expected, (case["id"], metric)
            compared += 1
    assert compared > 50
