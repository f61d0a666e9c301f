"""The two-layer model of Zhang, Song and Song (2019)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator

from kcoref.decode.decoder import Decoder
from kcoref.metrics.links import count_links, link_scores, nearest_earlier
from kcoref.models.objectives.likelihood import likelihood_loss
from kcoref.models.pronoun.scoring import Problem, TwoLayerScorer, pair_feature_sizes
from kcoref.models.pronoun.sentence_encoder import SentenceEncoder
from kcoref.models.pronoun.span_encoder import SpanEncoder
from kcoref.models.shared.candidates import Candidates
from kcoref.models.shared.context_scorer import LevelledContextScorer
from kcoref.models.shared.knowledge_attention import KnowledgeAttention
from kcoref.models.shared.knowledge_layer import KnowledgeLayer
from kcoref.models.shared.labels import Labels, label
from kcoref.models.shared.scores import total_scores
from kcoref.models.shared.torch_network import TorchNetwork, option_scores
from kcoref.training.assets import Assets
from kcoref.training.coref_model import CorefModel, Export
from kcoref.training.reader import Example, in_window
from kcoref.training.word_vectors import FrozenTransformer, WordVectors

_LEVEL = "network.stages.pairs.level"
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
        initializer(self)

    @property
    def decoder(self) -> Decoder:
        return Decoder(self.scorer.knowledge.sources)

    def export(self) -> Export:
        if not isinstance(vectors := self.word_vectors, FrozenTransformer):
            return super().export()
        settings = {"genres": self.scorer.genres, "concatenate": self.scorer.concatenate}
        stages = {"encoder": vectors.encoder, **self.network.stages}
        return Export(stages, {"model": "pronoun", "window": vectors.window, **settings})

    def links(self, example: Example, output: Mapping[str, Any]) -> np.ndarray:
        return np.asarray(total_scores(output["scores"][0]) > 0)

    def own_figures(self, examples: Sequence[Example]) -> dict[str, float]:
        """The paper's measure, of this model and of the nearest earlier candidate."""
        recent = Counter[str]()
        for example in filter(lambda example: example.document.gold, examples):
            candidates = example.arrays(in_window)
            recent += _count(example, candidates, nearest_earlier(example.mentions, candidates))
        figures = {f"link_{k}": v for k, v in self.get_metrics(reset=True).items()}
        figures |= {f"recent_link_{k}": v for k, v in link_scores(recent).items() if "all_" in k}
        return figures if recent else {}

    def forward(
        self, examples: Sequence[Example], text: TextFieldTensors | None = None
    ) -> dict[str, Any]:
        self.is_learning |= self.training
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
                if (
                    scores.second_layer and self.training
                ):  # else a pruned answer would never recover
                    losses.append(
                        0.2 * likelihood_loss(option_scores(scores, knowledge=False), labels)
                    )
            scored = example, scores.candidates, total_scores(detached[-1])
            self._counts += _count(*scored)
            if self.is_learning and not self.training:
                self._validated.append(scored)
        return self.output(examples, detached, losses)

    def _problem(self, example: Example) -> Problem:
        candidates = example.arrays(in_window)
        if self.training and example.alignment:
            labels = example.arrays(_labels)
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
        """Validation within training also fits the level, near where it last was."""
        if reset and self._validated:
            level = self.network.get_buffer("stages.pairs.level")
            last = float(self.fitted.get(_LEVEL, level) - level)
            counts = {
                last + step: sum(
                    (_count(*scored, last + step) for scored in self._validated), Counter[str]()
                )
                for step in _LEVEL_STEPS
            }
            best = max(counts, key=lambda step: link_scores(counts[step])["all_f1"])
            self.fitted[_LEVEL] = level + best
            self._counts, self._validated = counts[best], []
        metrics = link_scores(self._counts)
        if reset:
            self._counts = Counter()
        return metrics


def _labels(example: Example) -> Labels:
    assert example.alignment is not None
    return label(example.parse, example.mentions, example.arrays(in_window), example.alignment)


def _count(
    example: Example, candidates: Candidates, total: np.ndarray, above: float = 0.0
) -> Counter[str]:
    gold, parse, mentions = example.document.gold, example.parse, example.mentions
    assert gold is not None
    return count_links(parse, mentions, candidates, total > above, gold, detected=example.detected)
