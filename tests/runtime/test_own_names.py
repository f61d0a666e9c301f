"""Names and speakers with the bundled model."""

import pytest

import kcoref


@pytest.fixture(scope="module")
def resolver():
    return kcoref.load(names=[{"name": "Maria", "pronouns": "he/him"}], threshold=0)


def links(result):
    return [[antecedent.text for antecedent in p.antecedents] for p in result.pronouns]


@pytest.mark.parametrize(
    ("name", "pronouns", "possessive"),
    [
        ("Maria", "he/him", "his"),
        ("John", "she/her", "her"),
        ("John", "they/them", "their"),
        ("Maria Lopez", "she/they", "their"),
        ("Maria Lopez", "she/they", "her"),
        ("Alice", "it", "its"),
    ],
)
def test_a_person_wins_the_pronouns_that_they_use(resolver, name, pronouns, possessive):
    text = f"{name} lost {possessive} license."
    result = resolver.resolve(text, names=[{"name": name, "pronouns": pronouns}])
    assert links(result) == [[name]]
    assert result.rewrite().text == f"{name} lost {name}'s license."


def test_a_lines_names_replace_the_calls_which_replace_the_resolvers(resolver):
    text, she = "Maria lost her license.", [{"name": "maria", "pronouns": "she"}]
    line = {"text": text, "names": [{"name": "Maria", "pronouns": "they"}]}
    assert list(map(links, resolver.resolve_many([text, line], names=she))) == [[["Maria"]], [[]]]
    assert links(resolver.resolve(text)) == [[]]


def test_speakers_are_obeyed(resolver):
    turns = [("Ann", "I lost my keys. "), ("Bo", "I can help, Ann. "), ("Ann", "Call me.")]
    text = "".join(words for _, words in turns)
    spans = [(text.index(words), text.index(words) + len(words)) for _, words in turns]
    speakers = [{"span": span, "name": name} for span, (name, _) in zip(spans, turns, strict=True)]
    first, my, other, me = links(resolver.resolve(text, speakers=speakers))
    assert first == my == me == ["Ann"] != other


def test_names_that_are_not_in_a_text_change_nothing(resolver):
    text = "Tom met Ann. They talked about his dog."
    plain = kcoref.load(threshold=0).resolve(text, explain=True)
    assert resolver.resolve(text, explain=True) == plain
