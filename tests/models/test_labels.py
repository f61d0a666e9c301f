from random import Random

import pytest

from kcoref.document import Coverage, Gold
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.metrics.links import count_links, link_scores, nearest_earlier
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.models.shared.candidates import window_candidates
from kcoref.models.shared.labels import align, gold_mentions, label
from kcoref.text.mentions import detect_mentions
from kcoref.training.swapping import GenderSwapper, with_singular_they

TEXT = "Olga gave Vera a lamp. She liked it."
OLGA, VERA, LAMP, SHE, IT = (0, 4), (10, 14), (15, 21), (23, 26), (33, 35)


@pytest.mark.parametrize(
    ("coverage", "she", "it"),
    [  # no antecedent, Olga, Vera, a lamp
        (Coverage.COMPLETE, "--+-", "+---"),
        (Coverage.LINKS, "--+-", "+---"),
        (Coverage.ENTITIES, "--+-", "+?-?"),
        (Coverage.PRONOUNS, "--+-", "????"),
        (Coverage.CHOICES, "--+?", "????"),
        (Coverage.MENTIONS, "????", "????"),
    ],
)
def test_silence_is_not_a_label(parse, coverage, she, it):
    parsed = parse(TEXT)
    mentions = detect_mentions(parsed)
    alignment = align(parsed, mentions, Gold(((VERA, SHE),), coverage, ((SHE, OLGA),)))
    labels = label(parsed, mentions, window_candidates(parsed, mentions), alignment)
    assert ["".join("?+-"[mark] for mark in row) for row in labels.right + 2 * labels.wrong] == [
        she,
        it,
    ]


@pytest.mark.parametrize(
    ("gold", "rows"),
    [
        (Gold(((VERA, SHE),), Coverage.PRONOUNS, nonreferring=(IT,)), ["--+-", "+---"]),
        (Gold(((VERA, SHE),), Coverage.LINKS, ignored=(IT, OLGA)), ["-?+-", "????"]),
    ],
)
def test_listed_mentions_overrule_the_coverage(parse, gold, rows):
    parsed = parse(TEXT)
    mentions = detect_mentions(parsed)
    candidates = window_candidates(parsed, mentions)
    labels = label(parsed, mentions, candidates, align(parsed, mentions, gold))
    assert ["".join("?+-"[m] for m in row) for row in labels.right + 2 * labels.wrong] == rows


def test_the_window_is_three_sentences_of_nouns(parse):
    parsed = parse("Bees hum. Cats purr. The dogs growled at us. They wake the baby. Owls hoot.")
    mentions = detect_mentions(parsed)
    (row,) = window_candidates(parsed, mentions).table
    assert [parsed.words[mentions[index].head] for index in row] == ["Cats", "dogs", "baby"]


def test_a_repeated_name_is_a_candidate_however_far_back(parse):
    parsed = parse("Olga slept. " + "The rain hit the roof. " * 60 + "Olga woke.")
    table = chain_candidates(parsed, detect_mentions(parsed)).table
    assert 0 in table[-1]
    assert 1 not in table[-1]


def test_link_scores_of_the_recent_candidate_worked_by_hand(parse):
    parsed, gold = parse(TEXT), Gold(((VERA, SHE), (LAMP, IT)))
    mentions = gold_mentions(parsed, gold)
    candidates = window_candidates(parsed, mentions)
    chosen = nearest_earlier(mentions, candidates)  # the lamp, for both
    scores = link_scores(count_links(parsed, mentions, candidates, chosen, gold, detected=False))
    assert (scores["all_precision"], scores["all_recall"], scores["possessive_f1"]) == (0.5, 0.5, 0)


def test_an_undetected_antecedent_counts_against_recall(parse):
    parsed, gold = parse(TEXT), Gold(((VERA, SHE), (LAMP, IT)))
    mentions = [
        mention for mention in detect_mentions(parsed) if parsed.words[mention.head] != "Vera"
    ]
    candidates = window_candidates(parsed, mentions)
    counts = count_links(parsed, mentions, candidates, candidates.mask, gold, detected=True)
    assert (counts["all_gold"], counts["all_answered"], counts["all_right"]) == (2, 4, 1)


def test_swapping_changes_pronouns_nouns_and_names_alike(parse):
    lexicon = load_lexicon()
    parsed = parse("Olga told her uncle that he could call her, so the nurse thanked Olga.")
    first, *middle, last, _ = GenderSwapper(lexicon).swapped(parsed, Random(0)).words
    assert " ".join(middle) == "told his aunt that she could call him , so the nurse thanked"
    assert first == last
    assert lexicon.first_names[first.lower()] == "masculine"


@pytest.mark.parametrize("rare_names", [0, 1])
def test_swapping_takes_rare_names_only_when_told(parse, rare_names):
    lexicon, parsed = load_lexicon(), parse("Olga said that she was late.")
    swapper = GenderSwapper(lexicon, rare_names)
    names = {swapper.swapped(parsed, Random(seed)).lowered[0] for seed in range(20)}
    assert {lexicon.first_names[name] for name in names} == {"masculine"}
    assert bool(names - lexicon.common_names.keys()) == bool(rare_names)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She has lost her key, so he is helping her.",
            "They have lost their key , so they are helping them .",
        ),
        ("Is he ready?", "Are they ready ?"),
        ("He's got a dog.", "They 've got a dog ."),
        ("She runs a shop and sells bread.", "They run a shop and sell bread ."),
    ],
)
def test_singular_they_takes_plural_verbs(parse, text, expected):
    assert " ".join(with_singular_they(parse(text)).words) == expected
