import pytest

from kcoref.document import Gold
from kcoref.metrics.mistakes import mistakes
from kcoref.result import Antecedent, Pronoun, Resolution

TEXT = 'Olga met Vera. She sang, and she said "it rains".'
OLGA, VERA, SHE, SANG, AGAIN, IT = (0, 4), (9, 13), (15, 18), (19, 23), (29, 32), (39, 41)


@pytest.mark.parametrize(
    ("gold", "given", "causes"),
    [
        ((OLGA, SHE, AGAIN), {SHE: OLGA, AGAIN: OLGA}, []),
        ((OLGA, SHE, AGAIN), {SHE: VERA, AGAIN: VERA}, ["wrong_link", "broken_chain"]),
        ((OLGA, SHE), {}, ["no_answer"]),
        ((SHE, AGAIN), {SHE: OLGA}, ["false_link"]),
        ((OLGA, VERA), {IT: VERA}, ["empty_it in dialogue"]),
        ((SANG, IT), {}, ["missed_mention in dialogue"]),
    ],
)
def test_each_mistake_has_one_cause(parse, gold, given, causes):
    pronouns = tuple(
        Pronoun(span, "", 1.0, (Antecedent(given[span], ""),) if span in given else (), None)
        for span in (SHE, AGAIN, IT)
    )
    clusters = tuple((noun, *(p for p in given if given[p] == noun)) for noun in {*given.values()})
    found = mistakes(Resolution("", TEXT, clusters, pronouns, parse(TEXT)), Gold((gold,)))
    assert [m.cause + " in dialogue" * m.in_dialogue for m in found] == causes
