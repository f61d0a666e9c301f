import textwrap

import pytest

from kcoref.text.layout import fresh_starts

PROSE = (
    "Last spring Ida Berg sold her mill to Tomas Lind, whom I had met through Nora in Bergen, and "
    "in May Tomas asked Ida whether Nora would run it. By June Nora had said that I should."
)


def parts(text, markup="text"):
    edges = sorted({*fresh_starts(text, markup), len(text)})
    return [text[start:end].strip() for start, end in zip(edges, edges[1:], strict=False)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "  \n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Please book me a table", "Sure for what time and how many people do you want it", "Six"],
        ["Returning a parcel", "Customers may send a parcel back within thirty days of buying it."],
        ["- bring the ladder", "- paint the shed before the rain gets into it"],
    ],
)
def test_a_line_of_its_own_needs_no_full_stop(lines, line_end):
    assert parts(line_end.join(lines)) == lines


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_wrapped_text_is_whole_at_any_width(case):
    for width in range(45, 150):
        text = textwrap.fill(case(PROSE), width)
        assert parts(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "We wrote to the\nMinister about the bridge, and she has not answered us since.",
        "When the rain stopped\nthe children took their boat out on the lake behind the house.",
        "The form that you must fill in before you travel is kept\nonline at\n"
        + "x" * 90
        + " and has\nto be signed by your own\nDoctor or nurse.",
    ],
)
def test_a_sentence_may_go_on_after_a_short_line(text):
    assert parts(text) == [text]


def test_markdown_wraps_wherever_it_likes():
    text = "The guide says\nPython must be installed before anything else is tried."
    assert parts(text, "markdown") == [text]


def test_the_parser_ends_a_sentence_there(parse):
    parsed = parse("Please book me a table\nDesk here when do you want it and for how many people")
    assert parsed.sentences[0] == (0, 5)
