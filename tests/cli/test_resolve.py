import json
import sys
import textwrap
from unittest.mock import ANY

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import kcoref
from kcoref.cli import resolve as command
from kcoref.runtime.resolver import Resolver

STORY = (
    'Ida Berg sold her van to Omar. "I don\'t need it," she told him. He drove it to the coast, '
    "where his sisters were waiting. They thanked Ida's son for his help."
)


@pytest.fixture(scope="module")
def resolver():
    return kcoref.load(threshold=0)


@pytest.fixture
def resolve(kcoref_command, tmp_path):
    def run(records, *options):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in records)
        (tmp_path / "in.jsonl").write_text("\n".join(lines))
        return kcoref_command("resolve", tmp_path / "in.jsonl", "--threshold", 0, *options)

    return run


def test_a_line_is_what_python_gives(kcoref_command, resolver):
    run = kcoref_command("resolve", "--text", STORY, "--threshold", 0, "--rewrite", "--candidates")
    result = resolver.resolve(STORY, explain=True)
    assert run.lines == [result.to_dict() | result.rewrite().to_dict()]
    assert (run.status, run.err) == (0, "")


def test_ids_and_other_fields_come_back_as_given(resolve, tmp_path):
    lines = resolve([{"id": 7, "text": "", "tags": ["é"], "pronouns": 1}, {"text": "Hi."}]).lines
    assert lines[0] == {"id": 7, "clusters": [], "pronouns": [], "tags": ["é"]}
    assert lines[1]["id"] == f"{tmp_path / 'in.jsonl'}:2"


def test_bad_records_keep_their_place_and_the_rest_go_on(resolve, tmp_path):
    good = {"id": "good", "text": "She left."}
    speakers, chunks = (
        good | {"id": 3, "speakers": [{"span": [0, 3]}]},
        good | {"id": 5, "chunks": [[4, 2]]},
    )
    run = resolve([good, "{", speakers, good, chunks, good], "--rewrite")
    assert [line.get("line") for line in run.lines] == [None, 2, 3, None, 5, None]
    assert run.lines[0] == run.lines[3] == run.lines[5]
    assert run.lines[2] == {
        "id": 3,
        "file": str(tmp_path / "in.jsonl"),
        "line": 3,
        "error": ANY,
    }
    assert run.status == 1
    assert 'in.jsonl, line 3: "speakers" must be a list' in run.err
    assert "3 of 6 records failed" in run.err


def test_a_fault_of_ours_costs_one_record(resolve, monkeypatch):
    def faulty(self, texts, **options):
        if any(text["id"] == 2 for text in texts):
            raise IndexError("oops")
        return sound(self, texts, **options)

    sound = Resolver.resolve_many
    monkeypatch.setattr(Resolver, "resolve_many", faulty)
    run = resolve({"id": number, "text": "Hi."} for number in range(4))
    assert ["oops" in line.get("error", "") for line in run.lines] == [False, False, True, False]


def test_rewriting_obeys_sentences_and_chunks(resolve, resolver):
    result = resolver.resolve(STORY)
    records = [{"text": STORY}, {"text": STORY, "chunks": [[0.0, len(STORY)]]}]
    by_sentence, one_chunk = resolve(records, "--outside-sentence").lines
    assert by_sentence["rewritten"] == result.rewrite(outside="sentence").text != STORY
    assert one_chunk["rewritten"] == STORY


def test_results_do_not_depend_on_batching(resolve, monkeypatch):
    records = [{"id": start, "text": STORY[start:]} for start in range(0, 120, 15)]
    together = resolve(records).out
    monkeypatch.setattr(command, "BATCH_SIZE", 0)
    assert resolve(records).out == together


def test_a_terminal_gets_a_view_in_which_text_stays_text(resolve, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = resolve([{"id": "[b]\x1b]0;", "text": "[red]Ida\x1b]0; sold her van."}], "--rewrite").out
    assert all(part in out for part in ("[b]", "[red]", "→", "Rewritten"))
    assert "\x1b]" not in out


def test_output_in_an_input_folder_is_never_read_back(kcoref_command, tmp_path):
    (tmp_path / "a.txt").write_text("She left.")
    for _ in range(2):
        run = kcoref_command(
            "resolve", tmp_path, "--threshold", 0, "--output", tmp_path / "o.jsonl"
        )
        assert run == (0, "", "")
        assert json.loads((tmp_path / "o.jsonl").read_text())["id"] == str(tmp_path / "a.txt")


def test_input_is_not_overwritten(resolve, tmp_path):
    assert "both input and output" in resolve(["{}"], "--output", tmp_path / "in.jsonl").status
    assert (tmp_path / "in.jsonl").read_text() == "{}"


def test_a_missing_bundle_stops_the_command_and_writes_nothing(resolve, tmp_path):
    run = resolve([{"text": "Hi."}], "--model", tmp_path / "none", "--output", tmp_path / "out")
    assert "not a bundle" in run.status
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def links(result):
    """Spans as counts of visible characters, which layout and typography leave alone."""

    def place(span):
        return [len("".join(result.text[:offset].split())) for offset in span]

    pronouns = [(place(p.span), [place(a.span) for a in p.antecedents]) for p in result.pronouns]
    return pronouns, [list(map(place, cluster)) for cluster in result.clusters]


@pytest.mark.parametrize(
    "typed",
    [
        textwrap.fill(STORY, 20),
        textwrap.fill(STORY, 30, subsequent_indent="\t").replace("\n", " \r\n"),
        STORY.replace(' "', " “").replace('"', "”").replace("'", "’"),
        STORY.replace(" ", "\xa0"),
        STORY.replace(". ", ".  ").replace("Ida B", "Ida\u202fB"),
    ],
    ids=["wrapped", "indented CRLF", "curly", "no-break", "spaced"],
)
def test_layout_and_typography_change_no_link(resolver, typed):
    clean = links(resolver.resolve(STORY))
    assert any(antecedents for _, antecedents in clean[0])
    assert links(resolver.resolve(typed)) == clean


WORDS = st.sampled_from([" Ida ", " she ", " her ", " it", "they", ". ", "\r\n", "\n\n", "’s "])


@settings(max_examples=60)
@example(["\ud83d", " Ida ", "😀e\u0301\ufeff\x00İß", " she ", "\x1c\u2029\u200b", " her "])
@given(st.lists(WORDS | st.text(st.characters(exclude_categories=()), max_size=4), max_size=12))
def test_offsets_index_the_text_under_any_unicode(resolver, parts):
    text = "".join(parts) + " Omar lost his hat."
    result = resolver.resolve(text)
    for mention in [m for pronoun in result.pronouns for m in (pronoun, *pronoun.antecedents)]:
        assert text[slice(*mention.span)] == mention.text == mention.text.strip() != ""
    for start, end in (span for cluster in result.clusters for span in cluster):
        assert 0 <= start < end <= len(text)
    assert result.pronouns[-1].span == (len(text) - 8, len(text) - 5)


def test_entities_are_added_to_the_line_and_to_the_view(resolve, monkeypatch):
    record = {"text": '"[b]Hi," said Ida Berg.', "entities": "mine"}
    assert resolve([record]).lines[0]["entities"] == "mine"
    assert resolve([record], "--entities").lines[0]["entities"][-1]["name"] == "Ida Berg"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert all(part in resolve([record], "--entities").out for part in ("mentions", "person"))


def test_chunks_stand_alone_on_the_line_and_in_the_view(resolve, monkeypatch):
    record = {"text": "Ida Berg came.\n\nShe sang."}
    own = record | {"chunks": [[16, 25]]}
    by_paragraph, by_chunk = resolve([record, own], "--standalone", "Annotate").lines
    assert by_paragraph["standalone"] == [
        {"span": [0, 14], "text": "Ida Berg came.", "unresolved": []},
        {"span": [16, 25], "text": "She [Ida Berg] sang.", "unresolved": []},
    ]
    assert by_chunk["standalone"] == by_paragraph["standalone"][1:]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert resolve([record], "--standalone", "replace").out.endswith("\nIda Berg sang.\n")


def test_a_conversation_gives_its_last_message(resolve):
    said = {"user": "Who was Marie Curie?", "assistant": "A chemist."}
    messages = [{"role": r, "content": c} for r, c in [*said.items(), ("user", "Did she teach?")]]
    (line,) = resolve([{"messages": messages, "topic": 7}], "--rewrite").lines
    assert (line["rewritten"], line["topic"]) == ("Did Marie Curie teach?", 7)
