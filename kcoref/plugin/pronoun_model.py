"""The two-layer model of Zhang, Song and Song (2019)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator

from kcoref.features.candidates import Candidates, window_candidates
from kcoref.features.labels import label
from kcoref.inference.decoding import Decoder
from kcoref.inference.scores import total_scores
from kcoref.inference.two_layer import Problem, TwoLayerScorer, pair_feature_sizes
from kcoref.inference.weighing import KnowledgeLayer
from kcoref.metrics.links import count_links, link_scores
from kcoref.nn.context_scorer import LevelledContextScorer
from kcoref.nn.knowledge_attention import KnowledgeAttention
from kcoref.nn.network import TorchNetwork, option_scores
from kcoref.nn.objectives.likelihood import likelihood_loss
from kcoref.nn.sentence_encoder import SentenceEncoder
from kcoref.nn.span_encoder import SpanEncoder
from kcoref.plugin.assets import Assets
from kcoref.plugin.base import CorefModel
from kcoref.plugin.reader import Example
from kcoref.plugin.word_vectors import WordVectors

_LEVEL_STEPS = sorted((half / 2 for half in range(-6, 9)), key=abs)  # of equals, the smallest


@Model.register("kcoref_pronoun")
class PronounModel(CorefModel):
    """The defaults are the paper's sizes. docs/pronoun-model.md explains each argument."""

    def __init__(
        self,
        vocab: Vocabulary,
        word_vectors: WordVectors,
        knowledge: list[Any],
        attention: bool = True,
        concatenate: bool = False,
        pruning_threshold: float = 1e-7,
        most_survivors: int = 10,
        genres: list[str] = [],  # noqa: B006
        lstm_size: int = 200,
        lstm_layers: int = 3,
        hidden: list[int] = [150, 150],  # noqa: B006
        feature_size: int = 20,
        word_dropout: float = 0.5,
        lstm_dropout: float = 0.4,
        dropout: float = 0.2,
        candidate_dropout: float = 0.3,
        initializer: InitializerApplicator = InitializerApplicator(),  # noqa: B008
        serialization_dir: Optional[str] = None,  # noqa: UP045
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, serialization_dir=serialization_dir, **kwargs)
        sources, self.knowledge_specs = Assets(serialization_dir).knowledge(knowledge)
        layer = KnowledgeLayer(sources, pruning_threshold, most_survivors)
        self.scorer = TwoLayerScorer(layer, genres, concatenate)
        self.word_vectors, self.word_dropout = word_vectors, torch.nn.Dropout(word_dropout)
        sizes: dict[str, Any] = {"hidden": hidden, "feature_size": feature_size, "dropout": dropout}
        spans = SpanEncoder(word_size=word_vectors.size, state_size=2 * lstm_size, **sizes)
        value_counts = [len(source.values) for source in sources]
        pair_values = pair_feature_sizes(genres) + (value_counts if concatenate else [])
        stages = {
            "sentences": SentenceEncoder(
                word_size=word_vectors.size,
                hidden_size=lstm_size,
                layers=lstm_layers,
                dropout=lstm_dropout,
            ),
            "spans": spans,
            "pairs": LevelledContextScorer(span_size=spans.size, value_counts=pair_values, **sizes),
        }
        if sources and not concatenate:
            stages["knowledge"] = KnowledgeAttention(
                span_size=spans.size, value_counts=value_counts, attention=attention, **sizes
            )
        self.network = TorchNetwork(stages)
        self._candidate_dropout = candidate_dropout
        self._counts: Counter[str] = Counter()
        self._validated: list[tuple[Example, Candidates, np.ndarray]] = []
        self._has_learned = False
        initializer(self)

    @property
    def decoder(self) -> Decoder:
        return Decoder(self.scorer.knowledge.sources)

    def forward(
        self, examples: Sequence[Example], text: TextFieldTensors | None = None
    ) -> dict[str, Any]:
        self._has_learned |= self.training
        problems = list(map(self._problem, examples))
        words = self.word_dropout(self.word_vectors(examples, text))
        detached, losses = [], []
        for example, scores in zip(
            examples, self.scorer.score(self.network, problems, words), strict=True
        ):
            detached.append(self.network.detached(scores))
            gold, parse, mentions = example.document.gold, example.parse, example.mentions
            if gold is None or example.alignment is None:
                continue
            if scores.candidates.mask.any():
                labels = label(parse, mentions, scores.candidates, example.alignment)
                losses.append(likelihood_loss(option_scores(scores, knowledge=True), labels))
                if scores.weighing and self.training:  # else a pruned answer would never recover
                    losses.append(
                        0.2 * likelihood_loss(option_scores(scores, knowledge=False), labels)
                    )
            scored = example, scores.candidates, total_scores(detached[-1])
            self._counts += _count(*scored)
            if self._has_learned and not self.training:
                self._validated.append(scored)
        return self.output(examples, detached, losses)

    def _problem(self, example: Example) -> Problem:
        candidates = window_candidates(example.parse, example.mentions)
        if self.training and example.alignment:
            labels = label(example.parse, example.mentions, candidates, example.alignment)
            asked = labels.teaching if example.detected else labels.right[:, 1:].max(1)
            if not example.alignment.coverage.has_all_links:
                asked &= example.alignment.entities[candidates.anaphors] >= 0
            # With every mate present, one score above 0 would satisfy the loss.
            kept = np.random.random(candidates.table.shape) >= self._candidate_dropout
            candidates = candidates.keeping(
                kept & asked[:, None] & (labels.right | labels.wrong)[:, 1:]
            )
        return Problem(example.parse, example.mentions, candidates)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Validation within training also sets the level, so that each checkpoint has its own."""
        if reset and self._validated:
            counts = {
                step: sum((_count(*scored, step) for scored in self._validated), Counter[str]())
                for step in _LEVEL_STEPS
            }
            best = max(counts, key=lambda step: link_scores(counts[step])["all_f1"])
            self.network.get_buffer("stages.pairs.level").add_(best)
            self._counts, self._validated = counts[best], []
        metrics = link_scores(self._counts)
        if reset:
            self._counts = Counter()
        return metrics


def _count(
    example: Example, candidates: Candidates, total: np.ndarray, above: float = 0.0
) -> Counter[str]:
    gold, parse, mentions = example.document.gold, example.parse, example.mentions
    assert gold is not None
    return count_links(parse, mentions, candidates, total > above, gold, detected=example.detected)
