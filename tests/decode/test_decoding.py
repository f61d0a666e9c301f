import numpy as np
import pytest

from kcoref.decode import calibration
from kcoref.document import Coverage, Document, Gold
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.metrics.evaluation import Evaluation
from kcoref.metrics.pronouns import calibration_error
from kcoref.rewrite.edits import rewrite


def answers(result):
    return {p.text: [antecedent.text for antecedent in p.antecedents] for p in result.pronouns}


def test_a_chain_names_its_nearest_noun_and_doubt_multiplies(decode):
    result = decode(
        "Olga sang. She bowed. We cheered her.", {("She", "Olga"): 9, ("her", "She"): 4}
    )
    assert answers(result) == {"She": ["Olga"], "We": [], "her": ["Olga"]}
    assert [p.probability for p in result.pronouns] == [0.9, 0, pytest.approx(0.9 * 0.8)]
    assert result.clusters == (((0, 4), (11, 14), (33, 36)),)


def test_the_threshold_withholds_doubtful_answers(decode):
    links = {("She", "Olga"): 9, ("her", "She"): 4}
    result = decode("Olga sang. She bowed. We cheered her.", links, threshold=0.8)
    assert answers(result) == {"She": ["Olga"], "We": [], "her": []}


def test_a_pronoun_before_its_noun(decode):
    assert answers(decode("When he woke, Omar yawned.", {("he", "Omar"): 5})) == {"he": ["Omar"]}


def test_an_entitys_mentions_pool_their_shares(decode):
    text = "Olga sang. She met Vera. We cheered her."
    links = {("She", "Olga"): 99, ("her", "Olga"): 3, ("her", "She"): 3, ("her", "Vera"): 4}
    assert answers(decode(text, links))["her"] == ["Vera"]
    assert answers(decode(text, links, pool=True))["her"] == ["Olga"]


def test_they_sums_up_two_people_and_joins_neither(decode):
    links = {("They", "Olga"): 2, ("their", "They"): 9}
    result = decode("Olga married Omar. They sold their house.", links, kinds=Kinds(load_lexicon()))
    assert answers(result) == {"They": ["Olga", "Omar"], "their": ["Olga", "Omar"]}
    assert result.clusters == (((19, 23), (29, 34)),)


def test_they_prefers_a_plural_to_two_people(decode):
    text = "Olga showed Omar the goats. They bleated."
    result = decode(text, {("They", "goats"): 3}, kinds=Kinds(load_lexicon()))
    assert answers(result) == {"They": ["the goats"]}


def test_calibration_mends_overconfidence():
    random = np.random.default_rng(0)
    signals = np.zeros((4000, 6))
    signals[:, 0], signals[:, 2] = 1, random.normal(0, 4, 4000)
    right = random.random(4000) < 1 / (1 + np.exp(-signals[:, 2] / 3))
    before, after = (
        calibration_error(
            list(zip(calibration.probabilities(signals, weights), right, strict=True))
        )
        for weights in (calibration.UNCALIBRATED, calibration.fit(signals, right))
    )
    assert after < 0.03 < 0.1 < before


def test_with_nothing_to_fit_the_calibration_stays():
    start = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    assert calibration.fit(np.zeros((0, 6)), np.zeros(0), start) == pytest.approx(start)


def test_calibration_error_worked_by_hand():
    judged = [(0.95, True), (0.95, False), (0.25, False), (1.0, True)]
    assert calibration_error(judged) == pytest.approx((0.9 + 0.25) / 4)


@pytest.mark.parametrize(
    ("coverage", "expected"),
    [
        (Coverage.COMPLETE, {"pronoun_precision": 0.5, "pronoun_recall": 1}),
        (Coverage.ENTITIES, {"labelled_pronoun_f1": 1}),
        (Coverage.CHOICES, {"gap_f1": 1}),
    ],
)
def test_evaluation_judges_only_what_the_corpus_labels(decode, coverage, expected):
    text = "Olga gave Vera a lamp. She liked it."
    gold = Gold((((10, 14), (23, 26)),), coverage, (((23, 26), (0, 4)),))
    evaluation = Evaluation()
    evaluation.add(
        Document("", text, gold=gold), decode(text, {("She", "Vera"): 9, ("it", "lamp"): 9})
    )
    assert expected.items() <= evaluation.figures().items()


def test_a_model_that_knows_singular_they_overrules_the_rule_for_two_people(decode):
    text, kinds = "Olga thanked the nurse because they were kind.", Kinds(load_lexicon())
    links = {("they", "nurse"): 9}
    assert answers(decode(text, links, kinds=kinds)) == {"they": ["Olga", "the nurse"]}
    knowing = {"kinds": kinds, "knows_singular_they": True}
    assert answers(decode(text, links, **knowing)) == {"they": ["the nurse"]}
    assert answers(decode(text, {}, **knowing)) == {"they": ["Olga", "the nurse"]}


def test_a_doubtful_answer_is_given_but_not_rewritten_nor_put_into_a_name(decode):
    text = "Olga met her uncle. He waved."
    result = decode(text, {("her", "Olga"): 2, ("He", "uncle"): 99}, rewrite_threshold=0.9)
    assert answers(result) == {"her": ["Olga"], "He": ["her uncle"]}
    assert rewrite(result).text == "Olga met her uncle. Her uncle waved."


def test_the_items_of_a_series_are_no_apposition(decode):
    assert decode("We invited the mayor, Olga, Vera and the cook.", {}).clusters == ()
