"""A parse -> the arrays that the resolver's stages read."""

import numpy as np

from kcoref.document import Parse
from kcoref.models.resolver.candidates import chain_candidates
from kcoref.models.resolver.features import FeatureSet, computed
from kcoref.models.resolver.mention_table import MentionTable
from kcoref.models.shared.network import Inputs
from kcoref.models.shared.windows import Window
from kcoref.text.mentions import detect_mentions
from kcoref.text.quotes import find_quotes


class ResolverInputs:
    """Pairs are too many to keep, so their features are made when asked for."""

    def __init__(self, parse: Parse, features: FeatureSet) -> None:
        quotes = find_quotes(parse)
        self.parse, self.mentions = parse, detect_mentions(parse)
        self.candidates = chain_candidates(parse, self.mentions)
        self.table = MentionTable(parse, self.mentions, quotes)
        self.word_features = computed(features.words, parse, quotes)
        self.mention_features = computed(features.mentions, self.table)
        self.by_head = np.argsort(self.table.heads, kind="stable")
        self._sorted_heads, self._pair_features = self.table.heads[self.by_head], features.pairs

    def mentions_in(self, window: Window) -> np.ndarray:
        return self.by_head[slice(*self._sorted_heads.searchsorted(window.words))]

    def for_encoder(self, window: Window) -> Inputs:
        words = np.pad(self.word_features[slice(*window.words)], ((1, 0), (0, 0)))
        return {"pieces": window.pieces, "features": words[window.word_of_piece]}

    def for_mentions(self, window: Window) -> Inputs:
        (start, end), own, table = window.words, self.mentions_in(window), self.table
        spans = np.stack([table.starts[own], table.heads[own], table.ends[own] - 1], 1)
        return {
            "first_pieces": window.first_pieces,
            "spans": spans.clip(start, end - 1) - start,
            "features": self.mention_features[own],
        }

    def pair_features(self, anaphors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        return computed(self._pair_features, self.table, anaphors, candidates)
