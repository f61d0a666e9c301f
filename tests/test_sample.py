import json
import re
import runpy
from itertools import combinations
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "fixtures" / "sample"
SCRIPT = runpy.run_path(str(SAMPLE / "build.py"))
MASCULINE = {"he", "him", "his", "himself"}
FEMININE = {"she", "her", "hers", "herself"}
NEUTER = {"it", "its", "itself"}


def read(name):
    return [json.loads(line) for line in (SAMPLE / name).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def records():
    return read("train.jsonl") + read("dev.jsonl")


def test_committed_files_are_what_the_script_builds():
    built = SCRIPT["build"]()
    assert set(built) == {"train.jsonl", "dev.jsonl"}
    for name, content in built.items():
        assert (SAMPLE / name).read_text(encoding="utf-8").splitlines() == content.splitlines()


def test_dev_holds_out_a_tenth_of_the_passages_whole():
    train, dev = (
        {record["id"].rpartition("-")[0] for record in read(name)}
        for name in ("train.jsonl", "dev.jsonl")
    )
    assert not train & dev
    assert len(dev) / len(train | dev) == pytest.approx(0.1, abs=0.01)


def test_texts_are_distinct_and_free_of_markup(records):
    assert len({record["text"].lower() for record in records}) == len(records)
    markup = re.compile(r"[\[\]_=]|[^\W\d]\d|\b([FMU]|LAST|JOBS?|ORG|CITY)[b-d]?\b")
    assert [record["text"] for record in records if markup.search(record["text"])] == []


def test_mentions_are_whole_words_that_never_cross_or_repeat(records):
    for record in records:
        edges = {edge for word in re.finditer(r"\w+", record["text"]) for edge in word.span()}
        assert all(len(cluster) > 1 for cluster in record["clusters"]), record
        spans = sorted(span for cluster in record["clusters"] for span in cluster)
        assert all(start < end and {start, end} <= edges for start, end in spans), record
        for first, second in combinations(spans, 2):
            assert first != second, record
            assert not first[0] < second[0] < first[1] < second[1], record


def test_pronouns_of_one_entity_agree(records):
    for record in records:
        for cluster in record["clusters"]:
            words = {record["text"][start:end].lower() for start, end in cluster}
            assert sum(bool(words & kind) for kind in (MASCULINE, FEMININE, NEUTER)) <= 1, record


def test_a_split_pronoun_follows_its_parts_and_joins_none_of_them(records):
    splits = [(record, *split) for record in records for split in record.get("splits", [])]
    assert splits
    for record, (start, end), parts in splits:
        assert record["text"][start:end].lower() in {"they", "them", "their"}, record
        assert len(parts) > 1, record
        assert all(part_end <= start for _, part_end in parts), record
        for cluster in record["clusters"]:
            assert sum(span in cluster for span in [[start, end], *parts]) <= 1, record


def test_markup_gives_nested_spans_and_splits():
    assert SCRIPT["parse"]("a", "Ana1 met [her1 son]2. They3=1+2 ate.") == {
        "id": "a",
        "text": "Ana met her son. They ate.",
        "clusters": [[(0, 3), (8, 11)]],
        "splits": [((17, 21), [(0, 3), (8, 15)])],
    }


def test_mirroring_keeps_the_case_of_each_pronoun():
    mirrored = SCRIPT["mirror"]("Her1 aunt gave her_1 his_2, and Mb2 took hers1.")
    assert mirrored == "His1 uncle gave him1 hers2, and Fb2 took his_1."


@pytest.mark.parametrize(
    ("passage", "cause"),
    [
        ("[The cat sat.", "left open"),
        ("[The cat] sat.", "no entity number"),
        ("The cat]1 sat.", "never opened"),
        ("Ana1 said she2 would.", "entity 1 has only one mention"),
        ("Ana1 said they3=1+2 would.", "no earlier mention"),
    ],
)
def test_faulty_markup_names_the_passage_and_the_cause(passage, cause):
    with pytest.raises(ValueError, match=f"^a-7: .*{cause}"):
        SCRIPT["parse"]("a-7", passage)
