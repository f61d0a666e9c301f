"""What the three models share: from a batch of scores to output lines."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.models import Model
from torch import Tensor

from kcoref.inference.decoding import Decoder
from kcoref.inference.scores import Scores
from kcoref.plugin.reader import Example


class CorefModel(Model):
    """`forward` returns `self.output(...)`."""

    default_predictor = "kcoref"

    @property
    def decoder(self) -> Decoder:
        raise NotImplementedError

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
