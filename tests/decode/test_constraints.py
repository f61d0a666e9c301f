"""Whatever the scores are, the user's names hold."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kcoref.decode.constraints import Constraints
from kcoref.decode.decoder import Decoder
from kcoref.document import Person, Turn
from kcoref.knowledge.cast import cast_of
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.models.shared.scores import Scores
from kcoref.text.mentions import detect_mentions

PEOPLE = [Person("Maria Lopez", ("he",), ("Mari",)), Person("John", ("she", "they"))]
FIRST = "A doctor said she met Maria Lopez, and I thanked him for my lunch. "
SECOND = (
    "When they saw me, John and Mari hid it. He told her that the doctor likes Lopez. I know John."
)


def decode(parsed, score):
    mentions = detect_mentions(parsed)
    candidates = chain_candidates(parsed, mentions)
    words = [parsed.words[mention.head] for mention in mentions]
    context = [score(words[a], words[c]) for a, c in zip(*candidates.pairs(), strict=True)]
    scores = Scores(parsed, mentions, candidates, np.array(context, dtype=np.float32))
    constraints = Constraints(cast_of(parsed, PEOPLE, load_lexicon()), {"": scores})
    decoder = Decoder(pool=True, kinds=Kinds(load_lexicon()))
    return decoder.decode(scores, "", explain=True, constraints=constraints)


def chains(result):
    return [[result.text[start:end] for start, end in cluster] for cluster in result.clusters]


@pytest.fixture(scope="module")
def dialogue(parse):
    turns = Turn((0, len(FIRST)), "john"), Turn((len(FIRST), len(FIRST + SECOND)), "Guest")
    return parse(FIRST + SECOND, turns=turns)


@given(seed=st.integers(0, 10**6), bias=st.sampled_from([-20, -5, 0, 20]))
def test_no_scores_can_break_the_names(dialogue, seed, bias):
    random = np.random.default_rng(seed)
    result = decode(dialogue, lambda *_: random.normal(bias, 5))
    maria, john, guest = (
        next(chain for chain in chains(result) if word in chain) for word in ("Mari", "John", "me")
    )
    assert {"Maria Lopez", "Mari", "Lopez"} <= set(maria)
    assert not {"she", "her", "they", "it", "John", "I", "my", "me", "John and Mari"} & set(maria)
    assert [word for word in john if word in ("I", "my", "me", "John")] == [
        "I",
        "my",
        "John",
        "John",
    ]
    assert not {"him", "He", "it"} & set(john)
    assert [word for word in guest if word in ("I", "my", "me")] == ["me", "I"]
    spans = [span for cluster in result.clusters for span in cluster]
    assert len(spans) == len(set(spans))


def test_the_next_best_wins_and_the_explanation_says_why(parse):
    links = {("She", "Maria"): 9, ("She", "nurse"): 2}
    (she,) = decode(
        parse("A nurse saw Maria. She left."), lambda *pair: links.get(pair, -9)
    ).pronouns
    assert [antecedent.text for antecedent in she.antecedents] == ["A nurse"]
    assert [(c.text, c.context_score, c.score) for c in she.candidates] == [
        ("A nurse", 2, 2),
        ("Maria", 9, -991),
    ]
    evidence = she.candidates[1].knowledge["names"]
    assert (evidence.value, evidence.fact) == ("ruled out", "Maria Lopez is listed as he")


def test_a_chain_cannot_carry_the_wrong_pronoun_to_a_name(parse):
    links = {("She", "nurse"): 9, ("Maria", "nurse"): 9}
    result = decode(parse("A nurse came. She waved. Maria left."), lambda *p: links.get(p, -9))
    assert chains(result) == [["A nurse", "She"]]


def test_a_speakers_i_is_certain_even_where_the_name_is_no_candidate(parse):
    result = decode(parse("I won. Ask Mari.", turns=(Turn((0, 6), "Maria Lopez"),)), lambda *_: -9)
    (i,) = result.pronouns
    assert (i.antecedents[0].text, i.probability) == ("Mari", 1.0)
    assert (i.candidates[0].text, i.candidates[0].knowledge["names"].value) == ("Mari", "speaker")


@pytest.mark.parametrize(("score", "expected"), [(9, ["John"]), (-9, ["Maria", "John"])])
def test_they_is_one_who_uses_it_or_else_the_couple(parse, score, expected):
    parsed = parse("Maria thanked John. They smiled.")
    result = decode(parsed, lambda *pair: score if pair == ("They", "John") else -9)
    assert [antecedent.text for antecedent in result.pronouns[0].antecedents] == expected
