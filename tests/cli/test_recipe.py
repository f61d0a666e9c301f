"""The recipe from end to end, at a tiny size."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
import torch

import kcoref
from kcoref.corpora.standoff import digest
from kcoref.io.files import writing

ROOT = Path(__file__).parents[2]
TEXT = "Ida said she sang."
LABELLED = json.dumps({"text": TEXT, "clusters": [[[0, 3], [9, 12]]]})
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    "1\tIda told Eva she sang.\tshe\t13\tIda\t0\tTRUE\tEva\t9\tFALSE\n"
)
QUESTION = {"sentence": "Mary fed Susan because _ was kind.", "option1": "Mary", "answer": "1"}
CORPORA = ["ontogum/train/", "ontogum/dev/", "litbank/train/", "litbank/dev/", "winobias/dev_"]
FILES = {f"{corpus}a.jsonl": LABELLED for corpus in CORPORA} | {
    "gap/gap-development.tsv": GAP,
    "gap/gap-validation.tsv": GAP,
    "winogrande/train_l.jsonl": json.dumps(QUESTION),
    "text/story.txt": TEXT,
    "text/unlabelled.txt": "Eva said she ran.",
    "labels/texts.jsonl": LABELLED,
    "labels/sentences_train.jsonl": LABELLED,
    "labels/short_texts.jsonl": LABELLED,
    "tne/train.jsonl.gz": LABELLED,
    **{f"{name}/train.jsonl.gz": LABELLED for name in ("craft", "vispro")},
}


@pytest.fixture
def recipe(kcoref_command, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    data = tmp_path / "my data"
    for name, content in FILES.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        with writing(data / name) as file:
            file.write(content)
    label = {"source": digest(TEXT), "span": [0, 17], "clusters": [[[0, 3], [9, 12]]]}
    for name in ("passages", "modern_train", "modern_dev"):
        (data / f"labels/{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(label).encode()))
    tiny = {"encoder": str(tiny_encoder), "layers": 1, "mention_size": 16}
    overrides = {f"model.{key}": value for key, value in tiny.items()}
    overrides |= {"trainer.num_epochs": 1, "dataset_reader.every": 60}
    adapted = {"model.adapter.first_layer": 0, "dataset_reader.every": 1}
    adapted |= {"data_loader.batch_sampler.words": 5}
    overrides |= dict.fromkeys(("adapter", "widen", "entities"), adapted)
    options = ["--data", data, "--labels", data / "labels", "--overrides", json.dumps(overrides)]
    options += ["--winogrande", data / "winogrande/train_l.jsonl", "--teacher", "default"]
    return lambda *more: kcoref_command("recipe", tmp_path / "runs", *options, *more)


def test_the_recipe_ends_in_a_bundle_and_does_nothing_twice(recipe, tmp_path):
    runs = tmp_path / "runs"
    assert recipe().status == 0
    assert kcoref.load(runs / "bundle").resolve(TEXT).pronouns[0].text == "she"
    assert json.loads((runs / "bundle/config.json").read_text())["num_hidden_layers"] == 1
    (scores,) = runs.glob("scores-*/*")
    assert json.loads(gzip.decompress(scores.read_bytes()))["text"] == "Eva said she ran."
    (passages,) = runs.glob("passages-*")
    assert json.loads(passages.read_text())["text"] == TEXT[:-1]
    read = json.loads((runs / "distil/config.json").read_text())["train_data_path"]
    assert read[0] == str(scores)
    assert read[-2:] == [str(passages), str(next(runs.glob("winogrande-*")))]
    assert str(scores) in json.loads((runs / "student/config.json").read_text())["train_data_path"]

    taught, final = (torch.load(runs / stage / "best.th") for stage in ("distil", "student"))
    name = "network.stages.mentions.project.weight"
    assert (final[name] - taught[name]).abs().max() < 0.01  # it began from those weights

    written = {path: path.stat().st_mtime_ns for path in runs.rglob("*") if path.is_file()}
    assert recipe().out.strip() == str(runs / "bundle")
    assert {path: path.stat().st_mtime_ns for path in written} == written

    assert "other settings of model" in recipe("--teacher-passages", 0).status
    (tmp_path / "my data/text/more.txt").write_text("Bo said he ran.")
    assert "other settings of train_data_path" in recipe().status
    (tmp_path / "my data/text/more.txt").unlink()
    shutil.rmtree(runs / "student")
    assert "bundle: stems from an earlier student" in recipe().status


def test_the_accurate_recipe_ends_in_a_bundle_with_an_adapter(recipe, tmp_path):
    runs = tmp_path / "runs"
    assert recipe("--accurate").status == 0
    assert kcoref.load(runs / "bundle").resolve(TEXT).pronouns[0].text == "she"
    assert (runs / "bundle/adapter.npz").exists()
    name = "network.stages.encoder.layers.0.adapters.widen.up"
    wide, last = (torch.load(runs / stage / "best.th")[name] for stage in ("widen", "entities"))
    assert wide.any()  # it has learned
    assert torch.equal(wide, last)  # and then stayed as it was
    config = json.loads((runs / "entities/config.json").read_text())
    assert "modern-dev" in config["validation_data_path"][-1]


def test_a_missing_or_unlabelled_corpus_stops_the_recipe_at_once(recipe, tmp_path):
    assert "nowhere: no such file" in recipe("--train", "nowhere").status
    assert "documents.jsonl: has no labels" in recipe("--train", "fixtures/documents.jsonl").status
    assert not (tmp_path / "runs").exists()


def test_the_student_starts_from_a_narrowed_encoder(recipe, tiny_encoder, tmp_path):
    narrow = {"encoder": str(tiny_encoder), "layers": 1, "width": 5}
    overrides = json.dumps({"narrow": narrow, "dataset_reader.every": 60})
    assert recipe("--teacher-passages", 0, "--overrides", overrides).status == 0
    config = (tmp_path / "runs/bundle/config.json").read_text()
    assert json.loads(config)["intermediate_size"] == 5
    assert str(tmp_path) not in config
    wider = overrides.replace('"width": 5', '"width": 6')
    assert (
        "narrow: was made with other"
        in recipe("--teacher-passages", 0, "--overrides", wider).status
    )
