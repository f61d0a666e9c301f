import pytest

from kcoref.metrics.links import cluster_mates
from kcoref.models.shared.candidates import Candidates
from kcoref.research.baselines.sieve import sieve
from kcoref.text.mentions import detect_mentions


@pytest.mark.parametrize(
    ("text", "first", "second", "together"),
    [
        ("A red van stopped. Olga saw a red van.", "A red van", "a red van", True),
        ("Olga, the baker, sang.", "Olga, the baker", "the baker", True),
        ("Olga is a baker.", "Olga", "a baker", True),
        ("The United Nations met. The UN voted.", "The United Nations", "The UN", True),
        ("The old bridge fell. Olga saw the bridge.", "The old bridge", "the bridge", True),
        (
            "The old bridge fell. Olga saw the new bridge.",
            "The old bridge",
            "the new bridge",
            False,
        ),
        ("The old bridge fell. Olga saw a bridge.", "The old bridge", "a bridge", False),
        ("Olga Marsh sang. We thanked Olga.", "Olga Marsh", "Olga", True),
        ("The man met Olga. She sang.", "Olga", "She", True),
        ("The man met Olga. She sang.", "The man", "She", False),
        ("The dogs saw a kettle. It boiled.", "a kettle", "It", True),
        ("Vera met Olga. She sang.", "Vera", "She", True),  # the subject comes first
        ("Olga sang. Rain fell. Snow fell. Winds blew. She left.", "Olga", "She", False),
        ("The nurse came. He sat. She left.", "The nurse", "She", False),  # pooled gender
    ],
)
def test_each_pass(parse, text, first, second, together):
    parsed = parse(text)
    mentions = detect_mentions(parsed)
    texts = [text[slice(*parsed.char_span(mention.span))] for mention in mentions]
    entity = dict(zip(texts, sieve(parsed, mentions), strict=True))
    assert (entity[first] == entity[second]) == together


def test_a_cluster_predicts_its_candidates_and_no_padding():
    candidates = Candidates.from_rows([3, 4], [[0, 1, 2], [1]])
    chosen = cluster_mates([7, -1, 7, 7, -1], candidates)
    assert chosen.tolist() == [[True, False, True], [False, False, False]]
