import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from kcoref.models.shared.windows import Windower


@pytest.fixture
def as_read(parse):
    """The text as an encoder of single bytes gets it."""
    letters = ["<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))

    def read(text, **settings):
        (window,) = Windower(tokenizer, **settings).windows(parse(text), 100)
        return "".join(letters[piece] for piece in window.pieces[1:-1]).replace("Ġ", " ")

    return read


@pytest.mark.parametrize("text", ["Ida's van (red)\ndidn't go.", "Ida 's van ( red ) did n't go ."])
def test_printed_and_tokenised_text_are_read_alike(as_read, text):
    assert as_read(text, natural_spacing=True) == " Ida's van (red) didn't go."
    assert as_read(text) == " Ida 's van ( red ) did n't go ."
