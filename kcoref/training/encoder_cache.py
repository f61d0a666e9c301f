"""What a frozen encoder says of each text, kept on disk, so that the heads train in minutes."""

import hashlib
import json
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from kcoref.io.files import cache_folder, replacing
from kcoref.models.resolver.inputs import ResolverInputs
from kcoref.models.resolver.scoring import Encoded, ResolverScorer
from kcoref.models.shared.torch_network import TorchNetwork

FROZEN_STAGES = ("encoder", "mentions")


class EncoderCache:
    """`settings` holds whatever changes the vectors, apart from the weights."""

    def __init__(self, network: TorchNetwork, scorer: ResolverScorer, settings: str) -> None:
        self._network, self._scorer, self._settings = network, scorer, settings
        self._stages = [network.stages[name].requires_grad_(False) for name in FROZEN_STAGES]

    @cached_property
    def _folder(self) -> Path:
        """Found at first use, when the weights have been loaded."""
        digest = hashlib.sha256(self._settings.encode())
        for stage in self._stages:
            for parameter in stage.parameters():
                digest.update(parameter.cpu().numpy().tobytes())
        return cache_folder(f"vectors/{digest.hexdigest()[:16]}")

    def encoded(self, text: ResolverInputs) -> Encoded:
        read = json.dumps([text.parse.words, text.parse.sentences, text.mentions]).encode()
        digest = hashlib.sha256(read + text.word_features.tobytes()).hexdigest()
        path = self._folder / f"{digest[:32]}.npz"
        if not path.exists():
            for stage in self._stages:
                stage.eval()
            with torch.no_grad():
                (encoded,) = self._scorer.encoded(self._network, [text])
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.savez(file, *(self._network.numpy(part.half()) for part in encoded))
        with np.load(path) as stored:
            return tuple(self._network.tensor(part).float() for part in stored.values())
