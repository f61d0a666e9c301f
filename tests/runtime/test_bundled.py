"""The shipped model, on texts that are in no training data."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import kcoref
from kcoref.cli.scoring import score_bundle
from kcoref.document import Document
from kcoref.metrics.evaluation import as_the_corpus_marks
from kcoref.text.pipelines import pipeline_path

ROOT = Path(__file__).parents[2]
TEXT = "Ingrid thanked the porters. They had carried her trunk upstairs."


def answers(result):
    return [[antecedent.text for antecedent in pronoun.antecedents] for pronoun in result.pronouns]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TEXT, [["the porters"], ["Ingrid"]]),
        ("The boy blamed himself.", [["The boy"]]),
        ("When he got home, Viktor fell asleep.", [["Viktor"]]),
        ("The shop closed early because it was snowing.", [[]]),
        ("Ingrid married Viktor in June. They moved to Bergen.", [["Ingrid", "Viktor"]]),
        ('"I need a rest," said Ingrid.', [["Ingrid"]]),
        ("Ingrid, a keen sailor, bought a map. She studied the coast.", [["Ingrid"]]),
        ("The new pilot, Ingrid Berg, checked her watch.", [["Ingrid Berg"]]),
    ],
)
def test_each_kind_of_pronoun(bundled, text, expected):
    assert answers(bundled.resolve(text)) == expected


def test_an_apposition_is_two_mentions_of_one_entity_and_one_span_for_conll(bundled):
    text = "Ingrid, a keen sailor, bought a map. She studied the coast."
    result = bundled.resolve(text)
    assert result.clusters == (((0, 6), (8, 21), (37, 40)),)
    assert as_the_corpus_marks(Document("", text), result) == [((0, 21), (37, 40))]


@pytest.mark.parametrize("text", ["Viktor was tired, and so was I.", "Who knocked? It was I."])
def test_a_pronoun_with_stray_punctuation_names_nothing(bundled, text):
    result = bundled.resolve(f"{text} I went home, and my sister followed me.")
    assert not [name for names in answers(result) for name in names if name.startswith("I")]
    assert [pronoun.text for pronoun in result.pronouns].count("I") == 2


def test_an_initial_is_no_pronoun(bundled):
    assert not bundled.resolve("The museum was designed by I. M. Pei.").pronouns


def test_many_at_once_equal_one_by_one(bundled):
    texts = [{"id": "x", "text": f"{TEXT} " * count} for count in (0, 1, 40, 3)]
    assert bundled.resolve_many(texts) == [kcoref.load(threads=1).resolve(text) for text in texts]


def test_a_chain_continues_across_windows(bundled):
    text = "Ingrid lived alone. " + "Ingrid swept the porch, and then she watered the beans. " * 80
    result = bundled.resolve(text)
    assert set(map(tuple, answers(result))) == {("Ingrid",)}
    assert max(map(len, result.clusters)) == 161


def test_a_higher_threshold_gives_fewer_answers():
    assert answers(kcoref.load(threshold=1).resolve(TEXT)) == [[], []]
    with pytest.raises(kcoref.InputError, match="from 0 to 1"):
        kcoref.load(threshold=50)


def test_the_spacy_component_survives_docbin_and_processes(bundled):
    nlp = spacy.load(pipeline_path("en_core_web_sm"))
    nlp.add_pipe("kcoref")
    docs = list(nlp.pipe([TEXT, "", f"\n {TEXT}"], n_process=2, batch_size=1))
    packed = DocBin(store_user_data=True, docs=docs).to_bytes()
    first, empty, indented = DocBin(store_user_data=True).from_bytes(packed).get_docs(nlp.vocab)
    assert first._.kcoref["clusters"] == bundled.resolve(TEXT).to_dict()["clusters"]
    assert empty._.kcoref == {"clusters": [], "pronouns": []}
    chains = [[span.text for span in cluster] for cluster in indented._.kcoref_clusters]
    assert chains == [["Ingrid", "her"], ["the porters", "They"]]


def test_the_spacy_component_asks_for_a_parse():
    nlp = spacy.blank("en")
    nlp.add_pipe("kcoref")
    with pytest.raises(kcoref.InputError, match="needs tags and a parse"):
        nlp(TEXT)


def test_the_spacy_component_refuses_another_language():
    with pytest.raises(kcoref.InputError, match="resolves English"):
        spacy.blank("de").add_pipe("kcoref")


@pytest.mark.parametrize("one", [TEXT, {"text": TEXT}])
def test_one_text_is_not_taken_for_many(bundled, one):
    with pytest.raises(kcoref.InputError, match="takes a list"):
        bundled.resolve_many(one)


def test_the_wheel_resolves_silently_without_torch(tmp_path):
    source = tmp_path / "source"
    junk = shutil.ignore_patterns(".*", "build", "data", "runs", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=junk)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 60e6
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
        shipped = {p for p in (ROOT / "kcoref").rglob("*") if p.is_file() and p.suffix != ".pyc"}
        assert {str(path.relative_to(ROOT)) for path in shipped} <= set(files.namelist())
    program = (
        "import sys, logging; sys.modules.update(torch=None, allennlp=None); import kcoref;"
        f"found = kcoref.load().resolve({TEXT!r}).pronouns[1].antecedents[0].text;"
        "print(found, kcoref.__file__, logging.root.handlers)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == (f"Ingrid {tmp_path}/site/kcoref/__init__.py []\n", "")


def test_accuracy_holds_on_real_text(bundled, real_data):
    figures = score_bundle(bundled, [str(real_data / "ontogum/dev/GUM_[bfn]*")])[1]
    assert figures["pronoun_f1"] > 0.6
    assert figures["conll_f1"] > 0.5
