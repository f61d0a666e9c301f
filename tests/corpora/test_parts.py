from hypothesis import given
from hypothesis import strategies as st

from kcoref.corpora import document_from_record
from kcoref.corpora.parts import in_parts
from kcoref.document import Gold, Turn

STORY = {
    "id": "a",
    "sentences": [["Ida", "met", "Bo"], ["She", "sang"], ["Bo", "said", "he", "did"], ["They"]],
    "speakers": ["x", "x", "x", "y"],
    "clusters": [[[0, 3], [11, 14]], [[8, 10], [20, 22], [28, 30]]],
    "splits": [[[35, 39], [[0, 3], [8, 10]]]],
}


def test_labels_and_speakers_move_with_their_part():
    first, second = in_parts(document_from_record(STORY), 5)
    assert (first.id, first.text) == ("a/1", "Ida met Bo She sang")
    assert first.gold == Gold((((0, 3), (11, 14)), ((8, 10),)))
    assert (second.text, second.sentences) == ("Bo said he did They", ((0, 4), (4, 5)))
    assert second.gold == Gold((((0, 2), (8, 10)),))
    assert second.turns == (Turn((0, 14), "x"), Turn((15, 19), "y"))


def test_raw_text_stays_whole():
    document = document_from_record({"text": "One two. Three four."})
    assert list(in_parts(document, 1)) == [document]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=20), st.integers(1, 30))
def test_parts_hold_every_sentence_once(lengths, most):
    sentences = [[f"w{n}.{i}" for i in range(length)] for n, length in enumerate(lengths)]
    parts = list(in_parts(document_from_record({"sentences": sentences}), most))
    assert sentences == [
        [part.text[slice(*token)] for token in part.tokens[slice(*sentence)]]
        for part in parts
        for sentence in part.sentences
    ]
    assert all(len(part.tokens) < most + max(lengths) for part in parts)
