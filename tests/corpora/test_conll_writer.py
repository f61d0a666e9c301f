import warnings
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.corpora import conll_lines, document_from_record, read_documents
from kcoref.document import Document
from kcoref.errors import InputError

SAMPLE = Path(__file__).parents[2] / "fixtures" / "formats" / "ontonotes.v4_gold_conll"
LETTERS = document_from_record({"id": "a", "sentences": [["aa", "bb", "cc", "dd"]]})


def read_back(folder, document, clusters):
    (folder / "out.conll").write_text("".join(conll_lines(document, clusters)), "utf-8")
    (found,) = read_documents(folder / "out.conll")
    return found


def in_tokens(document):
    starts, ends = ([token[side] for token in document.tokens] for side in (0, 1))
    return [{(starts.index(s), ends.index(e) + 1) for s, e in c} for c in document.gold.clusters]


def test_ids_speakers_and_genre_read_back(tmp_path):
    _, second_part = read_documents(SAMPLE)
    assert read_back(tmp_path, second_part, second_part.gold.clusters) == second_part


def test_spans_widen_to_tokens(tmp_path):
    assert in_tokens(read_back(tmp_path, LETTERS, [((1, 4), (9, 10))])) == [{(0, 2), (3, 4)}]


def test_a_mention_that_brackets_cannot_express_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="tokens 1-4 crosses"):
        assert in_tokens(read_back(tmp_path, LETTERS, [((0, 8), (3, 11))])) == [{(0, 3)}]


def test_two_mentions_of_one_entity_never_meet_in_a_token(tmp_path):
    with pytest.warns(UserWarning, match="tokens 1-3 crosses"):
        assert in_tokens(read_back(tmp_path, LETTERS, [((0, 5), (3, 8))])) == [{(0, 2)}]


def test_raw_text_is_refused():
    with pytest.raises(InputError, match="no tokens"):
        list(conll_lines(Document("a", "Hi"), []))


letters = st.characters(categories=["L", "N", "S"], exclude_characters="`")
tokens = st.text(letters, min_size=1, max_size=3) | st.sampled_from([*"#-_()|", "(1)", "a b"])
spans = st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from(["a", "#a b", "a:0", "a:12", "(a); part 1"]),
    st.lists(tokens, min_size=6, max_size=6),
    st.dictionaries(spans, st.integers(0, 1), max_size=7),
)
def test_what_is_written_reads_back_the_same(tmp_path_factory, name, words, entities):
    document = document_from_record({"id": name, "sentences": [words[:4], words[4:]]})
    expected = [{span for span in entities if entities[span] == e} for e in set(entities.values())]
    at = document.tokens
    clusters = [tuple((at[start][0], at[end - 1][1]) for start, end in c) for c in expected]
    with warnings.catch_warnings(record=True) as left_out:
        warnings.simplefilter("always", UserWarning)
        found = read_back(tmp_path_factory.getbasetemp(), document, clusters)
    assert (found.id, found.sentences) == (name, document.sentences)
    assert [found.text[start:end] for start, end in found.tokens] == words
    kept = in_tokens(found)
    assert len(kept) == len(expected)
    assert all(any(cluster <= whole for whole in expected) for cluster in kept)
    assert sum(map(len, kept)) + len(left_out) == len(entities)
    crossing = [a < c < b and b < d for x in expected for (a, b), (c, d) in permutations(x, 2)]
    assert bool(left_out) == any(crossing)
