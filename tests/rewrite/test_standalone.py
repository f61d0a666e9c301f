from dataclasses import replace

import pytest

import kcoref
from kcoref.rewrite.standalone import standalone
from kcoref.rewrite.typography import with_indefinite_article

CASES = [
    (
        "[Dr. Lena Voss|1] runs it.\n\n[She|1] says [her|1] staff are tired.",
        "Dr. Lena Voss says her staff are tired.",
        "She [Dr. Lena Voss] says her staff are tired.",
    ),
    (
        "[Veltrane|1] makes glass.\n\n[The company|1]'s sales fell, so [it|1] cut jobs.",
        "Veltrane's sales fell, so it cut jobs.",
        "The company's [Veltrane's] sales fell, so it cut jobs.",
    ),
    (
        "[Veltrane|1] makes glass.\n\nBanks avoid [the struggling company|1].",
        "Banks avoid the struggling company [Veltrane].",
        "Banks avoid the struggling company [Veltrane].",
    ),
    (
        "We used [label smoothing|1].\n\n[This method|1] hurt recall.",
        "Label smoothing hurt recall.",
        "This method [label smoothing] hurt recall.",
    ),
    (
        "Tomas Berg joined in May.\n\nLater Berg left.",
        "Later Tomas Berg left.",
        "Later Berg [Tomas Berg] left.",
    ),
    (
        "[Mary Jones|1] joined.\n\nWe thanked [Dr. Jones|1].",
        "We thanked Dr. Mary Jones.",
        "We thanked Dr. Jones [Mary Jones].",
    ),
    (
        "The National Transit Board (NTB) met.\n\nThe NTB agreed, and the NTB paid.",
        "The National Transit Board (NTB) agreed, and the NTB paid.",
        "The NTB [National Transit Board] agreed, and the NTB paid.",
    ),
    (
        "They had magnetic resonance imaging (MRI).\n\nBook an MRI scan.",
        "Book a magnetic resonance imaging scan.",
        "Book an MRI [magnetic resonance imaging] scan.",
    ),
    (
        "They met the United Fishers (UF).\n\nAsk a UF member.",
        "Ask a United Fishers member.",
        "Ask a UF [United Fishers] member.",
    ),
    (
        "The Port Agency (PA) shut. The Park Archive (PA) opened.\n\nWe like the PA.",
        "We like the Park Archive.",
        "We like the PA [Park Archive].",
    ),
    (
        'This binds Pell Foods Inc. (the "Shipper").\n\nThe Shipper pays monthly.',
        "Pell Foods Inc. pays monthly.",
        "The Shipper [Pell Foods Inc.] pays monthly.",
    ),
    (
        '"Goods" means the items in the schedule.\n\nInsure the Goods.',
        "Insure the Goods [the items in the schedule].",
        "Insure the Goods [the items in the schedule].",
    ),
    (
        "[Nora|1] wrote this.\n\n[I|1]'m late, and [I|1] need [my|1] keys.",
        "Nora is late, and Nora needs Nora's keys.",
        "I'm [Nora] late, and I need my keys.",
    ),
    (
        "[Nora|1] wrote this.\n\n[I|1] blame [myself|1].",
        "I [Nora] blame myself.",
        "I [Nora] blame myself.",
    ),
    (
        "[Ida|1] met [Omar|2].\n\n[They|1+2] left.",
        "Ida and Omar left.",
        "They [Ida and Omar] left.",
    ),
]


@pytest.mark.parametrize(("marked", "replaced", "annotated"), CASES)
def test_each_kind_of_reference_in_each_style(linked, marked, replaced, annotated):
    result = linked(marked)
    first, second = result.text.split("\n\n")
    for style, expected in (("replace", replaced), ("annotate", annotated)):
        assert [chunk.text for chunk in standalone(result, style, None)] == [first, expected]
    line, rest = standalone(result, "preface", None)[1].text.split("\n")
    assert line.startswith("Here “") and rest == second


def test_the_preface_says_who_is_who(linked):
    result = linked("[Ida Roth|1] owns [Acme|2].\n\n[Her|1] aunt left [the firm|2].")
    expected = "Here “she” is Ida Roth; “the firm” is Acme.\nHer aunt left the firm."
    assert standalone(result, "Preface", None)[1].text == expected


@pytest.mark.parametrize("style", ["replace", "annotate", "preface"])
def test_a_chunk_that_needs_nothing_is_unchanged(linked, style):
    result = linked("[Ida|1] has [a dog|2].\n\n[Ida|1] fed [the dog|2], and [it|2] slept.")
    chunk = standalone(result, style, None)[1]
    assert (chunk.text, chunk.unresolved) == (result.text[slice(*chunk.span)], ())


def test_a_place_is_no_bare_surname(linked):
    result = linked("Nora Leeds wrote a book.\n\nWe live in Leeds.")
    assert standalone(result, "replace", None)[1].text == "We live in Leeds."


@pytest.mark.parametrize(
    "phrase",
    [
        "an hour",
        "a European rule",
        "an unmet need",
        "a user",
        "an MRI",
        "a UN aide",
        "an owl",
        "a NATO base",
    ],
)
def test_the_indefinite_article_goes_by_sound(phrase):
    assert with_indefinite_article(phrase.split(" ", 1)[1]) == phrase


def test_what_is_not_sure_is_left_and_listed(linked):
    result = linked("[Ida|1] owns [Acme|2].\n\n[She|1] sold [the firm|2]. This plan failed.")
    pronouns = tuple(replace(pronoun, probability=0.4) for pronoun in result.pronouns)
    result = replace(result, pronouns=pronouns, links=tuple((*c, 0.4) for c in result.clusters))
    chunk = standalone(result, "replace", None)[1]
    assert chunk.text == "She sold the firm. This plan failed."
    assert [result.text[a:b] for a, b in chunk.unresolved] == ["She", "the firm", "This plan"]


def test_chunks_may_overlap_be_empty_or_run_past_the_end(linked):
    chunks = standalone(linked("[Ida|1] won. [She|1] left."), "replace", [(9, 99), (0, 12), (3, 3)])
    assert [chunk.text for chunk in chunks] == ["Ida left.", "Ida won. She", ""]


@pytest.mark.parametrize(
    ("markup", "text", "style", "expected"),
    [
        ("markdown", "**Ann Lee** lost.\n\nShe wept.", "annotate", "She \\[Ann Lee\\] wept."),
        ("html", "<p>Ann Lee lost.</p><p>She <b>wept</b>.</p>", "replace", "Ann Lee <b>wept</b>."),
        ("html", "<p>Ann Lee lost.</p><p><b>She</b> wept.</p>", "replace", "<b>Ann Lee</b> wept."),
    ],
)
def test_a_name_is_escaped_for_its_markup(bundled, markup, text, style, expected):
    assert bundled.resolve(text, markup=markup).standalone(style)[1].text == expected


def test_python_reads_a_records_own_chunks(bundled):
    record = {"text": "Ann lost her keys. She found them.", "chunks": [[0, 18], [19, 34]]}
    result = bundled.resolve(record)
    assert result.rewrite().text.startswith("Ann lost her keys. Ann found ")
    assert [chunk.span for chunk in result.standalone("replace")] == [(0, 18), (19, 34)]
    with pytest.warns(UserWarning, match='"chunks" is not in the shape'):
        assert "Ann's keys" in bundled.resolve(record | {"chunks": 3}).rewrite().text
    with pytest.raises(kcoref.InputError, match="replace, annotate, preface"):
        result.standalone("inline")


@pytest.mark.parametrize(
    ("marked", "is_stated", "expected"),
    [
        ("[Nora|1] wrote.\n\n[I|1] left.", False, "I left."),
        ("[Nora|1] wrote.\n\n[I|1] left.", True, "I [Nora] left."),
        ("Dear [Nora|1],\n\n[You|1] left.", False, "You [Nora] left."),
        ("Dear [Nora|1],\n\n[I|1] left.", False, "I left."),
    ],
)
def test_a_speaker_is_named_only_where_the_text_says_who_it_is(linked, marked, is_stated, expected):
    result = linked(marked)
    (cluster,) = result.clusters
    stated = frozenset(cluster[1:] if is_stated else ())
    result = replace(result, links=((*cluster, 1.0),), stated=stated)
    chunk = standalone(result, "annotate", None)[1]
    assert (chunk.text, bool(chunk.unresolved)) == (expected, "[" not in expected)


def test_a_label_names_its_speaker_whatever_its_tag():
    result = kcoref.load().resolve("Nora: I booked the hall.\n\nSam: Thanks. I will pay you back.")
    assert result.standalone("replace")[1].text == "Sam: Thanks. I will pay Nora back."
