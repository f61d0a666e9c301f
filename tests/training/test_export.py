import json
import shutil

import numpy as np
import onnxruntime
import pytest
import torch

import kcoref
from kcoref.cli.evaluate import evaluate
from kcoref.cli.export import Precision, export
from kcoref.runtime.bundle import DEFAULT_BUNDLE
from kcoref.training.export.onnx_stages import quantise, traced

TEXTS = [
    "",
    "She",
    "Snow fell, and it melted.",
    '"I saw you," Olga told the two cooks. They shrugged, and she picked up her knives.',
    "A farmer sold his goats to a neighbour, who fed them. " * 45,  # several windows
]


@pytest.fixture(scope="module", params=["pronoun_run", "resolver_run", "adapter_run"])
def exported(request, tmp_path_factory):
    run, folder = request.getfixturevalue(request.param), tmp_path_factory.mktemp("out") / "bundle"
    export(run / "model.tar.gz", folder, Precision.FLOAT32)
    return run, folder


def context_scores(line):
    return {
        (*pronoun["span"], *c["span"]): c["context_score"]
        for pronoun in line["pronouns"]
        for c in pronoun["candidates"]
    }


def test_a_bundle_agrees_with_allennlp_predict(exported, predictor):
    run, folder = exported
    resolver = kcoref.load(folder)
    for text in TEXTS:
        expected = predictor(run).predict_json({"id": "1", "text": text})
        found = resolver.resolve(text, explain=True).to_dict()
        assert context_scores(found) == pytest.approx(context_scores(expected), abs=1e-3)
        if len(text) < 100:  # in repeated text, ties go either way
            assert found["clusters"] == expected["clusters"]
            for ours, theirs in zip(found["pronouns"], expected["pronouns"], strict=True):
                assert ours["antecedents"] == theirs["antecedents"]
                assert ours["probability"] == pytest.approx(theirs["probability"], abs=1e-3)
                totals = [[c["score"] for c in line["candidates"]] for line in (ours, theirs)]
                assert totals[0] == pytest.approx(totals[1], abs=1e-3)


def test_int8_stays_close(exported, tmp_path):
    run, exact = exported
    export(run / "model.tar.gz", tmp_path / "small", Precision.INT8)
    lines = [
        kcoref.load(f).resolve(TEXTS[3], explain=True).to_dict()
        for f in (exact, tmp_path / "small")
    ]
    scores = [sorted(context_scores(line).values()) for line in lines]
    assert scores[0] != scores[1] == pytest.approx(scores[0], abs=0.1)


def test_precision_is_chosen_on_the_validation_data(resolver_run, tmp_path, capsys):
    export(resolver_run / "model.tar.gz", tmp_path / "bundle")
    report = capsys.readouterr().err
    change = float(report.split("validation data by ")[1].split(".\n")[0])
    assert ("in int8" in report) == (change > -0.5)


def test_evaluate_gives_a_bundle_and_its_archive_the_same_figures(exported, few_documents, capsys):
    run, folder = exported
    figures = []
    for model in (folder, run / "model.tar.gz"):
        evaluate([str(few_documents["train_data_path"])], model, as_json=True)
        figures.append(json.loads(capsys.readouterr().out.splitlines()[-1]))
    assert figures[0]["pronoun_f1"] > 0
    assert figures[0] == pytest.approx({name: figures[1][name] for name in figures[0]}, abs=1e-3)


def test_export_refuses_what_is_not_an_archive_and_leaves_nothing(tmp_path):
    (tmp_path / "model.tar.gz").write_text("junk")
    with pytest.raises(kcoref.ModelError, match="not a whole kcoref archive"):
        export(tmp_path / "model.tar.gz", tmp_path / "bundle")
    assert [path.name for path in tmp_path.iterdir()] == ["model.tar.gz"]


def test_training_starts_from_the_bundled_weights(bundled, tmp_path):
    from allennlp.data import Vocabulary

    from kcoref.training.predictor import CorefPredictor
    from kcoref.training.reader import CorpusReader
    from kcoref.training.resolver_model import ResolverModel

    sources = ["plurality", "animacy_gender", "preference"]
    model = ResolverModel(Vocabulary(), sources, bundle="default", serialization_dir=str(tmp_path))
    line = CorefPredictor(model, CorpusReader(entities=False)).predict_json({"text": TEXTS[3]})
    shipped = bundled.resolve(TEXTS[3], explain=True).to_dict()
    assert line["clusters"] == shipped["clusters"]
    ours, theirs = (
        context_scores(line),
        context_scores(shipped),
    )  # only the bundle rounds its states
    assert np.corrcoef(list(ours.values()), [theirs[pair] for pair in ours])[0, 1] > 0.98


def test_fine_tuning_teaches_the_bundled_model_a_users_labels(bundled, train, tmp_path):
    text = "The Vorn pinged the Quill after it restarted."
    before = bundled.resolve(text).pronouns[0].antecedents
    wanted = [16, 25] if before and before[0].span == (0, 8) else [0, 8]
    line = json.dumps({"text": text, "clusters": [[wanted, [32, 34]]]})
    (tmp_path / "mine.jsonl").write_text(f"{line}\n" * 12)
    data = dict.fromkeys(["train_data_path", "validation_data_path"], tmp_path / "mine.jsonl")
    torch.manual_seed(0)
    run = train("fine_tune", data | {"trainer.num_epochs": 1, "data_loader.batch_sampler.words": 1})
    export(run / "model.tar.gz", tmp_path / "bundle", Precision.INT8)
    (pronoun,) = kcoref.load(tmp_path / "bundle").resolve(text).pronouns
    assert pronoun.antecedents[0].span == tuple(wanted)
    assert pronoun.probability > 0.9  # int8 has not rounded the small changes away


def test_fine_tuning_takes_its_shape_and_weights_from_a_bundle_with_an_adapter(
    adapter_bundle, train, few_documents, tmp_path
):
    still = {"trainer.optimizer.lr": 0, "trainer.optimizer.parameter_groups": []}
    run = train("fine_tune", few_documents | still | {"model.bundle": adapter_bundle})
    export(run / "model.tar.gz", tmp_path / "again", Precision.INT8)
    first, second = (kcoref.load(folder) for folder in (adapter_bundle, tmp_path / "again"))
    lines = [resolver.resolve(TEXTS[3], explain=True).to_dict() for resolver in (first, second)]
    assert context_scores(lines[0]) == pytest.approx(context_scores(lines[1]), abs=1e-3)
    assert first.resolve("").rewrite_threshold == second.resolve("").rewrite_threshold > 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda f: (f / "pairs.onnx").write_bytes(b"x"),
            r"damaged \(pairs.onnx is missing or changed",
        ),
        (lambda f: (f / "tokenizer.json").unlink(), "damaged"),
        (lambda f: (f / "manifest.json").write_text("[1"), "damaged"),
        (lambda f: (f / "manifest.json").write_text("[]"), "damaged"),
        (lambda f: (f / "manifest.json").unlink(), "not a bundle"),
        (
            lambda f: (f / "manifest.json").write_text('{"format": "kcoref bundle", "version": 3}'),
            "newer",
        ),
    ],
)
def test_a_damaged_or_newer_bundle_is_named_as_such(damage, message, tmp_path):
    damage(shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle"))
    with pytest.raises(kcoref.ModelError, match=message):
        kcoref.load(tmp_path / "bundle")


def test_mentions_reach_an_archives_validation_reader(train, tiny_pronoun):
    from kcoref.training.archives import opened

    reader = {"type": "kcoref.plugin.CorpusReader", "mentions": "gold"}
    run = train("pronoun", tiny_pronoun | {"validation_dataset_reader": reader})
    with opened(run / "model.tar.gz", {"dataset_reader.mentions": "detected"}) as archive:
        instance = next(iter(archive.reader.read(str(tiny_pronoun["train_data_path"]))))
    assert instance["examples"].metadata.detected


def test_one_huge_piece_does_not_flatten_the_others_in_int8():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(16, 64), torch.randn(1, 5, 16)
    rows[0, 0] *= -1000
    rows[0, 1] = 0
    graph = traced(layer, {"input": rows})
    quantise(graph)
    session = onnxruntime.InferenceSession(graph.SerializeToString())
    (found,) = session.run(None, {"input": rows.numpy()})
    assert found[0, 1:] == pytest.approx(layer(rows)[0, 1:].detach().numpy(), abs=0.05)
