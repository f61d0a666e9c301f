import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.text import parser
from kcoref.text.parser import Parser


def test_a_text_past_the_limit_is_refused(parse):
    with pytest.raises(InputError, match="limit of 10,000,000 characters"):
        parse("a" * (parser.LONGEST_TEXT + 1))


def test_a_full_vocabulary_is_dropped_without_disturbing_a_parse_under_way(parse, monkeypatch):
    text = "The geese were flying south, and they're gone now."
    expected, old = vars(parse(text)), weakref.ref(Parser().pipeline)

    def while_another_thread_renews(function, batches):
        batches = list(batches)
        with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool:
            patch.setattr(parser, "MOST_WORDS", 0)
            assert vars(pool.submit(parse, text).result()) == expected
        return map(function, batches)

    (found,) = Parser().parse_all([Document("", text)], while_another_thread_renews)
    assert vars(found) == expected
    gc.collect()
    assert old() is None


@pytest.mark.parametrize("text", ["x" * 9000, "she " * 500, "!?" * 300], ids=len)
def test_awkward_text_is_cut_into_bounded_tokens_and_sentences(parse, text):
    found = parse(text)
    assert "".join(text[start:end] for start, end in found.offsets) == text.replace(" ", "")
    assert max(map(len, found.words)) <= 100
    assert max(end - start for start, end in found.sentences) <= parser.LONGEST_SENTENCE


def test_colour_codes_are_no_part_of_a_word(parse):
    found = parse("\x1b[1;32mIda\x1b[0m left")
    assert (found.words, found.offsets) == (["Ida", "left"], [(7, 10), (15, 19)])
