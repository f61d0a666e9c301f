"""A large BERT or RoBERTa that stays frozen, while low-rank adapters on its upper layers learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kcoref.errors import ModelError
from kcoref.models.resolver.frozen_linear import PRECISIONS, FrozenLinear, LowRankAdapter
from kcoref.models.resolver.layer_parts import NORMS, PRODUCTS
from kcoref.models.shared.blocks import FeatureEmbeddings

# Any prose shows which of a layer's inputs are the huge ones.
SMOOTHING_TEXT = (
    "The ferry left at 6:40, although its captain had been warned of fog. \"Are you sure that it's "
    'safe?" asked Mrs. Okafor, who was taking her two sons to their first day at school. He '
    "nodded.\nIf the supplier fails to deliver the goods within 30 days (see section 4), the buyer "
    "may cancel them, and it must then return any deposit. To install the driver, open Settings "
    "and restart the computer; cells divide when they have copied their DNA. ok thanks, I will try!"
)


@dataclass(frozen=True)
class Adaptation:
    rank: int = 16
    scale: float = 2.0
    first_layer: int = 0  # no gradient reaches those below it
    precision: str = "float32"  # of the frozen matrices


class _FrozenNorm(nn.Module):
    weight: Tensor
    bias: Tensor

    def __init__(self, norm: Any) -> None:
        super().__init__()
        self.register_buffer("weight", norm.weight.data, persistent=False)
        self.register_buffer("bias", norm.bias.data, persistent=False)
        self.epsilon = norm.eps

    def forward(self, states: Tensor) -> Tensor:
        return torch.layer_norm(states, states.shape[1:], self.weight, self.bias, self.epsilon)


class _Layer(nn.Module):
    def __init__(
        self, layer: Any, smoothing: Mapping[Any, Tensor], how: Adaptation, *, adapted: bool
    ) -> None:
        super().__init__()
        self.frozen, self.adapters = nn.ModuleDict(), nn.ModuleDict()
        for name, paths in PRODUCTS.items():
            parts = list(map(layer.get_submodule, paths))
            weight = torch.cat([part.weight.data for part in parts])
            bias = torch.cat([part.bias.data for part in parts])
            self.frozen[name] = FrozenLinear(weight, bias, smoothing[parts[0]], how.precision)
            if adapted:
                outputs, inputs = weight.shape
                self.adapters[name] = LowRankAdapter(
                    inputs, outputs, parts=len(parts), rank=how.rank, scale=how.scale
                )
        self.norms = nn.ModuleList(_FrozenNorm(layer.get_submodule(path)) for path in NORMS)
        self.heads = layer.attention.self.num_attention_heads
        self.attention_type = torch.bfloat16 if how.precision == "bfloat16" else torch.float32

    def _product(self, name: str, rows: Tensor) -> Tensor:
        frozen = self.frozen[name](rows)
        return self.adapters[name](rows, frozen) if self.adapters else frozen

    def _attend(self, window: Tensor) -> Tensor:
        """(pieces, 3 * hidden) -> (pieces, hidden)"""
        query, key, value = window.unflatten(1, (3, 1, self.heads, -1)).permute(1, 2, 3, 0, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value)
        return attended[0].transpose(0, 1).flatten(1)

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        windows = self._product("attention", states).to(self.attention_type).split(lengths)
        attended = torch.cat(list(map(self._attend, windows))).float()
        states = self.norms[0](states + self._product("attended", attended))
        wide = nn.functional.gelu(self._product("widen", states))
        return self.norms[1](states + self._product("narrow", wide))


class AdaptedEncoder(nn.Module):
    """Word features join at the first adapted layer. Windows lie end to end, so none is padded."""

    words: Tensor
    places: Tensor
    needs_no_padding = True

    def __init__(
        self, transformer: Any, value_counts: Sequence[int], how: Adaptation, sample: Sequence[int]
    ) -> None:
        """`sample` is the pieces of `SMOOTHING_TEXT`."""
        super().__init__()
        self.config, self.adaptation = config, _ = transformer.config, how
        _check(config, how)
        embeddings = transformer.embeddings
        self.first_place = 0 if config.model_type == "bert" else config.pad_token_id + 1
        places = embeddings.position_embeddings.weight.data[self.first_place :]
        places = places + embeddings.token_type_embeddings.weight.data[0]
        self.register_buffer("words", embeddings.word_embeddings.weight.data, persistent=False)
        self.register_buffer("places", places, persistent=False)
        self.norm = _FrozenNorm(embeddings.LayerNorm)
        smoothing = _smoothing(transformer, sample[: len(places)])
        self.layers = nn.ModuleList(
            _Layer(layer, smoothing, how, adapted=index >= how.first_layer)
            for index, layer in enumerate(transformer.encoder.layer)
        )
        self.features = FeatureEmbeddings(value_counts, config.hidden_size)
        nn.init.zeros_(self.features.table.weight)

    def forward(self, pieces: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        """(windows, pieces) and (windows, pieces, features) -> (windows, pieces, hidden)"""
        lengths = mask.sum(1).tolist()
        states = self.norm(self.words[pieces[mask]] + self.places[mask.nonzero()[:, 1]])
        for index, layer in enumerate(self.layers):
            if index == self.adaptation.first_layer:
                states = states + self.features(features[mask]).sum(1)
            states = layer(states, lengths)
        return states.new_zeros(*mask.shape, states.shape[1]).index_put((mask,), states)

    def save_adapter(self, path: Path) -> None:
        """All that merging needs, beside the pretrained checkpoint."""
        smoothing = {name: b for name, b in self.named_buffers() if name.endswith("smoothing")}
        tensors = dict(self.named_parameters()) | smoothing
        arrays: dict[str, Any] = {name: t.detach().cpu().numpy() for name, t in tensors.items()}
        scale = np.float32(self.adaptation.scale)
        np.savez(path, layers=len(self.layers), first_place=self.first_place, scale=scale, **arrays)

    def load_adapter(self, path: Path) -> None:
        with np.load(path) as stored:
            self.load_state_dict({name: torch.tensor(stored[name]) for name in self.state_dict()})


def _check(config: Any, how: Adaptation) -> None:
    if config.model_type not in ("bert", "roberta", "xlm-roberta") or config.hidden_act != "gelu":
        raise ModelError(f"an adapter needs a BERT or a RoBERTa, not a {config.model_type}")
    if how.precision not in PRECISIONS:
        raise ModelError(f"precision must be one of {', '.join(PRECISIONS)}, not {how.precision!r}")
    if how.rank < 1 or not 0 <= how.first_layer < config.num_hidden_layers:
        raise ModelError(
            f"an adapter needs a rank above 0 and a first_layer from 0 to "
            f"{config.num_hidden_layers - 1}, not {how.rank} and {how.first_layer}"
        )


def _smoothing(transformer: Any, sample: Sequence[int]) -> dict[nn.Module, Tensor]:
    """For each linear layer, the root of how far each input exceeds the usual one. After the GELU
    the huge inputs differ from piece to piece, so no smoothing helps there."""
    found = {}

    def record(linear: Any, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].flatten(0, -2).abs().amax(0)
        excess = (largest / largest.median()).clamp(min=1)
        found[linear] = excess ** (0.5 if len(largest) == transformer.config.hidden_size else 0)

    linears = [module for module in transformer.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    with torch.no_grad():
        transformer.eval()(torch.tensor([sample]))
    for hook in hooks:
        hook.remove()
    return found
