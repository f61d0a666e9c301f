import json
import math
import re
from collections import Counter

import pytest
import typer
from typer.testing import CliRunner

from kcoref.cli.explain import explain
from kcoref.errors import InputError

TEXT = (
    "Maria gave the nurse a kettle. She thanked him and put it on the stove."
    " The guests said that it was too hot for them, so he opened his window."
)


def run(*arguments):
    app = typer.Typer()
    app.command()(explain)
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "200"})


@pytest.fixture(params=[False, True], ids=["plain", "names"])
def arguments(request, tmp_path):
    (tmp_path / "names.csv").write_text("name,pronouns\nMaria,he/they\n")
    names = ["--names", tmp_path / "names.csv"] if request.param else []
    return ["--text", TEXT, "--threshold", 0, *names]


def test_the_numbers_add_up_and_the_decision_follows_from_them(arguments):
    line = json.loads(run(*arguments, "--json").stdout)
    chain = {tuple(span): n for n, cluster in enumerate(line["clusters"]) for span in cluster}
    assert any(pronoun["antecedents"] for pronoun in line["pronouns"])
    for pronoun in line["pronouns"]:
        pooled = Counter()
        for candidate in pronoun["candidates"]:
            sources = sum(evidence["score"] for evidence in candidate["knowledge"].values())
            assert candidate["knowledge_score"] == pytest.approx(sources)
            assert candidate["score"] == pytest.approx(candidate["context_score"] + sources)
            if not candidate["pruned"]:
                span = tuple(candidate["span"])
                pooled[chain.get(span, span)] += math.exp(candidate["score"])
        ((best, weight),) = pooled.most_common(1)
        if len(pronoun["antecedents"]) == 1:
            assert weight > math.exp(0) and chain[tuple(pronoun["span"])] == best
        elif tuple(pronoun["span"]) not in chain and not pronoun["antecedents"]:
            assert weight <= math.exp(0)


def test_the_terminal_and_the_page_show_those_numbers(arguments, tmp_path):
    line = json.loads(run(*arguments, "--json", "--html", tmp_path / "why.html").stdout)
    terminal, page = run(*arguments).stdout, (tmp_path / "why.html").read_text(encoding="utf-8")
    kept = [c for pronoun in line["pronouns"] for c in pronoun["candidates"] if not c["pruned"]]
    assert kept
    for candidate in kept:
        numbers = [
            f"{candidate[key]:+.2f}" for key in ("context_score", "knowledge_score", "score")
        ]
        assert re.search(" +".join(map(re.escape, numbers)), terminal)
        assert all(number.replace("-", "−") in page for number in numbers)


def test_it_says_when_the_names_rule_a_candidate_out(tmp_path):
    line = {"text": "Maria lost her keys.", "names": [{"name": "Maria", "pronouns": "he"}]}
    (tmp_path / "in.jsonl").write_text(json.dumps(line))
    shown = " ".join(run(tmp_path / "in.jsonl").stdout.split())
    assert "rules that out: Maria is listed as he" in shown


def test_a_bad_record_is_reported_and_the_others_are_explained(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text(
        '{"text": "It is.", "names": [{"name": ""}]}\n{\n{"id": 7, "text": "Ann hid her hat."}\n'
    )
    done = run(path, "--json")
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert [line.get("line") for line in lines] == [1, 2, None] and lines[2]["id"] == 7
    assert done.exit_code == 1 and "in.jsonl, line 1: an entry has no name" in done.stderr


def test_the_page_never_overwrites_an_input(tmp_path):
    (path := tmp_path / "in.txt").write_text(TEXT)
    assert isinstance(run(path, "--html", path).exception, InputError)
    assert path.read_text() == TEXT
