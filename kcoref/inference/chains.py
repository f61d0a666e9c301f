"""The resolver's way through: one encoder, a mention ranker for F_c, and F_k for pronouns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kcoref.document import Parse
from kcoref.features.candidates import chain_candidates
from kcoref.features.pairs import MentionTable
from kcoref.features.windows import Window, Windower
from kcoref.features.words import word_features
from kcoref.inference.network import Array, Inputs, Network
from kcoref.inference.scores import Scores
from kcoref.inference.weighing import KnowledgeLayer
from kcoref.syntax.appositions import cut_apart, find_appositions
from kcoref.syntax.mentions import Mention, detect_mentions
from kcoref.syntax.quotes import find_quotes

REACH_LEFT, REACH_RIGHT = 16, 40  # a mention's possible boundaries, counted from its head
BLOCK = 96  # anaphors at a time, so that their pairs stay in the processor's cache


class _Text:
    """A document's features."""

    def __init__(self, parse: Parse) -> None:
        quotes = find_quotes(parse)
        self.parse, self.mentions = parse, detect_mentions(parse)
        self.words = word_features(parse, quotes)
        self.table = MentionTable(parse, self.mentions, quotes)
        self.features = self.table.mentions()
        self.by_head = np.argsort(self.table.heads, kind="stable")
        self.sorted_heads = self.table.heads[self.by_head]

    def encoder_inputs(self, window: Window) -> Inputs:
        words = np.pad(self.words[slice(*window.words)], ((1, 0), (0, 0)))
        return {"pieces": window.pieces, "features": words[window.word_of_piece]}

    def mention_inputs(self, window: Window) -> Inputs:
        start, end = window.words
        own = self.by_head[slice(*self.sorted_heads.searchsorted(window.words))]
        table = self.table
        spans = np.stack([table.starts[own], table.heads[own], table.ends[own] - 1], 1)
        return {
            "first_pieces": window.first_pieces,
            "spans": spans.clip(start, end - 1) - start,
            "features": self.features[own],
        }


@dataclass(frozen=True)
class ChainScorer:
    windower: Windower
    window_size: int
    knowledge: KnowledgeLayer

    def score(self, network: Network, parses: Sequence[Parse]) -> list[Scores]:
        texts = list(map(_Text, parses))
        windows = [
            (text, window)
            for text in texts
            for window in self.windower.windows(text.parse, self.window_size)
            if np.ptp(text.sorted_heads.searchsorted(window.words))  # it holds a mention
        ]

        def describe(index: int, states: Array) -> Sequence[Array]:
            text, window = windows[index]
            return network.run("mentions", states=states, **text.mention_inputs(window))

        described: dict[_Text, list[Sequence[Array]]] = {text: [] for text in texts}
        inputs = [text.encoder_inputs(window) for text, window in windows]
        for (text, _), outputs in zip(windows, network.encode(inputs, describe), strict=True):
            described[text].append(outputs)
        return [self._link(network, text, described.pop(text)) for text in texts]

    def _link(self, network: Network, text: _Text, described: list[Sequence[Array]]) -> Scores:
        candidates = chain_candidates(text.parse, text.mentions)
        if not text.mentions:
            return Scores(text.parse, [], candidates, np.zeros(0, dtype=np.float32))
        in_order = text.by_head.argsort()
        parts = [list(part) for part in zip(*described, strict=True)]
        described.clear()
        vectors, starts, ends = (network.concatenate(parts.pop(0))[in_order] for _ in range(3))

        def score_block(first: int) -> Array:
            anaphors, others = candidates.pairs(slice(first, first + BLOCK))
            used, local = np.unique([anaphors, others], return_inverse=True)
            features = text.table.pairs(anaphors, others)
            pairs = local.reshape(2, -1)
            return network.run("pairs", vectors=vectors[used], pairs=pairs, features=features)[0]

        blocks = network.map(score_block, range(0, len(text.mentions), BLOCK))
        context = network.concatenate(list(blocks))
        scores = Scores(text.parse, text.mentions, candidates, context, edges=(starts, ends))
        return self.knowledge.apply(network, scores, vectors)


def with_learned_boundaries(scores: Scores) -> Scores:
    """Each mention's best start and end, with an apposition as two. None get the same span."""
    if scores.edges is None:
        return scores
    lefts, rights = (edge.argmax(1).tolist() for edge in scores.edges)
    taken = {mention.span for mention in scores.mentions}
    mentions: list[Mention] = []
    for mention, left, right in zip(scores.mentions, lefts, rights, strict=True):
        start, end = mention.head - left, mention.head + right + 1
        if mention.kind != "pronoun" and (start, end) not in taken:
            taken.add((start, end))
            mention = mention._replace(start=start, end=end)
        mentions.append(mention)
    appositions = find_appositions(scores.parse, scores.mentions)
    mentions = cut_apart(scores.parse, mentions, appositions)
    return replace(scores, mentions=mentions, edges=None, appositions=appositions)
