import pytest

from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.views.display import reasons

TWO = "Olga met Vera. She sang."


@pytest.mark.parametrize(
    ("text", "links", "settings", "expected"),
    [
        (
            TWO,
            {("She", "Olga"): 9, ("She", "Vera"): 3},
            {},
            "It stands for “Olga”. The context alone decided; the nearest rival, “Vera”, was close",
        ),
        (
            TWO,
            {("She", "Olga"): 4, ("She", "Vera"): 3},
            {"threshold": 0.6},
            "No answer is given: the likeliest, “Olga”, is only 50% sure. The context alone",
        ),
        (
            TWO,
            {("She", "Vera"): 0.01},
            {},
            "It seems to stand for nothing that the text names. The context alone decided; "
            "the nearest rival, “Vera”, was far behind.",
        ),
        ("It rains.", {}, {}, "It seems to stand for nothing that the text names. Nothing else"),
        ("He ran. We saw him.", {("him", "He"): 9}, {}, "It goes with “He”, but the text never"),
        (TWO, {}, {"corrections": [((15, 18), (9, 13))]}, "You have linked it to “Vera”."),
        (
            f"{TWO} Then she left.",
            {("She", "Olga"): 9, ("she", "Olga"): 9, ("she", "She"): 3},
            {"corrections": [((15, 18), (9, 13))], "pool": True},
            "It stands for “Vera”: it continues a pronoun that you have corrected.",
        ),
        (
            "He met her. They walked to the station.",
            {},
            {"kinds": Kinds(load_lexicon())},
            "It goes with “He” and “her”, but the text never",
        ),
        (TWO, {}, {"corrections": [((15, 18), None)]}, "You have unlinked it."),
        (
            '"I won," said Olga.',
            {},
            {"pool": True},
            "It stands for “Olga”: by a rule, since “Olga” says",
        ),
    ],
)
def test_a_reason_tells_what_decided(decode, text, links, settings, expected):
    assert decode(text, links, explain=True, **settings).pronouns[-1].reason.startswith(expected)


def test_the_table_marks_the_answer_and_nothing_else(decode):
    links, kinds = {("They", "June"): 0.5}, Kinds(load_lexicon())
    (they,) = decode(
        "Ann married Bob in June. They moved.", links, explain=True, kinds=kinds
    ).pronouns
    assert they.reason.startswith("It stands for “Ann” and “Bob”: by a rule")
    assert they.reason.endswith("The nearest rival was “June”.")
    assert [(c.text, *c.knowledge) for c in reasons(they).winners] == [
        ("Ann", "rule"),
        ("Bob", "rule"),
    ]
    (she,) = decode(TWO, {("She", "Olga"): 2}, explain=True, threshold=0.9).pronouns
    assert reasons(she).kept[0].score > 0 and not reasons(she).winners


def test_every_pronoun_has_a_short_reason_only_when_asked(bundled):
    text = f"`{'x' * 400}` beat the {'very ' * 90}old dog. It ran, I think, and they left."
    line = bundled.resolve(text, explain=True, markup="markdown").to_dict()
    assert [0 < len(pronoun["reason"]) <= 300 for pronoun in line["pronouns"]] == [True] * 3
    assert "reason" not in bundled.resolve(text).to_dict()["pronouns"][0]
