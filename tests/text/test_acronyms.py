import pytest

import kcoref

AUTHORITY = "The Coastal Ferry Authority runs late."


@pytest.mark.parametrize(
    ("explained", "used", "expected"),
    [
        ("The Coastal Ferry Authority, or CFA, has boats.", "The CFA runs late.", AUTHORITY),
        ("The Coastal Ferry Authority, known as the CFA, sank.", "The CFA runs late.", AUTHORITY),
        ("The CFA (Coastal Ferry Authority) has boats.", "The CFA runs late.", AUTHORITY),
        ("CFA stands for Coastal Ferry Authority.", "The CFA runs late.", AUTHORITY),
        ("We met the CFA, the Coastal Ferry Authority.", "The CFA runs late.", AUTHORITY),
        ("The Kyle Ferry Authority sank.", "Ask the KFA.", "Ask the Kyle Ferry Authority."),
        ("Heart rate (also called HR) varies.", "We measured HR.", "We measured heart rate."),
        ("Heat pumps (HPs) save money.", "We bought an HP.", "We bought a heat pump."),
        ("Care agencies (CAs) cost money.", "We hired a CA.", "We hired a care agency."),
        ("Extended reality (XR) is new.", "We like XR.", "We like extended reality."),
        (
            "The Ministry of Roads and Bridges (RB) met.",
            "The RB agreed.",
            "The Ministry of Roads and Bridges agreed.",
        ),
    ],
)
def test_each_way_to_explain_an_acronym(explained, used, expected):
    chunks = kcoref.load().resolve(f"{explained}\n\n{used}").standalone("replace")
    assert [chunk.text for chunk in chunks] == [explained, expected]


@pytest.mark.parametrize(
    ("before", "used"),
    [
        ("Upper Kent is rural.", "We toured the UK."),
        ("The Kyle Ferry Authority sued Kent Farm Aid.", "We asked the KFA."),
        ("We sell PDF, printed folders, and cards.", "Send a PDF."),
        ("It meets internal safety orders (ISO 9001).", "We read ISO rules."),
    ],
)
def test_letters_that_fit_by_chance_explain_nothing(before, used):
    assert kcoref.load().resolve(f"{before}\n\n{used}").standalone("replace")[1].text == used
