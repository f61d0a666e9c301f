import pytest

import kcoref
from kcoref.rewrite.headings import titles
from kcoref.rewrite.questions import standalone_message
from kcoref.rewrite.subjects import subject_of


def conversation(*contents):
    roles = ["user", "assistant"] * len(contents)
    return {"messages": [{"role": r, "content": c} for r, c in zip(roles, contents, strict=False)]}


@pytest.mark.parametrize(
    ("history", "question", "expected"),
    [
        (["What is eczema?", "A skin disease."], "Is it curable?", "Is eczema curable?"),
        (
            ["What is eczema?", "A skin disease."],
            "What are the symptoms?",
            "What are the symptoms of eczema?",
        ),
        (
            ["Who was Marie Curie?", "A physicist."],
            "Where did she do her research?",
            "Where did Marie Curie do her research?",
        ),
        (["What is eczema?", "A skin disease."], "Who wrote Hamlet?", "Who wrote Hamlet?"),
        (["Hello.", "Hi."], "Did Ann lose her keys?", "Did Ann lose her keys?"),
        ([], "What are the symptoms?", "What are the symptoms?"),
        (["What is eczema?", None], "", ""),
    ],
)
def test_the_last_message_stands_alone(bundled, history, question, expected):
    assert bundled.resolve(conversation(*history, question)).rewrite().text == expected


def test_spans_index_the_contents_joined_by_blank_lines(bundled):
    result = bundled.resolve(conversation("Who was Marie Curie?", "A chemist.", "Did she teach?"))
    assert result.text == "Who was Marie Curie?\n\nA chemist.\n\nDid she teach?"
    (edit,) = result.rewrite().edits
    assert (edit.span, edit.new_span, edit.sources) == ((38, 41), (4, 15), ((8, 19),))


def test_a_role_is_a_speaker_but_no_name(bundled):
    result = bundled.resolve(conversation("User accounts expire. I hate that.", "Yes.", "I do."))
    assert [[result.text[a:b] for a, b in cluster] for cluster in result.clusters] == [["I", "I"]]


def test_a_correction_decides_a_question(bundled):
    record = conversation("What is eczema?", "A rash, like psoriasis.", "Is it curable?")
    record["corrections"] = [{"span": [45, 47], "antecedent": [30, 39]}]
    assert bundled.resolve(record).rewrite().text == "Is psoriasis curable?"
    record["corrections"][0]["antecedent"] = None
    assert bundled.resolve(record).rewrite().text == "Is it curable?"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How does one apply?", "How does one apply for knee surgery?"),
        ("How long is recovery? Thanks!", "How long is recovery for knee surgery? Thanks!"),
        ("Can I book one?", "Can I book a knee surgery?"),
    ],
)
def test_where_a_chosen_topic_goes(bundled, question, expected):
    result = bundled.resolve(conversation("What is knee surgery?", "Well.", question))
    assert standalone_message(result, result.last_message, lambda *_: 1).text == expected


@pytest.mark.parametrize("messages", [[], 3, ["Hi"], [{"role": "user", "content": ["Hi"]}]])
def test_messages_of_another_shape(bundled, messages):
    with pytest.raises(kcoref.InputError, match='"messages" must be'):
        bundled.resolve({"messages": messages})
    assert bundled.resolve({"text": "Hi.", "messages": messages}).rewrite().text == "Hi."


def test_a_surname_stands_alone(bundled):
    record = conversation("Who was Ida Okoye?", "A chemist.", "Where did Okoye study chemistry?")
    assert bundled.resolve(record).rewrite().text == "Where did Okoye study chemistry?"


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Gone with the Tide: Cast and crew", ["Gone with the Tide"]),
        ("Ida Roth (singer): Blue Harbour (2004)", ["Ida Roth", "Blue Harbour"]),
        ("You are a helpful assistant.", []),
        (":", []),
    ],
)
def test_the_titles_in_a_heading(parse, heading, expected):
    parsed = parse(heading)
    found = titles(parsed, (0, len(parsed)))
    assert [heading[slice(*parsed.char_span(title))] for title in found] == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("What is upcycling?", "upcycling"),
        ("Thanks. And who was Rosalía de Castro?", "Rosalía de Castro"),
        ("Tell me more about a spin dryer.", "a spin dryer"),
        ("How does pair programming work?", "pair programming"),
        ("What is graphite used for?", "graphite"),
        ("What are the symptoms?", None),
        ("What is it?", None),
        ("What is included?", None),
        ("Who is eligible?", None),
        ("What's wrong?", None),
        ("What is causing the noise?", None),
        ("What is?", None),
        ("What about in winter?", None),
        ("Where is the tea grown?", None),
    ],
)
def test_what_a_message_brings_up(parse, message, expected):
    parsed = parse(message)
    found = subject_of(parsed, (0, len(parsed)))
    assert (found and message[slice(*parsed.char_span(found))]) == expected


def test_the_latest_subject_is_the_topic_whatever_its_parse(bundled):
    record = conversation(
        "What is felt?", "Cloth.", "What is upcycling?", "Hard to say.", "Is it cheap?"
    )
    assert bundled.resolve(record).rewrite().text == "Is upcycling cheap?"


def test_a_heading_keeps_its_capital(bundled):
    messages = [("system", "Blue Harbour (band): History"), ("user", "Was their tour long?")]
    record = {"messages": [{"role": role, "content": content} for role, content in messages]}
    assert bundled.resolve(record).rewrite().text == "Was Blue Harbour's tour long?"


@pytest.mark.parametrize(
    "message",
    [
        "Thanks!",
        "Okay, got it.",
        "What time is it?",
        "Is it true that rates are rising?",
        "Is it hard to find a plumber?",
        "How long does it take to boil an egg?",
    ],
)
def test_small_talk_and_an_empty_it_are_never_replaced(bundled, message):
    result = bundled.resolve(conversation("What is eczema?", "A rash.", message))
    edits = standalone_message(result, result.last_message, lambda *_: 1).edits
    assert all(start == end for start, end in (edit.span for edit in edits))
    assert "?" in message or not edits


@pytest.mark.parametrize("question", ["How do I reset my password?", "Who invented the telephone?"])
def test_a_new_question_gets_no_old_topic(bundled, question):
    assert (
        bundled.resolve(conversation("What is eczema?", "A rash.", question)).rewrite().text
        == question
    )


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Are there cheaper ones?", "Are there cheaper solar panels?"),
        ("Should I buy one?", "Should I buy a solar panel?"),
    ],
)
def test_one_and_ones_set_the_number(bundled, question, expected):
    result = bundled.resolve(conversation("Tell me about solar panels.", "Well.", question))
    assert standalone_message(result, result.last_message, lambda *_: 1).text == expected


def test_a_time_is_no_topic(bundled):
    record = conversation("Hi.", "How can I help you today?", "How does it work?")
    assert bundled.resolve(record).rewrite().text == "How does it work?"


@pytest.mark.parametrize(
    "question",
    ["Thanks! How much is it?", "Is it able to read files?", "Does it stand up to rainwater?"],
)
def test_an_it_that_only_looks_empty_is_named(bundled, question):
    result = bundled.resolve(conversation("What is Veltrane?", "Well.", question))
    rewritten = standalone_message(result, result.last_message, lambda *_: 1).text
    assert rewritten == question.replace(" it", " Veltrane")
