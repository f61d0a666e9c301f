import numpy as np
import pytest

from kcoref.decode.decoder import Decoder
from kcoref.document import Coverage, Document, Gold, Parse
from kcoref.metrics.coreference import count_coreference
from kcoref.metrics.ranker import count_labelled_chains
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.scores import Scores
from kcoref.research.ranker_analysis import Analysis, Error, errors_of
from kcoref.research.ranker_report import NAMES, tables
from kcoref.text.mentions import Mention

WORDS = list("abcdef")
SPANS = [(token, token + 1) for token in range(6)]
PARSE = Parse("en", "abcdef", SPANS, WORDS, WORDS, *[["NOUN"] * 6] * 3, range(6), [(0, 6)])


def scores_that_link(links):
    candidates = Candidates.from_rows(range(6), [range(anaphor) for anaphor in range(6)])
    context = np.array([2 * (links.get(a) == c) - 1 for a, c in np.transpose(candidates.pairs())])
    return Scores(
        PARSE, [Mention(*span, span[0], "nominal") for span in SPANS], candidates, context
    )


def gold(clusters, coverage=Coverage.COMPLETE):
    return Gold(tuple(tuple(SPANS[m] for m in cluster) for cluster in clusters), coverage)


def test_each_error_gets_its_type():
    errors = errors_of(scores_that_link({3: 0, 4: 0}), gold([[0, 1], [2, 3]]))
    assert [error.type for error in errors] == ["FN", "WL", "FA"]


def test_an_errors_cost_is_the_reward_that_it_loses():
    (error,) = errors_of(scores_that_link({1: 0}), gold([[0, 1, 2]]))
    assert error.cost == pytest.approx((3 + 6) / 10 * (1 - 8 / 13))


@pytest.mark.parametrize(("coverage", "wrong"), [(Coverage.COMPLETE, 2), (Coverage.ENTITIES, 1)])
def test_links_among_unlabelled_mentions_count_only_where_all_is_labelled(coverage, wrong):
    scores, key = scores_that_link({1: 0, 2: 1, 5: 4}), gold([[0, 1]], coverage)
    assert len(list(errors_of(scores, key))) == wrong
    counts = count_labelled_chains(Document("", "abcdef", gold=key), Decoder().decode(scores, ""))
    assert counts.muc.precision == pytest.approx(1 / (1 + wrong))


def test_tables_scale_costs_by_the_mean_wrong_link():
    perfect, empty = (count_coreference([[0, 1]], r).to_vector()[None] for r in ([[0, 1]], []))
    errors = [
        Error("WL", 1, "pronoun", "tc"),
        Error("WL", 3, "proper", ""),
        Error("FN", 1, "proper", ""),
    ]
    analyses = dict.fromkeys(NAMES, Analysis(perfect, [])) | {"heuristic": Analysis(empty, errors)}
    text = tables(analyses)
    assert "| 100.0 (100.0 to 100.0) | +100.0 (+100.0 to +100.0) |" in text
    assert "| Heuristic | 1 / 0 / 2 | 0.50 / - / 1.00 |" in text
    assert "| Proper nouns | 0.50 / - / 1.50 | 1 / 0 / 1 | 0 / 0 / 0 | 0 / 0 / 0 |" in text
    assert "| Pronouns in conversations | - / - / 0.50 |" in text and "Lists" not in text
