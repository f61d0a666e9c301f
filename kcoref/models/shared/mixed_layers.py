"""A pretrained transformer, frozen under a learned mix of its layers."""

from typing import Any

import torch
from torch import Tensor, nn


class MixedLayers(nn.Module):
    """A learned mix of a frozen transformer's layers, as ELMo mixes its own."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer.requires_grad_(False).eval()
        self.weights = nn.Parameter(torch.zeros(transformer.config.num_hidden_layers + 1))
        self.scale = nn.Parameter(torch.ones(()))

    def train(self, mode: bool = True) -> "MixedLayers":
        super().train(mode)
        self.transformer.eval()
        return self

    def layers(self, pieces: Tensor) -> Tensor:
        """(windows, pieces) -> (windows, pieces, layers, hidden), each vector standardised."""
        states = torch.stack(self.transformer(pieces, output_hidden_states=True).hidden_states, 2)
        return nn.functional.layer_norm(states, [self.transformer.config.hidden_size])

    def mix(self, layers: Tensor) -> Tensor:
        return (self.scale * self.weights.softmax(0)) @ layers

    def forward(self, pieces: Tensor) -> Tensor:
        return self.mix(self.layers(pieces))
