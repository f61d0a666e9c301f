"""What users stored with the release still opens, and gives the same answers."""

import json
import tarfile
from pathlib import Path

import pytest

import kcoref
from tests.released import same_role  # noqa: F401

RELEASED = Path(__file__).parents[2] / "fixtures" / "released"
ANSWERS = list(map(json.loads, (RELEASED / "answers.jsonl").read_text("utf-8").splitlines()))
ARCHIVES = ["pronoun.tar.gz", "ranker.tar.gz", "resolver.tar.gz"]


def assert_holds(found, pinned):
    """Keys may be added, and numbers may differ in their last places."""
    if isinstance(pinned, dict):
        for key, value in pinned.items():
            assert_holds(found[key], value)
    elif isinstance(pinned, list):
        for pair in zip(found, pinned, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(pinned, abs=2e-3) if isinstance(pinned, float) else pinned)


def assert_same_answers(model, answer):
    pinned = [record for record in ANSWERS if record["model"] == model]
    assert len(pinned) == 2
    for record in pinned:
        line = answer(record["text"])
        for pronoun in line["pronouns"]:
            pronoun["candidates"] = sorted(pronoun["candidates"], key=lambda c: c["span"])[:2]
        assert_holds(line, record["line"])


def output_line(resolver):
    def answer(text):
        result = resolver.resolve(text, explain=True)
        return result.to_dict() | result.rewrite().to_dict()

    return answer


@pytest.mark.parametrize("model", ["pronoun", "resolver"])
@pytest.mark.parametrize("table", [None, RELEASED / "preference.h5"])
def test_a_bundle_and_a_table(model, table):
    assert_same_answers(model, output_line(kcoref.load(RELEASED / model, preference_table=table)))


@pytest.mark.parametrize("archive", ARCHIVES)
def test_an_archive(archive):
    from allennlp.predictors import Predictor

    predictor = Predictor.from_path(RELEASED / archive)
    assert_same_answers(archive, lambda text: predictor.predict_json({"id": "1", "text": text}))


def test_an_archive_that_is_exported_today(tmp_path):
    from kcoref.cli.export import Precision, export

    export(RELEASED / "resolver.tar.gz", tmp_path / "bundle", Precision.FLOAT32)
    assert_same_answers("resolver", output_line(kcoref.load(tmp_path / "bundle")))


@pytest.mark.parametrize("archive", ARCHIVES)
def test_a_stored_config_trains(archive, tiny_encoder, few_documents, tmp_path, monkeypatch):
    from allennlp.commands.train import train_model_from_file

    monkeypatch.chdir(tmp_path)
    with tarfile.open(RELEASED / archive) as files:
        files.extract("config.json", filter="data")
    Path("encoder").symlink_to(tiny_encoder)
    Path("few.jsonl").symlink_to(few_documents["train_data_path"])
    Path("preference.h5").symlink_to(RELEASED / "preference.h5")
    train_model_from_file("config.json", "run", '{"trainer.num_epochs": 1}')
    assert json.loads(Path("run/metrics.json").read_text())["training_loss"] > 0
