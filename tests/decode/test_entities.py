"""Who is who, given the right clusters."""

import re
from collections import defaultdict

import pytest

import kcoref
from kcoref.document import Person


@pytest.fixture
def marked(parse):
    """Mentions are written as [1 Ida], with their cluster's number."""

    def result(source, people=()):
        text, clusters = "", defaultdict(list)
        for number, mention, plain in re.findall(r"\[(\d) ([^\]]*)\]|([^\[]+)", source):
            clusters[number].append((len(text), len(text) + len(mention)))
            text += mention + plain
        del clusters[""]
        return kcoref.Result(
            "", text, tuple(map(tuple, clusters.values())), (), parse(text), people=people
        )

    return result


def test_the_fullest_name_without_its_title(marked):
    result = marked(
        "[1 Dr. Ingrid Berg] works in Oslo. [1 Berg] says that [1 she] likes [1 her] job."
    )
    berg, oslo = result.entities
    assert (berg.name, berg.aliases, berg.kind) == (
        "Ingrid Berg",
        ("Dr. Ingrid Berg", "Berg"),
        "person",
    )
    assert (berg.pronouns, len(berg.mentions)) == (("she",), 4)
    assert (oslo.name, oslo.mentions) == ("Oslo", ((25, 29),))


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("Mr. Vance met Mrs. Vance and Dr. Kemp.", ["Mr. Vance", "Mrs. Vance", "Kemp"]),
        (
            "[1 The City Transport Board] met. [1 The CTB] voted. [1 The CTB] left.",
            ["City Transport Board"],
        ),
        ("[1 A tall nurse who was tired] left. [1 She] slept.", ["A tall nurse"]),
    ],
)
def test_names(marked, source, names):
    assert [entity.name for entity in marked(source).entities] == names


def test_the_users_list_gives_the_name_and_the_pronouns(marked):
    (entity,) = marked(
        "[1 Sam] lost [1 their] keys.", (Person("Sam Lee", ("they", "she")),)
    ).entities
    assert (entity.name, entity.pronouns) == ("Sam Lee", ("they", "she"))


def test_speakers_come_from_tags_and_take_turns(marked):
    result = marked(
        '"Come in," said [1 Ingrid]. "Sit down."\n\n"Why?" asked the porter.\n\n"It is cold."\n\n'
        '"Is it?"\n\n[1 Ingrid] shut the door. "Yes." She called it "winter" in jest.'
    )
    assert speakers(result) == [
        "Ingrid",
        "Ingrid",
        "the porter",
        "Ingrid",
        "the porter",
        "Ingrid",
        None,
    ]


def speakers(result):
    return [None if q.speaker is None else result.entities[q.speaker].name for q in result.quotes]


def test_whoever_is_called_answers(marked):
    result = marked(
        '[1 Ingrid], [2 Olga] and Tom sat down.\n\n"Tea?" said Tom.\n\n'
        '"Is it hot, [2 Olga]?" asked [1 Ingrid].\n\n"It is."'
    )
    assert speakers(result) == ["Tom", "Ingrid", "Olga"]


def test_a_speech_of_several_paragraphs_keeps_its_speaker(marked):
    result = marked('"Why?" asked Tom.\n\nIngrid said, "It is cold.\n\n"And it is late."')
    assert speakers(result) == ["Tom", "Ingrid", "Ingrid"]
