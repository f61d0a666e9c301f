import io
from dataclasses import replace

import pytest
from rich.console import Console

from kcoref.views.terminal import chains_view, explanation_view


def printed(view, **options):
    console = Console(file=io.StringIO(), width=120, **options)
    console.print(view)
    return console.file.getvalue()


def lines(view):
    return [" ".join(line.split()) for line in printed(view).splitlines() if line.strip()]


def test_chains_are_numbered_and_links_listed(linked):
    result = linked("[Ida|1] fed [[her|1] cat|2].\r\n[It|2] purred. [It|] rained.")
    assert lines(chains_view(result)) == [
        "Ida₁ fed her₁ cat₂.",
        "It₂ purred. It rained.",
        "8 her → Ida 0.90",
        "18 It → her cat 0.90",
        "29 It → no antecedent",
    ]


def test_a_chain_has_a_colour(linked):
    view = chains_view(linked("[Ida|1] said [she|1] won."))
    output = printed(view, force_terminal=True, color_system="standard", no_color=False)
    assert "\x1b[36mIda" in output and "\x1b[1;36mshe" in output


def test_explanation_ranks_survivors_and_sums_up_the_pruned(explained):
    found = lines(explanation_view(explained()))
    best = found.index("the kettle @8 +2.00 +1.75 +3.75")
    assert found[best + 1] == "the stove @22 +2.50 -0.75 +1.75"
    assert "preference attention 0.80 +1.50 16-31: seen 31 times as the subject of boil" in found
    summary = " ".join(found[-2:])
    assert "70 pruned, by context score: thing0 -1.00; thing1 -2.00;" in summary
    assert summary.endswith("thing5 -6.00; and 64 more")


@pytest.mark.parametrize("view", [chains_view, explanation_view])
def test_markup_and_escapes_stay_text(explained, view):
    odd = "[/b]:cat:\x1b[2J\x9b\u202e\ud800"
    output = printed(view(explained(odd, odd)))
    assert output.count("[/b]:cat:\ufffd[2J\ufffd\ufffd\ufffd") == output.count("[/b]") > 1


@pytest.mark.parametrize("view", [chains_view, explanation_view])
def test_crossing_and_stray_mentions_lose_no_text(linked, view):
    clusters = (((0, 7), (2, 2)), ((4, 12), (50, 60)))
    result = replace(linked("Big red barns."), clusters=clusters)
    assert lines(view(result)) == ["Big red₁ barn₂s.", "No pronouns."]
