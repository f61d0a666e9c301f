import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.corpora import document_from_record
from kcoref.document import Coverage, Document, Gold, Turn
from kcoref.errors import InputError


def test_raw_text_under_either_key():
    assert document_from_record({"id": 7, "document": "Hi", "url": []}) == Document("7", "Hi")
    assert document_from_record({"id": None, "text": "", "genre": None}, "x") == Document("x", "")


def test_tokens_are_found_in_the_text_and_speakers_merge():
    sentences = [["Hi", "!"], [], ["Go", " "], ["No"]]
    record = {"text": " Hi!\nGo No", "sentences": sentences, "speakers": ["A", "B", "A", "B"]}
    document = document_from_record(record)
    assert document.tokens == ((1, 3), (3, 4), (5, 7), (8, 10))
    assert document.sentences == ((0, 2), (2, 3), (3, 4))
    assert document.turns == (Turn((1, 7), "A"), Turn((8, 10), "B"))


def test_values_as_a_data_frame_saves_them():
    document = document_from_record({"text": "a b", "clusters": [[[0.0, 1.0]]], "genre": "News "})
    assert (repr(document.gold.clusters), document.genre) == ("(((0, 1),),)", "news")


def test_labels():
    clusters = [[[4, 5], [0, 1]], [[0, 1]], [[2, 3]]]
    record = {"text": "a b c d", "clusters": clusters, "coverage": "Entities"}
    record |= {"splits": [[[6, 7], [[0, 1], [2, 3]]]], "speakers": [{"span": [0, 3], "name": "A"}]}
    document = document_from_record(record)
    splits = (((6, 7), ((0, 1), (2, 3))),)
    assert document.gold == Gold((((0, 1), (4, 5)), ((2, 3),)), Coverage.ENTITIES, splits=splits)
    assert document.turns == (Turn((0, 3), "A"),)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": None}, 'expected the key "text"'),
        ({"text": 5}, '"text" must be a string'),
        ({"id": True}, '"id" must be'),
        ({"sentences": ["a b"]}, "lists of tokens"),
        ({"sentences": [["b"]]}, "'b' is not at offset 0"),
        ({"sentences": [["a"]]}, "after offset 1"),
        ({"speakers": ["A"]}, '"speakers" must be'),
        ({"clusters": [[0, 1]]}, "two whole numbers"),
        ({"clusters": [[[0, float("inf")]]]}, "two whole numbers"),
        ({"clusters": [[[1, 1]]]}, "not a span"),
        ({"clusters": [], "coverage": "most"}, "one of complete"),
    ],
)
def test_a_bad_record_names_its_fault(fields, message):
    with pytest.raises(InputError, match=message):
        document_from_record({"text": "a b"} | fields)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.text(max_size=4), max_size=4), max_size=3))
def test_offsets_hold_under_any_unicode(sentences):
    document = document_from_record({"sentences": sentences})
    expected = [word.strip() for sentence in sentences for word in sentence if word.strip()]
    assert [document.text[start:end] for start, end in document.tokens] == expected


atoms = st.none() | st.booleans() | st.integers(-1, 4) | st.sampled_from(["", "a", "b"])
values = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["span", "name"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(["id", "sentences", "speakers", "clusters", "splits", "coverage"]), values)
def test_any_json_is_read_or_refused_by_name(key, value):
    try:
        assert document_from_record({"text": "a b", "clusters": [], key: value}).text == "a b"
    except InputError as error:
        assert key in str(error)
