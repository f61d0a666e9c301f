import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kcoref.document import Document, Turn
from kcoref.errors import InputWarning
from kcoref.text.extraction import extracted


def paragraphs(text, markup="text"):
    prose = extracted(Document("", text, markup=markup))[0].text
    return [" ".join(part.split()) for part in prose.split("\n\n") if part.strip()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# It *is* __big__ #\r\n\r\nA ~~b~~ 2 * 3.", ["It is big .", "A b 2 * 3."]),
        ("---\ntitle: it\n---\nHi.", ["Hi."]),
        ("---\nShe left.\n\n---\nHi.", ["She left.", "Hi."]),
        ("Go.\n\n    it = 1\n\n~~~\nit\n~~~\n<!-- it -->", ["Go."]),
        ("1. 1\n2. > She\n   > ran\\\n   > off.", ["1 .", "She ran off."]),
        ('See [her *map*](it "it") ![it](it) or [this][r].\n\n[r]: it', ["See her map or this."]),
        ("Run `it`, <code>it</code> or `it`.", ["Run Code1, Code2 or Code1."]),
        ("Code1 is <http://a.test/it> or http://a.test/he.", ["Code1 is Code2 or Code3."]),
        ("| a | a |\n|-|-|\n| it \\| x | | \n", ["a . a .", "it | x ."]),
        ("A &amp; B\\_ <b title='it'>won</b>.", ["A & B_ won."]),
        (
            "<div class='it'>\nShe &lt; won.\n</div>\n\n<script>\nit\n\nit\n</script>",
            ["She < won."],
        ),
    ],
)
def test_markdown(text, expected):
    assert paragraphs(text, "markdown") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<!DOCTYPE html><title>it</title><style>it{}</style><H1>Top</H1>Hi.", ["Top .", "Hi."]),
        ("<p title='it > he'>She\r\n\r\n<b>w</b>on<sup>1</sup>.<br>Good.", ["She won. Good."]),
        ("<ul><li>One<li>Two</ul><td>A&nbsp;&#66; & c", ["One .", "Two .", "A B & c ."]),
        ("<pre>it <pre>it</pre> it</pre>Use <code><b>it</b></code>.<![it]>", ["Use Code1."]),
        ("Hi.<script>it", ["Hi."]),
        ("<p>Ida gave the<br>\nvan\n<img>\naway.", ["Ida gave the van away."]),
        ("<p><ruby>A<rt>a</ruby> b<sup>1</p><p>Hi.", ["A b .", "Hi."]),
        ("<b>my</b><code>x</code><code>y</code>.", ["my Code1 Code2."]),
    ],
)
def test_html(text, expected):
    assert paragraphs(text, "html") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ida👩‍💻 won ❤️ again😀today.", ["Ida won again today."]),
        ("Ida won.[1][2, 3] She sang [citation needed].", ["Ida won. She sang."]),
        ("Ida (born 1961) won (by luck) [laughs] (she says) (RWA).", ["Ida won (she says) (RWA)."]),
        (
            "Ida_Berg _never_ read my_file or Old_Notes.txt",
            ["Ida Berg never read my_file or Old_Notes.txt"],
        ),
        ("> Ida\r\n> won.\r\n>\r\n>> Who?\r\nOlga > Ida.", ["Ida won.", "Who?", "Olga > Ida."]),
    ],
)
def test_noise(text, expected):
    assert paragraphs(text.replace("\r\n>\r\n", "\n>\n")) == expected


@pytest.mark.parametrize(
    "foreign",
    [
        "Ayer he visto a mi hermano en el mercado.",
        "Er kam gestern von weit her und blieb lange.",
        "We gaan morgen met de trein naar huis.",
        "Hun bor her i byen sammen med sin mor.",
        "Вчера она купила новую машину.",
    ],
)
def test_a_paragraph_in_another_language_is_left_out(foreign):
    with pytest.warns(InputWarning, match="not English"):
        assert paragraphs(f"Ida won.\n\n{foreign}\n\nShe sang.") == ["Ida won.", "She sang."]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "He ate paella.",
        "KNOCK--knock-knock, knock-knock.",
        "RAT--tat-tat, RAT--tat-tat.",
        "José García met Zoë Müller in São Paulo.",
        "He ordered tacos, salsa, guacamole.",
        "ok thx lol, he is so funny",
        "Amoxicillin inhibits bacterial peptidoglycan synthesis.",
        "Her piano sonata is a masterpiece.",
    ],
)
def test_short_english_is_left_as_it_is(text):
    assert extracted(Document("", text))[1] is None


def test_turns_move_with_the_text():
    turns = (Turn((0, 6), "Ida"), Turn((7, 12), "Bo"))
    read, _ = extracted(Document("", "😀 I do I 😀 x", turns=turns))
    assert [read.text[slice(*turn.span)].split() for turn in read.turns] == [
        ["I", "do"],
        ["I", "x"],
    ]


PARTS = [
    *"*_`[]()<>|#-\\&!\n\r\t \0",
    "it",
    "\n\n",
    "<b>",
    "</code>",
    "<code>",
    "&lt;",
    "> ",
    "|-|",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PARTS), max_size=25).map("".join),
    st.sampled_from(["text", "markdown", "html"]),
)
def test_the_map_stays_in_order_and_words_stay_in_place(text, markup):
    read, prose = extracted(Document("", text, markup=markup))
    if prose:
        assert len(prose.starts) == len(prose.ends) == len(read.text)
        assert list(prose.ends) == sorted(prose.ends)
        for at in (at for at, letter in enumerate(read.text) if letter == "i"):
            assert text[slice(*prose.in_source((at, at + 1)))] == "i"
