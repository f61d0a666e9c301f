import json
from pathlib import Path

import pytest

from kcoref.errors import InputError
from kcoref.research.ablations import ablations_of
from kcoref.research.outcomes import Case, Outcome
from kcoref.research.study_report import disagreement_table, disagreements, system_figures
from kcoref.training.runs import read_config

CONFIGS = Path(__file__).parents[2] / "training_config"


def outcome(*documents, cases=()):
    """Each document is (right, answered, gold), all of them personal pronouns."""
    return Outcome([[*counts, 0, 0, 0, *counts] for counts in documents], list(cases))


def case(chosen, correct, before="Olga met Vera. "):
    return Case("a", before, "She", " sang.", ["Olga"], chosen, correct)


def test_the_derived_ablations_are_the_shipped_files():
    derived = ablations_of(read_config(CONFIGS / "pronoun.jsonnet", {}))
    assert len(derived) == 6
    for name, config in derived.items():
        assert config == read_config(CONFIGS / "ablations" / f"{name}.jsonnet", {})


def test_mean_spread_and_interval():
    figures = system_figures(
        {
            "complete": [outcome((6, 10, 10), (6, 10, 10)), outcome((8, 10, 10), (8, 10, 10))],
            "other": [outcome((5, 10, 10), (7, 10, 10))],
        }
    )
    complete, other = figures.values()
    assert (complete["all_f1"], complete["f1_spread"]) == pytest.approx((0.7, 0.02**0.5))
    assert other["f1_spread"] is None
    assert other["against_complete"] == pytest.approx({"value": -0.1, "low": -0.2, "high": 0})


def test_disagreements_are_listed_as_text():
    sly = "<b>a | *b*</b>\n"
    first = outcome(cases=[case(["Olga"], True, sly), case([], False)])
    second = outcome(cases=[case(["Vera"], False, sly), case(["Vera"], False)])
    lines = disagreement_table(["x", "y"], disagreements(first, second), 5).markdown().splitlines()
    assert lines[0] == "Only x is right on 1 pronouns, and only y on 0"
    assert lines[4:] == [r"| \<b\>a \| \*b\*\</b\> ⟦She⟧ sang. | Olga | ✓ Olga | ✗ Vera |"]
    with pytest.raises(InputError, match="not of the same corpus"):
        disagreements(first, outcome(cases=[case([], False)]))


def test_a_results_file_reads_back_or_says_why_not(tmp_path):
    path, written = tmp_path / "links.json", outcome((1, 2, 3), cases=[case(["Olga"], True)])
    written.write(path)
    assert Outcome.read(path) == written
    for content, cause in ((json.dumps({"version": 2}), "newer"), ("[", "not a whole")):
        path.write_text(content)
        with pytest.raises(InputError, match=cause):
            Outcome.read(path)
