"""Torch modules as the stages of a `Network`, and their scores as a loss takes them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from kcoref.models.shared.network import Array, Done, Inputs, Item
from kcoref.models.shared.scores import Scores

PADDING_ALLOWED = 1.1
BATCH_PIECES = 2048


class TorchNetwork(nn.Module):
    def __init__(self, stages: Mapping[str, nn.Module]) -> None:
        super().__init__()
        self.stages = nn.ModuleDict(stages)

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=next(self.parameters()).device)

    def run(self, stage: str, **inputs: Array) -> Sequence[Tensor]:
        outputs = self.stages[stage](**{name: self.tensor(value) for name, value in inputs.items()})
        return outputs if isinstance(outputs, tuple) else (outputs,)

    def encode(self, windows: Sequence[Inputs], then: Callable[[int, Array], Done]) -> list[Done]:
        lengths = np.array([len(window["pieces"]) for window in windows])
        waiting, done = np.argsort(-lengths, kind="stable"), {}
        is_packed = getattr(self.stages["encoder"], "needs_no_padding", False)
        while len(waiting):
            needed = lengths[waiting].cumsum()
            padded = needed if is_packed else lengths[waiting[0]] * np.arange(1, len(waiting) + 1)
            fits = (padded <= PADDING_ALLOWED * needed) & (padded <= BATCH_PIECES)
            batch, waiting = np.split(waiting, [max(1, fits.sum())])
            inputs = {
                name: pad_sequence([self.tensor(windows[i][name]) for i in batch], batch_first=True)
                for name in windows[0]
            }
            mask = np.arange(lengths[batch[0]]) < lengths[batch, None]
            for index, states in zip(
                batch, self.run("encoder", **inputs, mask=mask)[0], strict=True
            ):
                done[index] = then(index, states[: lengths[index]])
        return [done[index] for index in range(len(windows))]

    def map(self, function: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        return map(function, items)

    def concatenate(self, arrays: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(arrays))

    def numpy(self, array: Array) -> np.ndarray:
        return torch.as_tensor(array).detach().cpu().numpy()

    def detached(self, scores: Scores) -> Scores:
        """With numpy arrays, for decoding."""
        second_layer, edges, numpy = scores.second_layer, scores.edges, self.numpy
        layer = scores.entity_layer
        if layer and layer.vectors is not None:
            layer = replace(layer, vectors=layer.vectors.detach())
        return replace(
            scores,
            entity_layer=layer,
            context=numpy(scores.context),
            edges=edges and (numpy(edges[0]), numpy(edges[1])),
            second_layer=second_layer
            and replace(
                second_layer,
                shares=numpy(second_layer.shares),
                attention=numpy(second_layer.attention),
            ),
        )


def option_scores(scores: Scores, *, knowledge: bool) -> Tensor:
    """(anaphors, 1 + candidates): 0 for no antecedent, then F_c or F_c + F_k; -inf pads."""
    context = torch.as_tensor(scores.context)

    def place(values: Tensor, mask: np.ndarray, *, others: float) -> Tensor:
        table = context.new_full(mask.shape, others)
        return table.masked_scatter(torch.as_tensor(mask, device=context.device), values)

    table = place(context, scores.candidates.mask, others=-torch.inf)
    if knowledge and (second_layer := scores.second_layer):
        pruned = torch.as_tensor(
            second_layer.rows[:, None] & ~second_layer.kept, device=context.device
        )
        table = table + place(second_layer.shares.sum(1), second_layer.kept, others=0.0)
        table = table.masked_fill(pruned, -torch.inf)
    return nn.functional.pad(table, (1, 0))
