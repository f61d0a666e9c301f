import json

import pytest

from kcoref.corpora import read_documents
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.training.free_labels import LEAD, FreeLabeller


@pytest.fixture
def labeller():
    return FreeLabeller(Kinds(load_lexicon()))


@pytest.mark.parametrize(
    ("text", "made", "clusters"),
    [
        ("Mary met John. Mary sang.", "Mary met John. She sang.", [["Mary", "She"]]),
        ("John sang. We took John's hat.", "John sang. We took his hat.", [["John", "his"]]),
        (
            "Mary fed two goats. The goats followed Mary.",
            "Mary fed two goats. They followed her.",
            [["two goats", "They"], ["Mary", "her"]],
        ),
        ("A pilot came. The pilot sat.", "A pilot came. She sat.", [["A pilot", "She"]]),
    ],
)
def test_a_repeat_becomes_a_pronoun(parse, labeller, text, made, clusters):
    (record,) = labeller.records(parse(text))
    assert record["text"] == made
    assert [[made[a:b] for a, b in cluster] for cluster in record["clusters"]] == clusters


@pytest.mark.parametrize(
    "text",
    [
        "A van stopped. A van left.",
        "The red van stopped. The blue van left.",
        "Mary sang. Rain fell. Mary left.",
        "Mr. Marsh sang. Mrs. Marsh left.",
        "Mary took his hat off. Mary left.",
    ],
)
def test_a_doubtful_repeat_is_left_alone(parse, labeller, text):
    assert not list(labeller.records(parse(text)))


@pytest.mark.parametrize(
    "text",
    [
        "The company's lawyer met the judge. The company's lawyer thanked the company.",
        "The girl fed the girl's dog in the yard. Then the girl's dog slept.",
    ],
)
def test_nested_repeats_give_whole_words(parse, labeller, text):
    (record,) = labeller.records(parse(text))
    found = {record["text"][a:b].lower() for cluster in record["clusters"] for a, b in cluster}
    assert found in ({"the company", "its"}, {"the girl", "her"})


def test_he_waits_for_she(parse, labeller):
    he, she = parse("John came. John sang."), parse("Mary came. Mary sang.")
    for parsed in [he] * 3 * LEAD + [she] * 5 + [he] * LEAD:
        list(labeller.records(parsed))
    assert labeller.counts == {"he": LEAD + 5, "she": 5}


def test_the_command_writes_a_corpus_that_we_read(tmp_path):
    from kcoref.cli.label import label

    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "Mary met John. Mary sang."}))
    label([tmp_path / "in.jsonl"], tmp_path / "out.jsonl.gz")
    (document,) = read_documents(tmp_path / "out.jsonl.gz")
    assert (document.gold.clusters, document.gold.coverage) == ((((0, 4), (15, 18)),), "pronouns")
