"""The mention ranker of Clark and Manning (2016)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator
from torch import Tensor

from kcoref.decode.decoder import Decoder
from kcoref.metrics.coreference import CorefCounts
from kcoref.metrics.ranker import count_labelled_chains
from kcoref.models.ranker.features import RankerFeatures
from kcoref.models.ranker.layers import RankerNetwork
from kcoref.models.ranker.mentions import ranker_candidates, ranker_mentions
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.labels import Labels, align, label
from kcoref.models.shared.scores import Scores
from kcoref.text.mentions import Mention
from kcoref.training.coref_model import CorefModel
from kcoref.training.objectives import Objective
from kcoref.training.reader import Example
from kcoref.training.word_vectors import WordVectors


@Model.register("kcoref_ranker")
class RankerModel(CorefModel):
    """The defaults are the paper's. docs/ranker.md explains each argument."""

    uses_detected_mentions = False

    def __init__(
        self,
        vocab: Vocabulary,
        word_vectors: WordVectors,
        objective: Objective,
        genres: list[str] = [],  # noqa: B006
        word_size: int = 50,
        hidden: list[int] = [1000, 500, 500],  # noqa: B006
        word_dropout: float = 0.5,
        dropout: float = 0.5,
        nearest: int = 50,
        farthest_match: int = 500,
        wrong_pair_rate: float = 1.0,
        initializer: InitializerApplicator = InitializerApplicator(),  # noqa: B008
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not hidden or min(*hidden, word_size, nearest) < 1 or not 0 < wrong_pair_rate <= 1:
            raise ConfigurationError(
                "hidden, word_size and nearest must be positive, and wrong_pair_rate in (0, 1]"
            )
        self.word_vectors = word_vectors
        self.network = RankerNetwork(
            input_size=word_vectors.size,
            word_size=word_size,
            genres=[genre.lower() for genre in genres],
            hidden=hidden,
            word_dropout=word_dropout,
            dropout=dropout,
        )
        self._objective, self._wrong_pair_rate = objective, wrong_pair_rate
        self._reach = nearest, farthest_match
        self._counts = CorefCounts()
        initializer(self)

    @property
    def decoder(self) -> Decoder:
        return Decoder()

    def forward(
        self, examples: Sequence[Example], text: TextFieldTensors | None = None
    ) -> dict[str, Any]:
        vectors = self.word_vectors(examples, text).split([len(e.parse) for e in examples])
        detached, losses = [], []
        for example, words in zip(examples, vectors, strict=True):
            scores, loss = self._rank(example, words)
            detached.append(scores)
            losses += loss
            if example.document.gold and not self.training:
                result = self.decoder.decode(scores, example.document.id)
                self._counts += count_labelled_chains(example.document, result)
        return self.output(examples, detached, losses)

    def _rank(self, example: Example, words: Tensor) -> tuple[Scores, list[Tensor]]:
        mentions, candidates, features, labels = example.arrays(_arrays, *self._reach)
        if features is None:
            return Scores(example.parse, mentions, candidates, np.zeros(0, dtype=np.float32)), []
        if labels and self.training:
            candidates = candidates.keeping(self._pairs_to_learn_from(labels))
        options = self.network(words, features, candidates)
        with torch.no_grad():  # decoding holds "no antecedent" at 0
            links = (options[:, 1:] - options[:, :1]).cpu().numpy()[candidates.mask]
        losses = [self._objective(options, labels)] if labels else []
        return Scores(example.parse, mentions, candidates, links), losses

    def _pairs_to_learn_from(self, labels: Labels) -> np.ndarray:
        drawn = np.random.random(labels.wrong.shape) < self._wrong_pair_rate
        return (labels.right | (labels.wrong & drawn))[:, 1:]

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        counts = self._counts
        if reset:
            self._counts = CorefCounts()
        if self.training:
            return {}
        figures = {f"{name}_f1": metric.f1 for name, metric in vars(counts).items()}
        return figures | {"conll_f1": counts.conll_f1}


def _arrays(
    example: Example, nearest: int, farthest_match: int
) -> tuple[list[Mention], Candidates, RankerFeatures | None, Labels | None]:
    parse, gold = example.parse, example.document.gold
    mentions = ranker_mentions(parse) if example.detected else example.mentions
    candidates = ranker_candidates(parse, mentions, nearest=nearest, farthest_match=farthest_match)
    if not mentions:
        return mentions, candidates, None, None
    labels = label(parse, mentions, candidates, align(parse, mentions, gold)) if gold else None
    return mentions, candidates, RankerFeatures(parse, mentions), labels
