"""The end-to-end baseline (Lee et al. 2018): allennlp-models' `coref`, given the mentions."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward, Seq2SeqEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import PassThroughTokenEmbedder

from kcoref.decode.disjoint_sets import Entities
from kcoref.errors import KcorefError
from kcoref.metrics.links import cluster_mates, count_links, link_scores
from kcoref.models.shared.candidates import window_candidates
from kcoref.training.reader import Example, in_window
from kcoref.training.word_vectors import WordVectors

# Off the usual path, where every `allennlp` command would import all of it and download NLTK data.
_INSTALLED_IN = Path(sys.prefix) / "allennlp-models"
_WIDEST = 2000  # tokens in a mention


def _coreference_resolver() -> Any:
    sys.path.append(str(_INSTALLED_IN))
    try:
        from allennlp_models.coref.models.coref import CoreferenceResolver
    except ModuleNotFoundError as error:
        raise KcorefError(
            f"the end-to-end baseline needs {error.name}; `make setup` installs it"
        ) from error
    finally:
        sys.path.pop()
    return CoreferenceResolver


@Model.register("kcoref_end_to_end")
class EndToEnd(Model):
    """Second order and coarse to fine, on the pronoun model's word vectors. No span is pruned."""

    def __init__(
        self,
        vocab: Vocabulary,
        word_vectors: WordVectors,
        context_layer: Seq2SeqEncoder,
        hidden: list[int] = [150, 150],  # noqa: B006
        feature_size: int = 20,
        most_antecedents: int = 50,
        dropout: float = 0.2,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        span_size = 2 * context_layer.get_output_dim() + word_vectors.size + feature_size
        mention, antecedent = (
            FeedForward(size, len(hidden), hidden, torch.nn.ReLU(), dropout)
            for size in (span_size, 3 * span_size + feature_size)
        )
        self.word_vectors = word_vectors
        self.coref = _coreference_resolver()(
            vocab,
            BasicTextFieldEmbedder({"words": PassThroughTokenEmbedder(word_vectors.size)}),
            context_layer,
            mention,
            antecedent,
            feature_size,
            max_span_width=_WIDEST,
            spans_per_word=_WIDEST,
            max_antecedents=most_antecedents,
            coarse_to_fine=True,
            inference_order=2,
            lexical_dropout=dropout,
        )
        # Its own scorer mishandles singletons.
        self.coref._mention_recall = self.coref._conll_coref_scores = lambda *_: None
        self._counts: Counter[str] = Counter()

    def forward(
        self, examples: Sequence[Example], text: TextFieldTensors | None = None
    ) -> dict[str, Any]:
        vectors = self.word_vectors(examples, text).split([len(e.parse) for e in examples])
        loss, found = 0.0 * list(self.parameters())[-1].sum(), []
        for example, words in zip(examples, vectors, strict=True):
            entities, own_loss = self._cluster(example, words)
            loss = loss + own_loss
            found.append(entities)
            if (gold := example.document.gold) and not self.training:
                parse, mentions = example.parse, example.mentions
                candidates = window_candidates(parse, mentions)
                chosen = cluster_mates(entities, candidates)
                self._counts += count_links(
                    parse, mentions, candidates, chosen, gold, detected=example.detected
                )
        return {"loss": loss, "entities": found}

    def links(self, example: Example, output: Mapping[str, Any]) -> np.ndarray:
        return cluster_mates(output["entities"][0], example.arrays(in_window))

    def _cluster(self, example: Example, words: torch.Tensor) -> tuple[list[int], Any]:
        mentions, alignment = example.mentions, example.alignment
        given, labels, loss = np.arange(len(mentions)), None, 0.0
        if alignment and self.training:
            if not alignment.coverage.has_all_links:  # silence is not a label
                given = given[alignment.entities >= 0]
            labels = torch.as_tensor(alignment.entities[None, given], device=words.device)
        entities = Entities(len(mentions))
        if len(given) > 1:
            spans = [(mentions[index].start, mentions[index].end - 1) for index in given]
            output = self.coref(
                {"words": {"tokens": words[None]}},
                torch.as_tensor([spans], device=words.device),
                labels,
            )
            loss, options = output.get("loss", loss), output["antecedent_indices"][0].tolist()
            for row, choice in enumerate(output["predicted_antecedents"][0].tolist()):
                if choice >= 0:
                    entities.join(int(given[row]), int(given[options[row][choice]]))
        return [entities.of(index) for index in range(len(mentions))], loss

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {} if self.training else link_scores(self._counts)
        if reset:
            self._counts = Counter()
        return metrics
