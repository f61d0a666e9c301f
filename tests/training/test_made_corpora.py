import json

import pytest

from kcoref.corpora import document_from_record
from kcoref.corpora.standoff import digest
from kcoref.errors import InputError
from kcoref.training.made_corpora import news_lines, sampled_lines, winogrande_lines
from kcoref.training.teacher_texts import teacher_passages


def winogrande(tmp_path, sentence, first, second, answer):
    record = {"sentence": sentence, "option1": first, "option2": second, "answer": answer}
    (tmp_path / "train.jsonl").write_text(json.dumps(record))
    return list(winogrande_lines(tmp_path / "train.jsonl"))


@pytest.mark.parametrize(
    ("question", "text", "cluster"),
    [
        (
            ("Mary fed Susan because _ was hungry.", "Mary", "Susan", "2"),
            "Mary fed Susan because she was hungry.",
            [[9, 14], [23, 26]],
        ),
        (
            ("The jar hit the tiles and the _ broke.", "jar", "tiles", 1),
            "The jar hit the tiles and it broke.",
            [[0, 7], [26, 28]],
        ),
        (
            ("The jar hit the tiles. The _ cracked.", "jar", "tiles", "2"),
            "The jar hit the tiles. They cracked.",
            [[12, 21], [23, 27]],
        ),
    ],
)
def test_a_blank_becomes_the_pronoun_of_its_answer(tmp_path, question, text, cluster):
    expected = {"text": text, "clusters": [cluster], "coverage": "pronouns"}
    assert winogrande(tmp_path, *question) == [expected]


def test_a_blank_where_no_pronoun_fits_is_left_out(tmp_path):
    with pytest.raises(InputError, match="holds no question"):
        winogrande(tmp_path, "I sold a jar and a pan, the red _ first.", "jar", "pan", "1")


def test_options_with_one_head_are_left_out(tmp_path):
    sentence = "The red jar hit the blue jar and the _ broke."
    with pytest.raises(InputError, match="holds no question"):
        winogrande(tmp_path, sentence, "red jar", "blue jar", "1")


def test_people_of_no_known_gender_are_she_and_he_in_turn(tmp_path):
    question = {"sentence": "The clerk left as the _ was ill.", "option1": "clerk", "answer": 1}
    (tmp_path / "train.jsonl").write_text(2 * (json.dumps(question) + "\n"))
    made = [line["text"].split()[4] for line in winogrande_lines(tmp_path / "train.jsonl")]
    assert made == ["she", "he"]


def test_a_question_without_an_answer_is_named(tmp_path):
    with pytest.raises(InputError, match="train.jsonl, line 1: expected"):
        winogrande(tmp_path, "The _ broke.", "jar", "pan", "")


def test_the_teacher_gets_a_steady_sample_of_passages_with_pronouns(tmp_path):
    texts = [f"Ida said she saw {n}." for n in range(50)]
    lines = (json.dumps({"text": text}) for text in texts + ["Rain fell on the roof."] * 50)
    (tmp_path / "mine.jsonl").write_text("\n".join(lines))
    sample, larger = (teacher_passages(tmp_path, count, ()) for count in (10, 99))
    assert sorted(larger) == sorted(texts)
    assert sample == larger[:10] != texts[:10]
    assert teacher_passages(tmp_path, 99, set(map(digest, texts[1:]))) == texts[:1]


def test_news_keeps_its_blocks_apart_and_leaves_unlisted_mentions_unknown(tmp_path):
    text = "Acme grows The firm sold its mill."
    clusters = [[[0, 4], [11, 19]], [[25, 33]]]
    record = {"text": text, "blocks": [[0, 10], [11, 34]], "clusters": clusters}
    lines = (json.dumps(record | {"overlaps_gum": overlaps}) for overlaps in (True, False))
    (tmp_path / "tne.jsonl").write_text("\n".join(lines))
    (line,) = news_lines(tmp_path / "tne.jsonl", 100)
    assert line["text"] == "Acme grows \n\nThe firm sold its mill."
    assert [line["text"][a:b] for a, b in line["clusters"][0]] == ["Acme", "The firm"]
    assert [line["text"][a:b] for a, b in line["ignore"]] == ["its"]


def test_a_long_document_is_sampled_in_passages_that_keep_their_labels():
    filler, labelled = "Rain fell all day. " * 200 + "\n", "Ida said she won, and it rained."
    at = 2 * len(filler)
    record = {"text": 2 * filler + labelled, "coverage": "pronouns"}
    record |= {
        "clusters": [[[at, at + 3], [at + 9, at + 12]]],
        "nonreferring": [[at + 22, at + 24]],
    }
    documents = [document_from_record(record)] * 3
    first, second = sampled_lines(documents, words=10)
    assert first == second
    assert first["text"] == labelled
    assert (first["clusters"], first["nonreferring"]) == ([[(0, 3), (9, 12)]], [(22, 24)])
