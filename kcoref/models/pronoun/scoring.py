"""The pronoun model's scores: biLSTM, span vectors, F_c, pruning, F_k."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.document import Parse
from kcoref.models.shared.buckets import (
    BUCKET_COUNT,
    bucket,
    identities,
    same_if_known,
    signed_bucket,
)
from kcoref.models.shared.candidates import Candidates, window_candidates
from kcoref.models.shared.knowledge_layer import KnowledgeLayer
from kcoref.models.shared.network import Array, Network
from kcoref.models.shared.pruning import knowledge_values
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.windows import Windower
from kcoref.text.mentions import Mention, detect_mentions

BLOCK = 256  # pronouns at a time, which bounds memory
BATCH_WORDS = 2000
PADDING_ALLOWED = 1.5


def pair_feature_sizes(genres: Sequence[str]) -> list[int]:
    """Same speaker, genre, and the distance in mentions, words and sentences."""
    return [3, len(genres) + 1, 2 * BUCKET_COUNT, 2 * BUCKET_COUNT, 3]


@dataclass(frozen=True)
class Problem:
    """A document with its pronouns and their candidates."""

    parse: Parse
    mentions: Sequence[Mention]
    candidates: Candidates


@dataclass(frozen=True)
class TwoLayerScorer:
    knowledge: KnowledgeLayer
    genres: Sequence[str]
    concatenate: bool  # the paper's Feature Concatenation: knowledge as input to F_c, and no F_k

    def score(self, network: Network, problems: Sequence[Problem], words: Array) -> list[Scores]:
        """`words` is (words, dimensions): the documents' word vectors, one after another."""
        return [
            scores if self.concatenate else self.knowledge.apply(network, scores, vectors)
            for scores, vectors in self.first_layer(network, problems, words)
        ]

    def first_layer(
        self, network: Network, problems: Sequence[Problem], words: Array
    ) -> Iterator[tuple[Scores, Array]]:
        """Each document's F_c, and its mentions' vectors."""
        firsts = np.cumsum([0, *(len(problem.parse) for problem in problems)])[:-1].tolist()
        sentences = [
            (first + start, first + end)
            for problem, first in zip(problems, firsts, strict=True)
            for start, end in _sentences_in_use(problem)
        ]
        states, place = _run_lstm(network, words, sentences)
        for problem, first in zip(problems, firsts, strict=True):
            yield self._score(network, problem, words, states, first, place)

    def _score(
        self,
        network: Network,
        problem: Problem,
        words: Array,
        states: Array,
        first: int,
        place: np.ndarray,
    ) -> tuple[Scores, Array]:
        parse, mentions, candidates = problem.parse, problem.mentions, problem.candidates
        if not candidates.mask.any():
            return Scores(parse, mentions, candidates, np.zeros(0, dtype=np.float32)), None
        used = np.unique(candidates.pairs())
        starts, ends, heads = np.array([mention[:3] for mention in mentions]).T

        def describe(block: np.ndarray) -> Array:
            widths = ends[block] - starts[block]
            steps = np.arange(widths.max())
            inside = first + starts[block, None] + np.minimum(steps, widths[:, None] - 1)
            tokens, local = np.unique(inside, return_inverse=True)
            return network.run(
                "spans",
                words=words[tokens],
                states=states[place[tokens]],
                inside=local.reshape(inside.shape),
                mask=steps < widths[:, None],
                widths=bucket(widths - 1),
            )[0]

        blocks = np.split(used, range(4 * BLOCK, len(used), 4 * BLOCK))
        described = network.concatenate(list(network.map(describe, blocks)))
        vectors = described[used.searchsorted(np.arange(len(mentions))).clip(max=len(used) - 1)]
        speakers = identities([parse.speakers[head] for head in heads])
        sentences = np.array(parse.sentence_of)[heads]
        genre = self.genres.index(parse.genre) + 1 if parse.genre in self.genres else 0

        def score_block(row: int) -> Array:
            p, c = candidates.pairs(slice(row, row + BLOCK))
            columns = [
                same_if_known(speakers[p], speakers[c]),
                np.full(len(p), genre),
                signed_bucket(p - c),
                signed_bucket(heads[p] - heads[c]),
                sentences[p] - sentences[c],
            ]
            if self.concatenate:
                columns += list(knowledge_values(self.knowledge.sources, parse, mentions, p, c).T)
            own, local = np.unique([p, c], return_inverse=True)
            features, pairs = np.stack(columns, 1), local.reshape(2, -1)
            return network.run("pairs", vectors=vectors[own], pairs=pairs, features=features)[0]

        scored = network.map(score_block, range(0, len(candidates.anaphors), BLOCK))
        return Scores(parse, mentions, candidates, network.concatenate(list(scored))), vectors


@dataclass(frozen=True)
class EncodingScorer:
    """With the frozen transformer as one more stage, as a bundle has it."""

    windower: Windower
    window_size: int
    layers: TwoLayerScorer

    def score(self, network: Network, parses: Sequence[Parse]) -> list[Scores]:
        return [self._score(network, parse) for parse in parses]

    def _score(self, network: Network, parse: Parse) -> Scores:
        mentions, windows = detect_mentions(parse), self.windower.windows(parse, self.window_size)
        words = network.encode(
            [{"pieces": window.pieces} for window in windows],
            lambda index, states: states[windows[index].first_pieces],
        )
        problem = Problem(parse, mentions, window_candidates(parse, mentions))
        vectors = network.concatenate(words or [np.zeros((0, 0))])
        return self.layers.score(network, [problem], vectors)[0]


def _sentences_in_use(problem: Problem) -> list[tuple[int, int]]:
    of = problem.parse.sentence_of
    mentions = [problem.mentions[index] for index in np.unique(problem.candidates.pairs())]
    used = {s for mention in mentions for s in range(of[mention.start], of[mention.end - 1] + 1)}
    return [problem.parse.sentences[index] for index in sorted(used)]


def _run_lstm(
    network: Network, words: Array, sentences: list[tuple[int, int]]
) -> tuple[Array, np.ndarray]:
    """States a sentence at a time, batched by length, and each word's row among them."""
    place = np.zeros(len(words), dtype=np.int64)
    sentences = sorted(sentences, key=lambda span: span[0] - span[1])
    outputs, done = [], 0
    while sentences:
        longest = sentences[0][1] - sentences[0][0]
        lengths = np.array([end - start for start, end in sentences[: BATCH_WORDS // longest]])
        padded = longest * np.arange(1, len(lengths) + 1)
        lengths = lengths[padded <= PADDING_ALLOWED * lengths.cumsum()]
        starts = np.array([start for start, _ in sentences[: len(lengths)]])
        del sentences[: len(lengths)]
        steps = np.arange(longest)
        mask = steps < lengths[:, None]
        tokens = starts[:, None] + steps * mask
        backwards = np.where(mask, lengths[:, None] - 1 - steps, steps)
        (states,) = network.run("sentences", words=words[tokens], backwards=backwards)
        outputs.append(states[mask])
        place[tokens[mask]] = done + np.arange(mask.sum())
        done += mask.sum()
    return network.concatenate(outputs) if outputs else words, place
