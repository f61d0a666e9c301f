"""A BERT with narrower feed-forward layers, which do nearly what the wide ones did."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

_LONGEST = 256  # pieces
_RIDGE = 1e-6


def write_narrowed(
    encoder: str, layers: int, width: int, texts: Sequence[str], folder: Path
) -> None:
    """Of the lowest `layers`, each is fitted to what the narrowed ones below make of `texts`."""
    model, tokenizer = AutoModel.from_pretrained(encoder), AutoTokenizer.from_pretrained(encoder)
    del model.encoder.layer[layers:]
    model.config.num_hidden_layers = len(model.encoder.layer)
    width = min(width, model.config.intermediate_size)
    pieces = tokenizer(list(texts), truncation=True, max_length=_LONGEST)["input_ids"]
    with torch.no_grad():
        states = [model.eval().embeddings(torch.tensor([own])) for own in pieces]
        for layer in model.encoder.layer:
            attended = [layer.attention(own)[0] for own in states]
            _narrow(layer, torch.cat([layer.intermediate(own)[0] for own in attended]), width)
            states = [layer.output(layer.intermediate(own), own) for own in attended]
    model.config.intermediate_size = width
    with TemporaryDirectory(dir=folder.parent) as scratch:
        for part in (model, tokenizer):
            part.save_pretrained(Path(scratch, "encoder"))
        Path(scratch, "encoder").replace(folder)


def _narrow(layer: Any, activations: Tensor, width: int) -> None:
    """`activations` is (pieces, neurons). What is kept is refitted by least squares."""
    inner, outer = layer.intermediate.dense, layer.output.dense
    mean, outputs = activations.mean(0).double(), outer.weight.double()
    covariance = activations.T.cov().double() + _RIDGE * torch.eye(len(mean))
    kept = _most_telling(covariance, outputs, width)
    fitted = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ outputs.T).T
    outer.bias += (outputs @ mean - fitted @ mean[kept]).float()
    outer.weight.data = fitted.float().contiguous()
    inner.weight.data, inner.bias.data = inner.weight[kept], inner.bias[kept]


def _most_telling(covariance: Tensor, outputs: Tensor, count: int) -> list[int]:
    """One at a time, the neuron that explains most of the output's remaining variance."""
    remaining, with_output, kept = covariance.clone(), outputs @ covariance, list[int]()
    for _ in range(count):
        gains = with_output.square().sum(0) / remaining.diag().clamp(min=_RIDGE)
        gains[kept] = -1
        kept.append(best := int(gains.argmax()))
        slopes = remaining[best] / remaining[best, best]
        for matrix in (with_output, remaining):
            matrix.addr_(matrix[:, best].clone(), slopes, alpha=-1)
    return kept
