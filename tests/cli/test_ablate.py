"""`kcoref ablate` and `kcoref analyse` from end to end, at a tiny size."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kcoref.cli.app import build_app
from kcoref.errors import InputError

CONFIGS = Path(__file__).parents[2] / "training_config"
OWN_SOURCE = """
from kcoref.knowledge import KnowledgeSource

@KnowledgeSource.register("capital")
class Capital(KnowledgeSource):
    values = ("no", "yes")

    def value(self, parse, pronoun, candidate):
        return self.values[parse.words[candidate.head].istitle()]
"""


def succeeds(*arguments):
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def study(tmp_path_factory, tiny_pronoun, tiny_encoder):
    folder = tmp_path_factory.mktemp("study")
    (folder / "own_source.py").write_text(OWN_SOURCE)
    tiny = {"model.word_vectors.model_name": tiny_encoder, "trainer.num_epochs": 1}
    lstm = {"model.context_layer.input_size": 32, "model.context_layer.hidden_size": 8}
    baselines = {"deep_rl": tiny | {"model.hidden": [16]}, "end_to_end": tiny | lstm}
    overrides = tiny_pronoun | {"model.knowledge": ["plurality", "capital"]}
    arguments = ["ablate", folder, "Complete:2", "no_capital", "--baselines", "--seeds", 1]
    arguments += ["--configs", CONFIGS, "--include-package", "own_source"]
    arguments += ["--overrides", json.dumps(overrides, default=str)]
    arguments += ["--baseline-overrides", json.dumps(baselines, default=str)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        succeeds(*arguments)
    return folder, arguments


def test_every_system_is_scored_on_the_same_links(study, few_documents):
    folder, _ = study
    (results,) = json.loads((folder / "tables.json").read_text())["results"].values()
    baselines = ["recent", "sieve", "statistical", "deep_rl", "end_to_end"]
    assert list(results) == [*baselines, "complete", "no_capital"]
    assert [len(figures["f1_by_seed"]) for figures in results.values()] == [1] * 5 + [2, 1]
    assert results["sieve"]["all_f1"] > results["recent"]["all_f1"] > 0
    assert "| no_capital | 1 |" in (folder / "tables.md").read_text()

    archive, corpus = folder / "complete/seed-1/model.tar.gz", few_documents["train_data_path"]
    alone = json.loads(succeeds("evaluate", corpus, "--model", archive, "--json"))
    assert results["complete"]["f1_by_seed"][0] == alone["link_all_f1"]
    assert results["recent"]["all_f1"] == alone["recent_link_all_f1"]
    trained = json.loads((folder / "end_to_end/seed-1/metrics.json").read_text())
    assert results["end_to_end"]["all_f1"] == trained["best_validation_all_f1"]


def test_a_restart_trains_and_scores_nothing(study, monkeypatch):
    folder, arguments = study
    before = (folder / "tables.json").read_text()
    for costly in ("training.runs._train", "research.study.outcome_of"):
        monkeypatch.setattr(f"kcoref.{costly}", None)
    assert "no_capital" in succeeds(*arguments)
    assert "no_capital" in succeeds(
        *(a for a in arguments if a not in ("no_capital", "--baselines"))
    )
    with pytest.raises(InputError, match="other training or dev data"):
        succeeds(*arguments, "--every", 2)
    assert (folder / "tables.json").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no_such"], "known: complete, no_plurality"),
        (["--train", "a"], "both --train and --dev"),
        (["--train", "missing", "--dev", "missing"], "missing: no such file"),
        (["--overrides", '{"model.no.such": 1}'], "pronoun.jsonnet"),
        (["--config", CONFIGS / "resolver.jsonnet"], "not a config of the pronoun model"),
        (["--include-package", "./mine.py"], "not a path"),
        (["--overrides", '{"model.knowledge": null}'], "must be a list"),
        (["--overrides", '{"validation_data_path": null}'], "has no validation_data_path"),
        (["--include-package", "no_such_module"], "no_such_module"),
        (["--baseline-overrides", '{"sieve": {}}'], "takes objects under"),
    ],
)
def test_a_mistake_is_named_before_any_training(kcoref_command, tmp_path, arguments, cause):
    assert cause in kcoref_command("ablate", tmp_path, "--configs", CONFIGS, *arguments).status
    assert not list(tmp_path.iterdir())


def test_only_the_training_data_is_thinned():
    from kcoref.cli.ablate import _with_readers

    config = _with_readers({"dataset_reader": {"least_pronoun_share": 0.1}}, "gold", 10)
    assert config["dataset_reader"] == {"least_pronoun_share": 0.1, "mentions": "gold", "every": 10}
    assert config["validation_dataset_reader"] == {"mentions": "gold"}


def test_a_run_killed_in_a_checkpoint_starts_again(study, tmp_path):
    from kcoref.training.runs import train

    run = shutil.copytree(study[0] / "no_capital/seed-1", tmp_path / "run")
    (run / "finished").unlink()
    next(run.glob("training_state_*")).write_bytes(b"PK")
    train(json.loads((run / "config.json").read_text()), run)
    assert (run / "finished").exists()


def test_a_cut_checkpoint_does_not_cost_the_one_before_it(study, tmp_path):
    from kcoref.training.runs import train

    run = shutil.copytree(study[0] / "no_capital/seed-1", tmp_path / "run")
    (run / "finished").unlink()
    (run / "model_state_e9_b0.th").write_bytes(b"PK")
    trained = (run / "best.th").stat().st_mtime_ns
    train(json.loads((run / "config.json").read_text()), run)
    assert (run / "finished").exists()
    assert (run / "best.th").stat().st_mtime_ns == trained


def test_disagreements_between_two_runs(study, tmp_path):
    files = [next(study[0].glob(f"{name}/seed-1/links-*")) for name in ("sieve", "recent")]
    succeeds("analyse", "disagreements", *files, "--markdown", tmp_path / "cases.md", "--most", 2)
    title, _, header, _, *rows = (tmp_path / "cases.md").read_text().splitlines()
    assert header == "| Passage | Right | sieve/seed-1 | recent/seed-1 |"
    assert [(row.count("✓"), row.count("✗")) for row in rows] == [(1, 1)] * 2


def test_the_pruning_curve_passes_through_the_models_own_score(
    pronoun_run, few_documents, tmp_path
):
    from kcoref.research.pronoun_analysis import pruning_curve
    from kcoref.training.archives import opened

    archive, corpus = pronoun_run / "model.tar.gz", str(few_documents["validation_data_path"])
    with opened(archive) as model:
        curve = pruning_curve(model, corpus)
    kept = [point.mean_kept for point in curve]
    assert kept == sorted(kept, reverse=True)
    assert kept[-1] < kept[0]
    with opened(archive, {"model.most_survivors": 200}) as model:
        list(map(model.result, model.reader.read(corpus)))
        own = model.model.get_metrics()["all_f1"]
    assert [p.scores["all_f1"] for p in curve if p.threshold == 1e-7] == [own]
    assert "1e-07" in succeeds(
        "analyse", "pruning", archive, corpus, "--figure", tmp_path / "a.png"
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_heat_map_draws_dollars_as_text(pronoun_run, tmp_path):
    corpus, figure = tmp_path / "in.jsonl", tmp_path / "map.svg"
    corpus.write_text(json.dumps({"text": r"Olga paid Vera $\nosuch$ today. She sang."}))
    succeeds("analyse", "attention", pronoun_run / "model.tar.gz", corpus, "--figure", figure)
    assert r"$\nosuch$ today. [She] sang." in figure.read_text()


def test_knowledge_is_judged_against_gold_clusters(tmp_path):
    corpus = tmp_path / "in.jsonl"
    clusters = [[[0, 4], [19, 22]], [[9, 17]]]
    corpus.write_text(json.dumps({"text": "Olga met the boys. She sang.", "clusters": clusters}))
    shown = succeeds("analyse", "knowledge", corpus, "--figure", tmp_path / "a.pdf")
    rows = [[cell.strip() for cell in line.split("│")[1:-1]] for line in shown.splitlines()]
    assert ["plurality", "mismatch", "0.0%", "100.0%", "50.0%"] in rows
    assert ["animacy_gender", "match", "100.0%", "0.0%", "50.0%"] in rows
    assert (tmp_path / "a.pdf").exists()
