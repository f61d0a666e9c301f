import pytest
import spacy

from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.transcripts import labelled_turns
from kcoref.text.pipelines import pipeline_path

TEXT = "Rain fell. The old porter thanked Ingrid Berg, and she paid him."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ingrid: I have your map.\r\n[10:02] Viktor: My map? Thank you.",
            "Ingrid Viktor Viktor Ingrid",
        ),
        ('Ingrid slept.\n\n"I took your map," Viktor told Olga.', "Viktor Olga"),
    ],
)
def test_i_and_you_follow_the_speakers(bundled, text, expected):
    found = [a.text for pronoun in bundled.resolve(text).pronouns for a in pronoun.antecedents]
    assert found == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ida\nAge: 5\nTown: Oslo",
        "Note: you may go.\nWarning: you may not.",
        "Monday: I ran.\nTuesday: I swam.",
        "Pros: I like it.\nCons: I paid.",
    ],
)
def test_headings_are_no_speakers(text):
    assert labelled_turns(text, load_lexicon()) == ()


def test_entities_come_only_when_asked_for_and_index_the_text_as_given(bundled):
    result = bundled.resolve('<p>"Hello," said <b>Ingrid</b>.', markup="html")
    assert "entities" not in result.to_dict()
    line = result.to_dict(entities=True)
    assert line["quotes"] == [{"span": [3, 11], "speaker": 0}]
    assert (line["entities"][0]["name"], line["entities"][0]["mentions"]) == ("Ingrid", [[20, 26]])


def test_markdown_keeps_its_speakers_and_its_code(bundled):
    result = bundled.resolve(
        "**Ingrid:** I run `ls`.\n**Viktor:** I use `ls` too.", markup="markdown"
    )
    assert [pronoun.antecedents[0].text for pronoun in result.pronouns] == ["Ingrid", "Viktor"]
    assert "`ls`" in [entity.name for entity in result.entities]


def test_the_spacy_component_survives_merging_and_excerpts():
    nlp = spacy.load(pipeline_path("en_core_web_sm"))
    nlp.add_pipe("kcoref", config={"entities": True})
    expected = [["The old porter", "him"], ["Ingrid Berg", "she"]]
    excerpt = nlp(TEXT)[3:].as_doc(copy_user_data=True)
    assert [[span.text for span in cluster] for cluster in excerpt._.kcoref_clusters] == expected
    assert excerpt._.kcoref["entities"][0]["mentions"][0] == [0, 14]
    nlp.add_pipe("merge_noun_chunks")
    (cluster,) = nlp("Ingrid lost her map.")._.kcoref_clusters
    assert [span.text for span in cluster] == ["Ingrid", "her map"]


@pytest.mark.parametrize(
    "firm", ["Barnes & Noble", "Ernst & Young", "Baker and Sons", "Harper & Daughters"]
)
def test_it_is_a_whole_firm_and_not_one_of_its_founders(bundled, firm):
    (it,) = bundled.resolve(f"{firm} was founded in 1920. It moved to Leeds in 1950.").pronouns
    assert [antecedent.text for antecedent in it.antecedents] == [firm]


def test_people_joined_by_an_ampersand_stay_two(bundled):
    he, they = bundled.resolve("Tom & Anna came late. He drove, and they got lost.").pronouns
    assert [found.text for found in (*he.antecedents, *they.antecedents)] == ["Tom", "Tom & Anna"]


@pytest.mark.parametrize("clause", ["who built the mill", "whose father built the mill"])
def test_a_name_is_given_without_the_clause_after_its_comma(bundled, clause):
    (she,) = bundled.resolve(f"Ruth Adler, {clause}, is well. She is ninety.").pronouns
    assert [antecedent.text for antecedent in she.antecedents] == ["Ruth Adler"]
