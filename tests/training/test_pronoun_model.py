import json
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import torch

from kcoref.document import Document
from kcoref.knowledge import KnowledgeSource

ROOT = Path(__file__).parents[2]
ALLENNLP = str(Path(sys.executable).with_name("allennlp"))
TEXT = "The cooks hired Olga. She brought two knives and sharpened them."


def scores_of(line):
    return [c["score"] for pronoun in line["pronouns"] for c in pronoun["candidates"]]


def test_training_reports_the_papers_metrics(pronoun_run):
    metrics = json.loads((pronoun_run / "metrics.json").read_text())
    by_epoch = [json.loads(path.read_text()) for path in sorted(pronoun_run.glob("metrics_epoch*"))]
    assert metrics["best_validation_all_f1"] == max(m["validation_all_f1"] for m in by_epoch)
    assert by_epoch[-1]["validation_loss"] < by_epoch[0]["validation_loss"]
    for group in ("third_personal", "possessive", "all"):
        assert {f"validation_{group}_{n}" for n in ("precision", "recall", "f1")} <= metrics.keys()


def test_a_moved_archive_predicts_with_the_stock_program(pronoun_run, tmp_path):
    shutil.copy(pronoun_run / "model.tar.gz", tmp_path)
    records = [
        {"id": 7, "text": TEXT},
        {"document": ""},
        {"text": "Rain fell."},
        {"text": "He left."},
        {"sentences": [["Olga", "sang", "."], ["She", "bowed", "."]]},
        {"text": 3},
    ]
    lines = "\ufeff" + "\r\n".join(map(json.dumps, records)) + "\r\n{oops"
    (tmp_path / "in.jsonl").write_text(lines, "utf-8")
    command = [ALLENNLP, "predict", "model.tar.gz", "in.jsonl", "--output-file", "out", "--silent"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    full, empty, plain, alone, tokenised, *bad = map(json.loads, (tmp_path / "out").open())
    assert full["id"] == 7
    she = full["pronouns"][0]
    assert {c["text"] for c in she["candidates"]} == {"The cooks", "Olga", "two knives"}
    olga = next(c for c in she["candidates"] if c["text"] == "Olga")
    assert olga["score"] == pytest.approx(olga["context_score"] + olga["knowledge_score"])
    assert olga["knowledge"]["animacy_gender"]["value"] == "match"
    assert sum(source["weight"] for source in olga["knowledge"].values()) == pytest.approx(1)
    assert empty["pronouns"] == plain["pronouns"] == alone["pronouns"][0]["candidates"] == []
    assert tokenised["pronouns"][0]["span"] == [12, 15]
    assert [record["line"] for record in bad if record["error"]] == [6, 7]


@pytest.mark.parametrize("run", ["pronoun_run", "resolver_run"])
def test_padding_and_batching_change_no_score(run, predictor, request):
    model = predictor(request.getfixturevalue(run))
    texts = [
        TEXT,
        "",
        "A bird sat on a very old and very tall tree near the barn. It sang.",
        "So she did.",
    ]
    instances = [model._dataset_reader.text_to_instance(Document("", text)) for text in texts]
    together = model.predict_batch_instance(instances)
    assert len(scores_of(together[0])) > 3
    for instance, line in zip(instances, together, strict=True):
        assert scores_of(model.predict_instance(instance)) == pytest.approx(
            scores_of(line), abs=1e-4
        )


def test_allennlp_evaluate_writes_metrics_and_predictions(pronoun_run, few_documents, tmp_path):
    from allennlp.commands.evaluate import evaluate_from_archive

    metrics = evaluate_from_archive(
        str(pronoun_run / "model.tar.gz"),
        str(few_documents["validation_data_path"]),
        predictions_output_file=str(tmp_path / "out"),
    )
    best = json.loads((pronoun_run / "metrics.json").read_text())["best_validation_all_f1"]
    assert metrics["all_f1"] == pytest.approx(best)
    assert '"pronouns"' in (tmp_path / "out").read_text()


def test_an_interrupted_run_recovers(train, tiny_pronoun, tmp_path, monkeypatch):
    from allennlp.training import GradientDescentTrainer

    trained, batch_outputs = [], GradientDescentTrainer.batch_outputs

    def dies_once(self, batch, for_training):
        if for_training:
            trained.append(self._epochs_completed)
            if trained[-2:] == [0, 1]:
                raise RuntimeError("power cut")
        return batch_outputs(self, batch, for_training)

    monkeypatch.setattr(GradientDescentTrainer, "batch_outputs", dies_once)
    overrides = tiny_pronoun | {"trainer.num_epochs": 2}
    with pytest.raises(RuntimeError, match="power cut"):
        train("pronoun", overrides, tmp_path)
    train("pronoun", overrides, tmp_path, recover=True)
    assert trained.count(1) == trained.count(0) + 1  # the first epoch was not trained again
    assert (tmp_path / "model.tar.gz").exists()


@KnowledgeSource.register("same_role")
class SameRole(KnowledgeSource):
    values = ("different", "same")

    def value(self, parse, pronoun, candidate):
        return "same" if parse.deps[pronoun.head] == parse.deps[candidate.head] else "different"


def test_a_users_own_source_joins_in(train, tiny_pronoun, predictor):
    overrides = {"model.knowledge": ["plurality", "same_role"], "dataset_reader.mentions": "gold"}
    line = predictor(train("pronoun", tiny_pronoun | overrides)).predict_json({"text": TEXT})
    values = {
        c["text"]: c["knowledge"]["same_role"]["value"] for c in line["pronouns"][0]["candidates"]
    }
    assert values == {"The cooks": "same", "Olga": "different", "two knives": "different"}


@pytest.mark.parametrize(
    ("name", "sources", "second_layer"),
    [
        ("no_plurality", {"animacy_gender", "preference"}, True),
        ("no_animacy_gender", {"plurality", "preference"}, True),
        ("no_preference", {"plurality", "animacy_gender"}, True),
        ("no_attention", {"plurality", "animacy_gender", "preference"}, True),
        ("no_knowledge", set(), False),
        ("association", {"plurality", "animacy_gender", "preference"}, True),
        ("feature_concatenation", {"plurality", "animacy_gender", "preference"}, False),
    ],
)
def test_each_ablation_trains_as_shipped(
    name, sources, second_layer, train, tiny_pronoun, predictor
):
    line = predictor(train(f"ablations/{name}", tiny_pronoun)).predict_json({"text": TEXT})
    candidate = line["pronouns"][0]["candidates"][0]
    assert candidate["knowledge"].keys() == sources
    assert (candidate["knowledge_score"] != 0) == second_layer
    weights = {source["weight"] for source in candidate["knowledge"].values()}
    assert (weights == {1.0}) == (name == "no_attention")


def write_tiny_elmo(folder):
    cnn = {"activation": "relu", "filters": [[1, 4]], "n_highway": 1, "embedding": {"dim": 2}}
    cnn |= {"n_characters": 262, "max_characters_per_token": 50}
    lstm = {"use_skip_connections": True, "projection_dim": 3, "cell_clip": 3, "proj_clip": 3}
    options = {"char_cnn": cnn, "lstm": lstm | {"dim": 5, "n_layers": 1}}
    (folder / "options.json").write_text(json.dumps(options))
    shapes = {"char_embed": (261, 2), "CNN/W_cnn_0": (1, 1, 2, 4), "CNN/b_cnn_0": (4,)}
    shapes |= {"CNN_proj/W_proj": (4, 3), "CNN_proj/b_proj": (3,)}
    for gate in ("transform", "carry"):
        shapes |= {f"CNN_high_0/W_{gate}": (4, 4), f"CNN_high_0/b_{gate}": (4,)}
    for direction in (0, 1):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell0/LSTMCell"
        shapes |= {f"{cell}/W_0": (6, 20), f"{cell}/B": (20,), f"{cell}/W_P_0": (5, 3)}
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = np.random.default_rng(0).normal(size=shape).astype(np.float32)


def test_the_papers_setting_trains_on_stand_in_files(train, predictor, tmp_path):
    write_tiny_elmo(tmp_path)
    glove = tmp_path / "glove.txt"
    glove.write_text("the 1 0 0\nShe 0 1 0\nknives 0 0 1\n")
    embedders, corpus = (
        "model.word_vectors.embedder.token_embedders",
        "fixtures/formats/ontonotes.v4_gold_conll",
    )
    overrides = {
        f"{embedders}.glove.pretrained_file": glove,
        f"{embedders}.glove.embedding_dim": 3,
        f"{embedders}.elmo.options_file": tmp_path / "options.json",
        f"{embedders}.elmo.weight_file": tmp_path / "weights.hdf5",
        "vocabulary.pretrained_files.tokens": glove,
        "train_data_path": corpus,
        "validation_data_path": corpus,
        "trainer.num_epochs": 1,
        "model.lstm_size": 4,
    }
    run = train("pronoun_paper", overrides)
    shutil.rmtree(tmp_path)
    first, again = (predictor(run).predict_json({"text": TEXT}) for _ in range(2))
    assert scores_of(first) == scores_of(again) != []
    assert predictor(run).predict_json({"text": ""})["pronouns"] == []


def test_training_on_two_processes(tiny_pronoun, tmp_path):
    overrides = json.dumps(tiny_pronoun | {"distributed.cuda_devices": [-1, -1]}, default=str)
    config = "training_config/pronoun_distributed.jsonnet"
    done = subprocess.run(
        [ALLENNLP, "train", config, "-s", tmp_path, "-o", overrides],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert "peak_worker_1_memory_MB" in json.loads((tmp_path / "metrics.json").read_text())
    assert all(w.isfinite().all() for w in torch.load(tmp_path / "best.th").values())
