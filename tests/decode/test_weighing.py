"""F_k on entities: what each source says, and what linking does with it."""

import pytest

from kcoref.knowledge.entity_sources.wording import compare_names
from kcoref.knowledge.facts import Name
from kcoref.rewrite.edits import rewrite

NEUTRAL = {"prominence": {}}


def chains(result):
    return [[result.text[a:b] for a, b in cluster] for cluster in result.clusters]


def answers(result):
    return [[antecedent.text for antecedent in p.antecedents] for p in result.pronouns]


@pytest.mark.parametrize(
    ("source", "value", "text", "links"),
    [
        ("name_match", "other title", "Mr. Gale ate. Mrs. Gale left.", {("Gale2", "Gale1"): 9}),
        ("name_match", "other first name", "Tom Gale ate. Bill Gale left.", {("Gale", "Gale"): 9}),
        (
            "name_match",
            "part of a person's",
            "Dr. Ann Gale ate. We saw Gale.",
            {("Gale", "Gale"): 9},
        ),
        (
            "name_match",
            "acronym",
            "The Port Authority met. We sued the PA.",
            {("PA", "Authority"): 9},
        ),
        ("modifiers", "contrast", "Take the red bag. Drop the blue bag.", {("bag", "bag"): 9}),
        ("modifiers", "bare", "Take the red bag. Drop the bag.", {("bag", "bag"): 9}),
        (
            "modifiers",
            "in its name",
            "We saw Yale University. The university grew.",
            {("university", "University"): 9},
        ),
        ("binding", "named below", "Carl Dunn came. He owes Carl money.", {("He", "Dunn"): 9}),
        ("binding", "its subject", "The dog bit it.", {("it", "dog"): 9}),
        ("binding", "its phrase", "Ann saw his father.", {("his", "father"): 9}),
        ("entity_number", "mismatch", "The dogs ran. It fell.", {("It", "dogs"): 9}),
        ("entity_kind", "other gender", "My aunt ran. He fell.", {("He", "aunt"): 9}),
        ("speaking", "tagged", 'Tom Lee sat. "He is late," said Tom.', {("He", "Lee"): 9}),
        ("spoken_to", "now", '"Come in, Mary, she is here."', {("she", "Mary"): 9}),
        ("recency", "2-3 sentences", "Ann ran. Rain fell. She slept.", {("She", "Ann"): 9}),
        ("noun_fit", "best", "Ann ran. She slept.", {("She", "Ann"): 99}),
    ],
)
def test_a_value_that_counts_against_a_link_undoes_it(decode, source, value, text, links):
    assert len(decode(text, links, {source: {}}).clusters) == 1
    assert decode(text, links, {source: {value: -9}}).clusters == ()


def test_an_entity_remembers_its_pronouns_beyond_the_nearest_mention(decode):
    text = "The pilot said she was late. The pilot met the cook. He waved."
    links = {
        ("she", "pilot1"): 99,
        ("pilot2", "pilot1"): 99,
        ("He", "pilot2"): 9,
        ("He", "cook"): 3,
    }
    assert answers(decode(text, links, NEUTRAL))[1] == ["The pilot"]
    result = decode(text, links, {"pronouns_so_far": {"other gender once": -3}}, explain=True)
    assert answers(result)[1] == ["the cook"]
    assert result.pronouns[1].reason == (
        "It stands for “the cook”. The context favoured “The pilot”, "
        "but “pilot” has had a pronoun of the other gender."
    )
    pilot = next(c for c in result.pronouns[1].candidates if c.span[0] == 29)
    assert (pilot.knowledge_score, pilot.chosen) == (-3, False)


@pytest.mark.parametrize("odds", [1e5, 500])  # at the lower ones, pruning alone would drop Peter
def test_the_gender_prior_turns_a_pronoun_to_the_name_that_fits(decode, odds):
    text, links = "Laura wrote to Peter. He left.", {("He", "Laura"): 1e6, ("He", "Peter"): odds}
    assert answers(decode(text, links, {"entity_kind": {}})) == [["Laura"]]
    result = decode(text, links, {"entity_kind": {}}, explain=True, gender_prior=9)
    assert answers(result) == [["Peter"]]
    assert result.pronouns[0].reason.endswith("but “Laura” has the other gender.")


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Laura wrote a letter. He left.", {("He", "Laura"): 9, ("He", "letter"): 1}),
        (
            "Laura said he was late. Peter waved. He left.",
            {("he", "Laura"): 99, ("He", "Laura"): 9, ("He", "Peter"): 3},
        ),
    ],
    ids=["nobody else", "already he"],
)
def test_the_gender_prior_gives_way_to_the_text(decode, text, links):
    assert answers(decode(text, links, {"entity_kind": {}}, gender_prior=9))[-1] == ["Laura"]


def test_a_source_on_mentions_is_shown_the_entitys_noun(decode):
    links = {("they1", "dog"): 9999, ("they2", "they1"): 9}
    result = decode("The dog ran, they say, and they fell.", links, {"plurality": {"mismatch": -5}})
    assert answers(result) == [["The dog"], []]


def test_one_missed_link_does_not_split_a_name(decode):
    text, links = "Mary sang. A girl danced. Mary bowed.", {("Mary2", "girl"): 9}
    assert chains(decode(text, links, NEUTRAL)) == [["Mary", "A girl", "Mary"]]
    apart = decode(text, {}, NEUTRAL, corrections=[((26, 30), None)])
    assert apart.clusters == ()


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        (
            "We sued the Port Authority (PA). Then the PA paid.",
            ["the Port Authority", "PA", "the PA"],
        ),
        ("They keep goats and sheep. The latter give wool.", ["sheep", "The latter"]),
        ("Hello, my name is Rosa Quill.", ["my", "Rosa Quill"]),
        ("I shall come.\n\nYours,\nMary", ["I", "Mary"]),
    ],
)
def test_links_that_the_text_states(decode, text, chain):
    assert chains(decode(text, {}, NEUTRAL)) == [chain]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary plays the cello. John is a poet. They met in May.", ["Mary", "John"]),
        ("We tested Firefox against Chrome. They both passed.", ["Firefox", "Chrome"]),
        (
            "The kettle is new. The toaster is old. They share a socket.",
            ["The kettle", "The toaster"],
        ),
        ("Mary left. The roof leaked. They say so.", []),
    ],
)
def test_they_sums_up_entities_of_a_kind(decode, text, expected):
    assert answers(decode(text, {}, NEUTRAL))[-1] == expected


@pytest.mark.parametrize(("odds", "name"), [(99, "Mary Jones"), (2, "The pilot")])
def test_rewriting_uses_the_entitys_name_where_that_is_sure(decode, odds, name):
    links = {("pilot", "Jones"): odds, ("She", "pilot"): 99}
    result = decode("Mary Jones flew. The pilot landed. She waved.", links, NEUTRAL)
    assert rewrite(result).text.endswith(f"landed. {name} waved.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Olga and Vera came. They sang.", "Olga and Vera"),
        ("Olga and Vera came. She sang.", "Vera"),
    ],
)
def test_they_takes_a_whole_coordination(decode, text, expected):
    result = decode(text, {("They", "Vera"): 9, ("She", "Vera"): 9}, {"recency": {}})
    assert [antecedent.text for antecedent in result.pronouns[0].antecedents] == [expected]


def test_a_full_stop_that_is_tagged_as_a_name_has_no_initial():
    one, other = Name("", ("ab",)), Name("", ("alpha", "", "beta"))
    assert compare_names(one, other, of_people=False) == "acronym"


def test_without_a_rival_f_k_is_zero(decode):
    """The pruning threshold is 1 in 1,000."""
    against = {"entity_kind": {"other gender": -20}}
    assert answers(decode("My aunt ran. He fell.", {("He", "aunt"): 900}, against)) == [[], []]
    sure = decode("My aunt ran. He fell.", {("He", "aunt"): 1100}, against, explain=True)
    assert answers(sure) == [[], ["My aunt"]]
    evidence = sure.pronouns[1].candidates[0].knowledge["entity_kind"]
    assert (evidence.value, evidence.weight, evidence.score) == ("other gender", 0, 0)


def test_a_name_later_in_the_clause_is_no_introduction(decode):
    assert decode("It is the same, I am convinced: Milan or Rome.", {}, NEUTRAL).clusters == ()


def test_someone_who_is_addressed_is_not_introduced(decode):
    assert decode("Yes, here I am, Sophia, quite ready.", {}, NEUTRAL).clusters == ()


def _following(*pronouns):
    return {(pronoun, "pilot"): 99 for pronoun in pronouns}


def test_a_settled_gender_keeps_out_the_other(decode):
    text = "The pilot met the cook. " + "She ran. " * 5 + "He waved."
    links = _following("She", "He") | {("He", "cook"): 3}
    he = decode(text, links, NEUTRAL, explain=True, threshold=0.0).pronouns[-1]
    assert he.antecedents[0].text == "the cook"
    assert he.probability < 0.1  # the model had little faith in that one
    assert he.reason.endswith("favoured “The pilot”, but “pilot” has been “she” so far.")


def test_he_and_she_from_the_start_stay_one_person(decode):
    text = "The pilot came. She ran. He sat. " + "She ran. " * 5 + "He waved."
    assert answers(decode(text, _following("She", "He"), NEUTRAL)) == [["The pilot"]] * 8


def test_the_texts_gender_for_a_name_outlasts_the_lexicons(decode):
    text = "Mary Gale came. " + "He ran. " * 5 + "Mary waved."
    links = {("He", "Gale"): 99, ("Mary", "Gale"): 99}
    assert len(decode(text, links, NEUTRAL).clusters[0]) == 7


@pytest.mark.parametrize(
    ("text", "heads", "sizes"),
    [
        ("Mary sang. Mary ate. Jane came. Jane left.", ("Jane2", "Mary2"), [2, 2]),
        ("Mr. Gale sang. Mr. Gale ate. Mrs. Gale left.", ("Gale3", "Gale2"), [2]),
        ("Mary sang. Mary ate. Polly left.", ("Polly", "Mary2"), [3]),
    ],
)
def test_one_link_does_not_merge_two_who_have_their_own_names(decode, text, heads, sizes):
    assert list(map(len, decode(text, {heads: 99}, NEUTRAL).clusters)) == sizes


@pytest.mark.parametrize(("odds", "expected"), [(1.5, "Ann"), (99, "The baker")])
@pytest.mark.parametrize("rain", [0, 300])  # mentions before, to go round the table of chances
def test_a_doubtfully_linked_noun_is_passed_over(decode, odds, expected, rain):
    text = "Rain fell. " * rain + "Ann ran. The baker ate. She slept, and she snored."
    links = {("baker", "Ann"): odds, ("She", "Ann"): 999, ("she", "She"): 999}
    result = decode(text, links, NEUTRAL)
    assert chains(result) == [["Ann", "The baker", "She", "she"]]
    assert answers(result) == [[expected], [expected]]


def test_a_pronoun_keeps_the_doubtfully_linked_noun_that_it_has_chosen(decode):
    links = {("baker", "Ann"): 1.5, ("She", "baker"): 999}
    assert answers(decode("Ann ran. The baker ate. She slept.", links, NEUTRAL)) == [["The baker"]]
