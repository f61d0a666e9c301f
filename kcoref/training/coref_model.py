"""What the three models share, and all that the rest of the package asks of one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from kcoref.decode.decoder import Decoder
from kcoref.document import Gold
from kcoref.errors import ModelError
from kcoref.metrics.links import cluster_mates
from kcoref.models.shared.labels import align
from kcoref.models.shared.scores import Scores
from kcoref.training.reader import Example, in_window


class Export(NamedTuple):
    stages: Mapping[str, nn.Module]
    settings: dict[str, Any]  # the fields of the manifest that depend on the model


class CorefModel(Model):
    """`forward` returns `self.output(...)`."""

    default_predictor = "kcoref"
    uses_detected_mentions = True  # and none of its own

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        # Buffers as the last validation in training has fitted them. They go into checkpoints,
        # so that each has its own, and the model itself stays as it is.
        self.fitted: dict[str, Tensor] = {}
        self.is_learning = False
        self.register_state_dict_post_hook(_with_fitted_buffers)
        self.register_load_state_dict_post_hook(_forget_fit)

    @property
    def decoder(self) -> Decoder:
        raise NotImplementedError

    def export(self) -> Export:
        raise ModelError(
            "only a resolver, or a pronoun model on a frozen transformer, can be exported; "
            "run other archives with `allennlp predict`"
        )

    def save_shape(self, bundle: Path) -> None:
        """Whatever is needed to train on from a bundle."""

    def links(self, example: Example, output: Mapping[str, Any]) -> np.ndarray:
        """(pronouns, candidates): its choices in the pronoun paper's window."""
        clusters = Gold(self.decoder.decode(output["scores"][0], "").clusters)
        entities = align(example.parse, example.mentions, clusters).entities
        return cluster_mates(entities, example.arrays(in_window))

    def own_figures(self, examples: Sequence[Example]) -> dict[str, float]:
        """What `kcoref evaluate` adds for this model, once it has read those."""
        return {}

    def output(
        self, examples: Sequence[Example], scores: Sequence[Scores], losses: Sequence[Tensor]
    ) -> dict[str, Any]:
        """`scores` hold numpy arrays. A batch with nothing to learn from has a loss of 0 that still
        touches every parameter, which distributed training requires."""
        trained = [parameter for parameter in self.parameters() if parameter.requires_grad]
        anchors = trained if torch.distributed.is_initialized() else trained[-1:]
        loss = sum(losses, 0.0 * sum(parameter.flatten()[0] for parameter in anchors))
        return {"loss": loss, "examples": list(examples), "scores": list(scores)}

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        pairs = zip(output_dict["scores"], output_dict["examples"], strict=True)
        results = [
            self.decoder.decode(s, example.document.id, explain=True) for s, example in pairs
        ]
        return {"line": [result.to_dict() for result in results]}


def _with_fitted_buffers(model: Any, state: dict[str, Any], prefix: str, _: Any) -> None:
    state.update({prefix + name: value for name, value in model.fitted.items()})


def _forget_fit(model: Any, _: Any) -> None:
    model.fitted, model.is_learning = {}, False
