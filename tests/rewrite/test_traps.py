"""Right links that a careless edit would still turn into wrong text."""

import pytest

from kcoref.rewrite.edits import rewrite
from kcoref.rewrite.standalone import standalone


@pytest.mark.parametrize(
    "marked",
    [
        "[All employees|1] must wear [their|1] badges.",
        "[Not many users|1] change [their|1] passwords.",
        "[Up to 500 workers|1] will lose [their|1] jobs.",
        "[More than 100 fans|1] lost [their|1] seats.",
        "[The couple|1] met in May. [They|1] love each other.",
        "[A student|1] may appeal if [they|1] represent themselves.",
        "[The company|1] changed [it|1]'s mind.",
        "[Emma|1] joined in May. The board appointed [her|1] director.",
        "[The project|1] was hard, but we made [it|1].",
        "[The plan|1] is risky. [It|1] depends. I get [it|1].",
    ],
)
def test_the_pronoun_stays(linked, marked):
    assert not rewrite(linked(marked)).edits


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("We ordered [chairs|1] in May. [They|1] arrived broken.", "The chairs arrived broken."),
        ("We like [owls|1]. [They|1] hunt at night.", "Owls hunt at night."),
        ("[Drain noodles|1]. Toss [them|1] with oil.", "Toss the noodles with oil."),
        ("[One's habits|1] matter, as [they|1] shape the day.", "as one's habits shape the day."),
        ("We sent [the the parcel|1]. [It|1] weighs a kilo.", ". The parcel weighs a kilo."),
        ("[Emma|1] came. The board appointed [her|1] as chair.", "appointed Emma as chair."),
        ("[The stew|1] is hot. Ida made [it|1].", "Ida made the stew."),
        (
            "[Mary Anne Holt|1] is the daughter of [Anne Holt|1]. [Holt|1] says [she|1] paints.",
            "Mary Anne Holt paints.",
        ),
    ],
)
def test_the_name_fits(linked, marked, ending):
    assert rewrite(linked(marked)).text.endswith(ending)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "[Karl Otto Lenz|1] was the son of Otto Lenz.",
            "In 1970, [Lenz|1] left.",
            "In 1970, Karl Otto Lenz left.",
        ),
        ("[The Prime Minister|1] spoke.", "[The Minister of Transport|1] answered.", None),
        ("[East Germany|1] banned it.", "Today [Germany|1] teaches it.", None),
        ("[Nora Quill|1] died.", "The [Quill|1] family mourned.", None),
        (
            "[The Fife Court of Appeals|1] sat.",
            "Then [the Court|1] reversed.",
            "Then the Fife Court of Appeals reversed.",
        ),
        (
            "The Ferry Authority's (FA) report is out.",
            "We like the FA's advice.",
            "We like the Ferry Authority's advice.",
        ),
        (
            "Brandt-Okoye-Lee disease (BOL) is rare.",
            "There is no cure for BOL.",
            "There is no cure for Brandt-Okoye-Lee disease.",
        ),
        ("We use the heat pump (HP).", "HPs are quiet.", "Heat pumps are quiet."),
        ("[Ann|1] asked.", "[You|1] bet! Mind [you|1], that works.", None),
        ("[Ann|1] asked.", "[I|1] see. Excuse [me|1].", None),
    ],
)
def test_a_chunk_gets_no_wrong_name(linked, first, second, expected):
    result = linked(f"{first}\n\n{second}")
    chunk = standalone(result, "replace", None)[1]
    assert chunk.text == (expected or result.text.split("\n\n")[1])
