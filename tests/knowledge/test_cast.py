import pytest

from kcoref.document import Person, Turn
from kcoref.knowledge.cast import cast_of
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.stand_ins import readings
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.text.mentions import detect_mentions

MARIA = Person("Maria Lopez", ("he",), ("Mari", "the coach"))


@pytest.mark.parametrize(
    ("people", "text", "expected"),
    [
        (
            [MARIA],
            "MARIA LOPEZ won. Lopez's team thanked maria. The coach met Dr. Lopez and Mari.",
            ["MARIA LOPEZ", "Lopez", "maria", "The coach", "Dr. Lopez", "Mari"],
        ),
        ([MARIA], "Maria met Tom Lopez. Lopez smiled.", ["Maria"]),
        ([MARIA], "Mr. Lopez married Mrs. Lopez.", ["Mr. Lopez"]),
        ([MARIA], "Maria Lopez runs the Maria Lopez Foundation.", ["Maria Lopez"]),
        ([MARIA, Person("Ana Lopez")], "Ana met Maria. Lopez smiled.", ["Ana", "Maria"]),
        ([Person("Maria")], "Maria Lopez won. Maria smiled.", ["Maria Lopez", "Maria"]),
        ([Person("Maria")], "Maria Lopez met Maria Silva.", []),
        (
            [Person("Will"), Person("Bill")],
            "Will you pay the bill? Bill will ask Will.",
            ["Bill", "Will"],
        ),
        ([Person("Acme Labs", ("it",))], "Acme Labs has two labs.", ["Acme Labs"]),
        ([Person("J.R. O'Neil")], "We met J. R. O’Neil there.", ["J. R. O’Neil"]),
        ([Person("Jian He")], "Jian said that he won. He did.", ["Jian"]),
    ],
)
def test_names_are_found_and_namesakes_are_not(parse, people, text, expected):
    parsed = parse(text)
    cast = cast_of(parsed, people, load_lexicon())
    found = cast.occurrences if cast else []
    assert [text[slice(*parsed.char_span(name[:2]))] for name in found] == expected


@pytest.mark.parametrize(
    ("text", "voices"),
    [
        ("I lost my keys, so we waited.", ["I", "my"]),
        ('Tom said, "I am late." That annoyed me.', ["me"]),
        ('"I am late," Tom told me.', ["me"]),
        ('"I am late," said Maria.', ["I"]),
        ('Maria: "I am late."', ["I"]),
    ],
)
def test_a_speaker_owns_the_i_of_a_turn_unless_quoting(parse, text, voices):
    parsed = parse(text, turns=(Turn((0, len(text)), "MARIA"),))
    cast = cast_of(parsed, [MARIA], load_lexicon())
    assert [(parsed.words[t], who) for t, who in cast.voices.items()] == [
        (v, MARIA) for v in voices
    ]


def test_each_pronoun_reads_names_that_suit_it(parse):
    parsed = parse("Maria Lopez and John met David . He likes them , and she likes Ann .")
    people = [MARIA, Person("John", ("she", "they")), Person("Ann", ("she",))]
    read = readings(cast_of(parsed, people, load_lexicon()), Kinds(load_lexicon()))
    rest = " met David . He likes them , and she likes Ann ."
    assert {pronoun: " ".join(own.words) for pronoun, own in read.items()} == {
        **dict.fromkeys(["", "he", "she"], "Mr. Michael and Mary" + rest),
        "they": "Mr. Michael and Canadians" + rest,
    }
    assert read[""] is read["he"]
    tables = [chain_candidates(own, detect_mentions(own)).table.tolist() for own in read.values()]
    assert all(table == tables[0] for table in tables)


def test_a_name_with_and_is_one_mention(parse):
    parsed, lexicon = parse("Baker and Stone closed a shop."), load_lexicon()
    cast = cast_of(parsed, [Person("Baker and Stone", ("it",))], lexicon)
    mentions = detect_mentions(readings(cast, Kinds(lexicon))[""])
    assert [(m.span, m.kind) for m in mentions] == [((0, 3), "proper"), ((4, 6), "nominal")]
