"""The ranker from end to end, at a tiny size."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor
from typer.testing import CliRunner

from kcoref.cli.ranker import app
from kcoref.errors import InputError, ModelError
from kcoref.research.ranker_schedule import OBJECTIVES, STAGES, Schedule

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "training_config"
TINY = {"model.hidden": [32, 16, 16], "trainer.num_epochs": 1}


def kcoref_ranker(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def predictor_of(run):
    return Predictor.from_archive(load_archive(run / "model.tar.gz"))


def weights_of(run):
    return torch.load(run / "best.th")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    lines = (ROOT / "fixtures/sample/train.jsonl").read_text(encoding="utf-8").splitlines()[::40]
    lines.append(json.dumps({"text": "Go away!", "clusters": []}))
    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def schedule(tmp_path_factory, tiny_encoder, corpus):
    encoder = shutil.copytree(tiny_encoder, tmp_path_factory.mktemp("copy") / "encoder")
    overrides = TINY | {"model.word_vectors.model_name": str(encoder)}
    overrides |= {"train_data_path": str(corpus), "validation_data_path": str(corpus)}
    runs = tmp_path_factory.mktemp("runs")
    kcoref_ranker("train", runs, "--configs", CONFIGS, "--overrides", json.dumps(overrides))
    return Schedule(runs, CONFIGS, "en", overrides)


def test_each_objective_moves_a_little_from_the_same_start(schedule):
    start = weights_of(schedule.folder / "top_pairs")
    for objective in OBJECTIVES:
        weights = weights_of(schedule.folder / objective)
        for name in ("network.pairs.layers.0.weight", "network.anaphoricity.0.weight"):
            assert 0 < (weights[name] - start[name]).abs().max() < 0.01


def test_a_second_run_finishes_only_what_is_unfinished(schedule):
    def archived():
        return [(schedule.folder / s / "model.tar.gz").stat().st_mtime_ns for s in STAGES]

    before, score = archived(), schedule.run("reward_rescaling")
    for name in ("finished", "model.tar.gz", "metrics.json"):
        (schedule.folder / "reward_rescaling" / name).unlink()
    assert [schedule.run(stage) for stage in STAGES][-1] == score
    assert archived()[:-1] == before[:-1]


def test_other_settings_do_not_reuse_a_run(schedule):
    with pytest.raises(InputError, match="other settings"):
        schedule.run("heuristic", overrides={"model.dropout": 0.1})


def test_the_report(schedule, corpus, tmp_path):
    text = kcoref_ranker("report", schedule.folder, corpus, "--figure", tmp_path / "costs.png")
    row = next(line for line in text.splitlines() if line.startswith("| Heuristic"))
    assert f"| {100 * schedule.run('heuristic'):.1f} (" in row
    assert (tmp_path / "costs.png").read_bytes().startswith(b"\x89PNG")


def test_an_archive_predicts_without_its_encoder_or_earlier_stages(schedule, tmp_path):
    shutil.copy(schedule.folder / "heuristic" / "model.tar.gz", tmp_path)
    needed = [Path(schedule.overrides["model.word_vectors.model_name"]), schedule.folder]
    moved = [path.rename(path.with_name(f"{path.name}-away")) for path in needed]
    try:
        predictor = predictor_of(tmp_path)
    finally:
        for path, place in zip(moved, needed, strict=True):
            path.rename(place)
    (pronoun,) = predictor.predict_json({"text": "Ann met Bob. She smiled."})["pronouns"]
    assert {candidate["text"] for candidate in pronoun["candidates"]} == {"Ann", "Bob"}
    for text in ("", "Go away!", "It rains."):
        assert predictor.predict_json({"text": text})["clusters"] == []


def test_chinese_learns_its_sample_and_reads_raw_text(train):
    faster = {"trainer.num_epochs": 10, "trainer.optimizer.lr": 0.01, "model.dropout": 0.0}
    run = train("ranker_chinese", TINY | faster | {"model.objective": {"type": "top_pairs"}})
    line = predictor_of(run).predict_json({"text": "孩子们在公园里踢球。天黑了，他们才回家。"})
    assert line["clusters"] == [[[0, 3], [14, 16]]]
    assert line["pronouns"][0]["antecedents"] == [{"span": [0, 3], "text": "孩子们"}]


def test_word_vectors_from_a_glove_file(train, corpus, tmp_path):
    (tmp_path / "glove.txt").write_text("the 1 2 3\nshe 4 5 6\n")
    words = {"embedding_dim": 3, "pretrained_file": tmp_path / "glove.txt", "trainable": False}
    overrides = {
        "dataset_reader.token_indexers": {"words": {"type": "single_id", "lowercase_tokens": True}},
        "model.word_vectors": {
            "type": "text_field",
            "embedder": {"token_embedders": {"words": words}},
        },
        "train_data_path": corpus,
        "validation_data_path": corpus,
    }
    run = train("ranker_all_pairs", TINY | overrides)
    (tmp_path / "glove.txt").unlink()
    model = load_archive(run / "model.tar.gz").model
    table = model.word_vectors.embedder.token_embedder_words.weight
    assert table[model.vocab.get_token_index("she")].tolist() == [4, 5, 6]


def test_mention_recall(tmp_path):
    # "dog" is found only by its head, and "barked" not at all.
    record = {"text": "The dog barked. It left.", "clusters": [[[4, 7], [16, 18]], [[8, 14]]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    assert "66.7% by head, 33.3% with exact" in kcoref_ranker("recall", tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--train", "x"], "both --train and --dev"),
        (["--overrides", "{"], "not JSON"),
        (["--overrides", "[]"], "JSON object"),
        (
            ["--overrides", '{"trainer.num_epochs": "2"}'],
            'trainer.num_epochs must be a number, not "2"',
        ),
        (["--overrides", '{"model.hidden": 5}'], "model.hidden must be a list, not 5"),
        (["--overrides", '{"modle.hidden": [3]}'], "modle"),
        (["--language", "fr"], "unknown language"),
        (["--configs", "nowhere"], "no such file"),
        (["--train", "nowhere", "--dev", "nowhere"], "nowhere: no such file"),
    ],
)
def test_bad_arguments_are_named(arguments, message, tmp_path):
    with pytest.raises(InputError, match=message):
        kcoref_ranker("train", tmp_path, "--configs", CONFIGS, *arguments)


def test_a_report_needs_trained_stages(corpus, tmp_path):
    with pytest.raises(ModelError, match="kcoref ranker train"):
        kcoref_ranker("report", tmp_path, corpus)
