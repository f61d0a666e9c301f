"""`--model accurate`, with a tiny bundle in the shipped one's place."""

import json
import shutil

import pytest
import spacy

import kcoref
from kcoref.runtime import bundle
from kcoref.text.pipelines import pipeline_path

TEXT = "Olga sold her goats to the cooks, and they fed them."


@pytest.fixture
def expected(adapter_bundle, monkeypatch, tmp_path):
    monkeypatch.setitem(bundle._SHIPPED, "accurate", adapter_bundle)
    monkeypatch.chdir(tmp_path)
    return kcoref.load(adapter_bundle).resolve(TEXT).to_dict()


def test_the_name_works_wherever_a_model_is_named(expected, kcoref_command):
    assert kcoref.load("Accurate").resolve(TEXT).to_dict() == expected
    options = ["--model", "accurate", "--text", TEXT]
    assert kcoref_command("resolve", *options).lines == [expected]
    explained = kcoref_command("explain", "--json", *options).lines[0]
    assert explained["pronouns"][0]["probability"] == expected["pronouns"][0]["probability"]
    nlp = spacy.load(pipeline_path("en_core_web_sm"))
    nlp.add_pipe("kcoref", config={"bundle": "accurate"})
    assert nlp(TEXT)._.kcoref["pronouns"] == expected["pronouns"]


def test_a_folder_of_that_name_wins(expected, bundled, kcoref_command):
    shutil.copytree(bundle.DEFAULT_BUNDLE, "accurate")
    (line,) = kcoref_command("resolve", "--model", "accurate", "--text", TEXT).lines
    assert line == bundled.resolve(TEXT).to_dict() != expected
    assert (
        "are default and accurate"
        in kcoref_command("explain", "--model", "acurate", "--text", TEXT).status
    )


def test_a_prepared_folder_stands_alone(expected, kcoref_command, tmp_path, monkeypatch):
    (tmp_path / "accurate").mkdir()
    assert kcoref_command("prepare", "accurate").status == 0
    assert "is in the way" in kcoref_command("prepare", "accurate").status
    moved = (tmp_path / "accurate").rename("moved")
    monkeypatch.setattr("kcoref.runtime.preparing.cached", None)
    assert kcoref.load(moved).resolve(TEXT).to_dict() == expected


def test_rewriting_has_its_own_threshold_unless_one_is_given(kcoref_command, tmp_path):
    folder = shutil.copytree(bundle.DEFAULT_BUNDLE, tmp_path / "wary")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"rewrite_threshold": 1}))
    options = ["resolve", "--rewrite", "--model", folder, "--text", "Olga sold her van."]
    (wary,), (told,) = (
        kcoref_command(*options, *more).lines for more in ([], ["--threshold", 0.3])
    )
    assert wary["pronouns"] == told["pronouns"]
    assert [line["rewritten"] for line in (wary, told)] == [
        "Olga sold her van.",
        "Olga sold Olga's van.",
    ]
