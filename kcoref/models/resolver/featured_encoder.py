"""A transformer that is fine-tuned whole."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from kcoref.models.shared.blocks import FeatureEmbeddings

_LENGTH_STEP = 16  # pieces


class FeaturedEncoder(nn.Module):
    """A transformer whose input also holds each word's tag, dependency and the like. With
    `bfloat16`, training multiplies in that format; the weights stay in float32."""

    def __init__(
        self, transformer: Any, value_counts: Sequence[int], *, bfloat16: bool = False
    ) -> None:
        super().__init__()
        self.transformer, self._bfloat16 = transformer, bfloat16
        self.features = FeatureEmbeddings(value_counts, transformer.config.hidden_size)
        nn.init.zeros_(self.features.table.weight)  # training starts from the encoder as it was

    def forward(self, pieces: Tensor, features: Tensor, mask: Tensor | None = None) -> Tensor:
        """(windows, pieces) and (windows, pieces, features) -> (windows, pieces, hidden)"""
        inputs = self.transformer.get_input_embeddings()(pieces) + self.features(features).sum(-2)
        if not (self._bfloat16 and self.training):
            return self.transformer(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        # A CPU compiles bfloat16's products anew for each shape, so there are to be few.
        length, room = pieces.shape[1], self.transformer.config.max_position_embeddings - 2
        extra = max(0, min(-length % _LENGTH_STEP, room - length))
        mask = nn.functional.pad(torch.ones_like(pieces) if mask is None else mask, (0, extra))
        with torch.autocast(inputs.device.type, torch.bfloat16):
            padded = nn.functional.pad(inputs, (0, 0, 0, extra))
            states = self.transformer(inputs_embeds=padded, attention_mask=mask).last_hidden_state
        return states[:, :length].float()
