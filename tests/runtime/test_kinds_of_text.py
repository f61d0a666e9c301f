"""Letters, contracts, transcripts and forms, with the default model."""

import pytest

from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.transcripts import labelled_turns


def chunks(resolver, text, **fields):
    return [
        chunk.text for chunk in resolver.resolve({"text": text, **fields}).standalone("replace")
    ]


def names(resolver, text, **fields):
    return [entity.name for entity in resolver.resolve({"text": text, **fields}).entities]


@pytest.mark.parametrize(
    "used",
    ["Pike Motor Company is a client.", "The Employee Handbook binds all Employees."],
)
def test_a_term_inside_another_name_stays(bundled, used):
    text = f'Veltrane Ltd (the "Company") hires Jo Park (the "Employee").\n\n{used}'
    assert chunks(bundled, text) == text.split("\n\n")


@pytest.mark.parametrize(
    "text",
    [
        "Artificial intelligence (AI) is growing.\n\nVeltrane AI raised money.",
        "The Prime Minister (PM) spoke.\n\nWe meet at 3 PM.",
        "Anna Smith and Bob Smith bought a house.\n\nThe Smiths moved in.",
    ],
)
def test_nothing_is_added_where_nothing_is_meant(bundled, text):
    assert chunks(bundled, text)[0] == text.split("\n\n")[0]
    assert not {"intelligence", "Minister"} & set(chunks(bundled, text)[1].split())


def test_an_unlinked_term_stays(bundled):
    text = "The Prime Minister (PM) spoke.\n\nWe met the PM."
    unlinked = [{"span": [39, 45], "antecedent": None}]
    assert chunks(bundled, text)[1] == "We met the Prime Minister."
    assert chunks(bundled, text, corrections=unlinked)[1] == "We met the PM."


@pytest.mark.parametrize(
    ("defined", "meaning"),
    [
        ('Acme Ltd and Beta LLC (together, the "Party") agree.', "Acme Ltd and Beta LLC"),
        ('This is between Acme Ltd and Beta LLC (the "Party").', "Beta LLC"),
        ('This is a deal by Ann Lee and Acme Ltd (the "Party").', "Acme Ltd"),
        ('We pay Acme Ltd for Beta Ltd (the "Party").', "Beta Ltd"),
        ('Smith and Sons Ltd (the "Party") agrees.', "Smith and Sons Ltd"),
        ('Jo owes Bank of Fife (the "Party") money.', "Bank of Fife"),
        ('Jo sells 500 ordinary shares (the "Party").', "500 ordinary shares"),
        ('It starts on June 1, 2025 (the "Party").', "June 1, 2025"),
    ],
)
def test_a_term_gets_its_whole_meaning(bundled, defined, meaning):
    text = f"{defined}\n\nWe noted the Party."
    assert chunks(bundled, text) == [defined, f"We noted {meaning}."]


def test_a_term_whose_meaning_cannot_be_cut_out_is_unresolved(bundled):
    text = 'Jo sells the flat at 12 High Street, Leeds (the "Property").\n\nWe saw the Property.'
    first, second = bundled.resolve(text).standalone("replace")
    assert [first.text, second.text] == text.split("\n\n")
    assert [text[start:end] for start, end in second.unresolved] == ["Property"]


def test_an_acronym_before_a_hyphen_gets_no_second_article(bundled):
    text = "The Ferry Authority (FA) met.\n\nThe new FA-backed loan is cheap."
    assert chunks(bundled, text)[1] == "The new Ferry Authority-backed loan is cheap."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("greeted", "reader"), [("Tom", "Tom"), ("Sir or Madam", "you")])
def test_a_letter_has_a_writer_and_a_reader(bundled, greeted, reader, line_end):
    letter = f"Dear {greeted},\n\nI wrote.\n\nI trust you.\n\nBest regards,\nEmma Clark\nAcme Corp"
    _, *body, _ = chunks(bundled, letter.replace("\n", line_end))
    assert body == ["Emma Clark wrote.", f"Emma Clark trusts {reader}."]


def test_the_writer_of_an_unsigned_letter_is_not_its_reader(bundled):
    assert names(bundled, "Hi Tom,\nI sent a file.\n\nI am away.") == ["Tom", "I"]


def test_a_name_ends_with_its_line_in_a_form(bundled):
    assert names(bundled, "Chair: Bob Ray\nDate: unknown\n\nHe opened it.")[0] == "Bob Ray"


def test_a_given_speaker_names_an_i_though_the_text_does_not(bundled):
    text = "I sold it.\n\nI bought a farm."
    speakers = [{"span": [0, 10], "name": "Ann Lee"}, {"span": [12, 28], "name": "Bo Kim"}]
    assert chunks(bundled, text, speakers=speakers) == ["Ann Lee sold it.", "Bo Kim bought a farm."]
    assert names(bundled, text, speakers=speakers) == ["Ann Lee", "Bo Kim"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Martin Luther King Jr. spoke.", ["Martin Luther King Jr."]),
        ("Windows 11 replaced Windows 10.", ["Windows 11", "Windows 10"]),
        ("The Food and Drug Administration met.", ["Food and Drug Administration"]),
        ('Jane Miller (the "Tenant") signs. The Tenant pays. The Tenant leaves.', ["Jane Miller"]),
    ],
)
def test_an_entity_has_its_whole_name(bundled, text, expected):
    assert names(bundled, text) == expected


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("JO PARK, CEO: I am glad.\nMARY LEE (Analyst): I see.", ["JO PARK", "MARY LEE"]),
        ("[10:02] alice: I pushed it.\n[10:03] bob: I saw.", ["alice", "bob"]),
    ],
)
def test_labels_with_a_role_or_a_time(bundled, text, speakers):
    voices = [p for p in bundled.resolve(text).pronouns if p.text == "I"]
    assert [pronoun.antecedents[0].text for pronoun in voices] == speakers


@pytest.mark.parametrize(
    "text",
    [
        "Paul David Fox wrote a report.\n\nDownload the PDF here.",
        "Hello World\n\nYou can print with one line.",
    ],
)
def test_a_chance_likeness_adds_no_name(bundled, text):
    assert chunks(bundled, text) == text.split("\n\n")


def test_a_reply_is_not_signed_by_the_mail_that_it_quotes(bundled):
    text = "Hi Tom,\n\nI agree.\n\nOn Monday, Tom Lee wrote:\n\nI paid.\n\nThanks,\nTom"
    assert chunks(bundled, text)[1] == "I agree."


def test_a_wrapped_name_stays_whole(bundled):
    assert names(bundled, "Yesterday President Barack\nObama left.") == ["Barack Obama"]


def test_a_role_is_no_name(bundled):
    result = bundled.resolve({"messages": [{"role": "user", "content": "I lost my map."}]})
    assert result.standalone("replace")[0].text == "I lost my map."


@pytest.mark.parametrize(
    "text",
    ["Lee, Jo: I agree.\nLee, Bo: I do not.", "So, Tom said: I go.\nThen, Ann said: I stay."],
)
def test_words_before_a_comma_are_no_label(text):
    assert not labelled_turns(text, load_lexicon())


def test_who_is_called_does_not_speak(bundled):
    assert bundled.resolve('"Ann, come!"').quotes[0].speaker is None
