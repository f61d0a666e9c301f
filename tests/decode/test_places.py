import pytest

from kcoref.decode.places import place_links
from kcoref.text.mentions import detect_mentions

ABOUT_PERU = "Peru exports copper. Fishing matters to Peru as well. Prices fell last year.\n\n"
ABOUT_LYON = "Lyon has two rivers. Silk made Lyon rich. Prices fell last year.\n\n"


def last_chunk(resolver, text, **fields):
    return resolver.resolve({"text": text, **fields}).standalone("replace")[-1].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ABOUT_PERU + "The country's budget shrank.", "Peru's budget shrank."),
        (ABOUT_PERU + "Miners across the nation struck.", "Miners across Peru struck."),
        (ABOUT_LYON + "Tourists still love the city.", "Tourists still love Lyon."),
        (
            "Lyon lies in France, and Lyon pays taxes to France.\n\nThe city envies the country.",
            "Lyon envies France.",
        ),
    ],
)
def test_a_bare_place_is_the_one_of_its_sort(bundled, text, expected):
    assert last_chunk(bundled, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        ABOUT_PERU + "Ida has a cottage in the country.",
        "Florence sat down, and Florence sighed. She hated the city.",
        ABOUT_PERU + "Ida misses the country of her birth.",
        ABOUT_PERU + "Chile fared worse. The country's budget shrank.",
        ABOUT_LYON + "Ida lives in Vrellin and works in Vrellin. She loves the city.",
    ],
)
def test_a_doubtful_place_is_left_to_the_model(bundled, text):
    parse = bundled.resolve(text).parse
    assert not list(place_links(parse, detect_mentions(parse)))


def test_a_correction_overrules_it(bundled):
    text = ABOUT_PERU + "The country suffered."
    unlinked = [{"span": [len(ABOUT_PERU), len(ABOUT_PERU) + 11], "antecedent": None}]
    assert last_chunk(bundled, text) == "Peru suffered."
    assert last_chunk(bundled, text, corrections=unlinked) == "The country suffered."


def test_a_country_keeps_its_own_name(bundled):
    text = (
        "Western Australia is dry. Australia is large, and Australia is old.\n\nThe country grew."
    )
    assert last_chunk(bundled, text) == "Australia grew."


def test_a_surname_that_is_a_country_is_still_completed(bundled):
    text = "Maria Jordan runs the clinic.\n\nJordan hired two nurses."
    assert last_chunk(bundled, text) == "Maria Jordan hired two nurses."
