import h5py
import pytest

from kcoref import ModelError
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.source import build_source
from kcoref.knowledge.table import SHIPPED_TABLE, PreferenceTable, write_table
from kcoref.text.mentions import detect_mentions


@pytest.fixture
def ask(parse):
    """The value and the fact for the text's last pronoun and its first mention."""

    def ask(spec, text):
        parsed, source = parse(text), build_source(spec)
        mentions = detect_mentions(parsed)
        pair = [mention for mention in mentions if mention.kind == "pronoun"][-1], mentions[0]
        return source.value(parsed, *pair), source.fact(parsed, *pair)

    return ask


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("The goats slept, and they dreamed.", "match"),
        ("The goats slept, and it rained.", "mismatch"),
        ("Olga and Omar slept, and they dreamed.", "match"),
        ("The committee met, and they voted.", "unknown"),
        ("A student came, and they sat down.", "unknown"),
        ("The table broke, and they left.", "mismatch"),
    ],
)
def test_plurality(ask, text, value):
    assert ask("plurality", text)[0] == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("The aunt came, and she sat down.", "match"),
        ("The aunt came, and he sat down.", "mismatch"),
        ("The aunt came, and it rained.", "mismatch"),
        ("The table broke, and he left.", "mismatch"),
        ("The goat came, and it sat down.", "match"),
        ("Mrs. Okafor came, and she sat down.", "match"),
        ("Fatima came, and she sat down.", "match"),
        ("Kwame Mensah came, and she sat down.", "mismatch"),
        ("Novak won the prize. The critics praised Susan Novak, and he agrees.", "mismatch"),
        ("John came, and she sat down.", "mismatch"),
        ("Doctor Okafor came, and she sat down.", "possible"),
        ("The grandmother came, and he sat down.", "mismatch"),
        ("The chairwoman came, and she sat down.", "match"),
        ("The tall one came, and he sat down.", "unknown"),
        ("Fatima came, and they sat down.", "possible"),
    ],
)
def test_animacy_and_gender(ask, text, value):
    assert ask("animacy_gender", text)[0] == value


def test_an_occupation_implies_no_gender():
    jobs = "nurse secretary engineer surgeon actor waiter receptionist housekeeper mechanic priest"
    assert {load_lexicon().nouns[job] for job in jobs.split()} == {"person"}


def test_the_papers_setting_has_two_values(ask):
    spec = {"type": "animacy_gender", "binary": True}
    assert build_source(spec).values == ("mismatch", "match")
    assert ask(spec, "The nurse came, and he sat down.")[0] == "match"


@pytest.fixture
def table(tmp_path):
    counts = {
        ("bleat", "goat"): 6,
        ("bleat", "lamb"): 14,
        ("rust", "bucket"): 30,
        ("sing", "olga"): 50,
    }
    rows = sorted((("subject", p, a, a == "olga"), count) for (p, a), count in counts.items())
    write_table(rows, tmp_path / "table.h5", load_lexicon().classes, {"parser": "none"})
    return tmp_path / "table.h5"


def test_a_table_gives_back_its_counts(table):
    found = PreferenceTable(table)
    assert found.provenance == {"parser": "none"}
    asked = [
        ("bleat", "lamb"),
        ("bleat", "bucket"),
        ("bleat", "<animal>"),
        ("sing", "<person>"),
        ("x", "y"),
    ]
    assert [found.count(*pair, "subject") for pair in asked] == [14, 0, 20, 50, 0]
    assert found.count("bleat", "lamb", "object") == 0


def test_preference_backs_off_to_the_class_and_says_so(ask, table):
    spec = {"type": "preference", "table": table}
    value, fact = ask(spec, "The goat came, and then it bleated.")
    assert (value, fact) == ("5-7", "“goat” was seen 6 times as the subject of “bleat”")
    value, fact = ask(spec, "The calf came, and then it bleated.")
    assert value == "class favoured"
    assert fact.endswith("backed off to its class, animal: 20 times, where chance gives 4.0")
    assert ask(spec, "The kettle fell, and then it bleated.")[0] == "class rare"
    assert ask(spec | {"back_off": False}, "The calf came, and then it bleated.")[0] == "0"


def test_a_damaged_or_newer_table_is_named_as_such(table):
    with h5py.File(table, "a") as file:
        file.attrs["version"] = 2
    with pytest.raises(ModelError, match="newer"):
        PreferenceTable(table)
    table.write_bytes(table.read_bytes()[:500])
    with pytest.raises(ModelError, match="damaged"):
        PreferenceTable(table)


def test_the_shipped_table_is_small_and_knows_common_things():
    shipped = PreferenceTable()
    assert SHIPPED_TABLE.stat().st_size < 20e6
    assert shipped.count("bark", "dog", "subject") > shipped.count("bark", "cat", "subject")


def test_an_unknown_source_is_refused_with_the_known_ones():
    with pytest.raises(ModelError, match="known: .*plurality"):
        build_source("plurals")


def test_association_sets_a_count_against_chance(ask, table):
    spec = {"type": "preference", "table": table, "association": True}
    # A fifth of all subjects bleat. Animals: (20 + 1) / (4 + 1); goats: (6 + 4.2) / (1.2 + 1).
    value, fact = ask(spec, "The goat came, and then it bleated.")
    assert value == "4-8"
    assert "chance gives 1.2; its class is 4.2 times" in fact
    assert ask(spec, "The bucket fell, and then it bleated.")[0] == "<1/8"
    assert ask(spec, "The goat came, and then it slept.")[0] == "0"
