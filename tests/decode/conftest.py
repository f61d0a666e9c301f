import numpy as np
import pytest

from kcoref.decode.decoder import Decoder
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.knowledge.source import build_source
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.models.shared.entity_layer import CLASS_COUNT, EntityLayer
from kcoref.models.shared.scores import Scores
from kcoref.text.mentions import detect_mentions


class GivenWorths:
    """A network whose F_k is the sum of what each source's value is said to be worth."""

    numpy = staticmethod(np.asarray)

    def __init__(self, knowledge, sources):
        self._worths = [[0.0, *(knowledge[s.name].get(v, 0.0) for v in s.values)] for s in sources]

    def run(self, stage, vectors, values, present):
        codes = values[0] // CLASS_COUNT
        shares = np.array(
            [[[own[c] for own, c in zip(self._worths, row, strict=True)] for row in codes]]
        )
        return shares, np.ones_like(shares)


@pytest.fixture
def decode(parse):
    """`links` gives the odds, against no antecedent, of pairs of head words; "she2" is the second
    "she". `knowledge` gives the worth of sources' values, and makes it a model of entities."""

    def decode(text, links, knowledge=None, explain=False, corrections=(), **settings):
        parsed = parse(text)
        mentions = detect_mentions(parsed)
        candidates = chain_candidates(parsed, mentions)
        words = [parsed.words[mention.head] for mention in mentions]
        nth = [f"{word}{words[:place].count(word) + 1}" for place, word in enumerate(words)]
        odds = [
            max(links.get((x, y), 1e-9) for x in (words[a], nth[a]) for y in (words[c], nth[c]))
            for a, c in zip(*candidates.pairs(), strict=True)
        ]
        layer = None
        if knowledge:
            sources = list(map(build_source, knowledge))
            vectors = np.zeros((len(mentions), 1))
            layer = EntityLayer(sources, 1e-3, 6, GivenWorths(knowledge, sources), vectors)
            settings |= {"sources": sources, "pool": True, "kinds": Kinds(load_lexicon())}
        scores = Scores(parsed, mentions, candidates, np.log(odds), entity_layer=layer)
        return Decoder(**settings).decode(scores, "", explain=explain, corrections=corrections)

    return decode
