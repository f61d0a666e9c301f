"""The word vectors that are injected into a model."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Optional

import h5py
import numpy as np
import torch
from allennlp.common import Registrable
from allennlp.data import TextFieldTensors
from allennlp.modules import TextFieldEmbedder
from torch import Tensor

from kcoref.document import Parse
from kcoref.io.files import cache_folder, replacing
from kcoref.models.shared.mixed_layers import MixedLayers
from kcoref.models.shared.windows import Windower
from kcoref.training import elmo  # noqa: F401  registers "kcoref_elmo"
from kcoref.training.assets import Assets
from kcoref.training.reader import Example


class WordVectors(torch.nn.Module, Registrable):
    size: int

    def forward(self, examples: Sequence[Example], text: TextFieldTensors | None) -> Tensor:
        """(words, size): the documents' words, one after another."""
        raise NotImplementedError


@WordVectors.register("text_field")
class TextFieldVectors(WordVectors):
    """Any of AllenNLP's embedders, such as GloVe, a character CNN and ELMo. The reader needs the
    matching `token_indexers`."""

    def __init__(self, embedder: TextFieldEmbedder) -> None:
        super().__init__()
        self.embedder, self.size = embedder, embedder.get_output_dim()

    def forward(self, examples: Sequence[Example], text: TextFieldTensors | None) -> Tensor:
        padded = self.embedder(text)  # (documents, words, size)
        return torch.cat([row[: len(e.parse)] for row, e in zip(padded, examples, strict=True)])


@WordVectors.register("frozen_transformer")
class FrozenTransformer(WordVectors):
    """A learned mix of the layers' states at each word's first piece. Those of labelled documents
    are cached on disk, 5 kB a word for MiniLM, unless `cache` is false."""

    def __init__(
        self,
        model_name: str,
        window: int = 256,
        cache: bool = True,
        serialization_dir: Optional[str] = None,  # noqa: UP045
    ) -> None:
        super().__init__()
        transformer, tokenizer = Assets(serialization_dir).transformer(model_name)
        self.encoder, self.windower = MixedLayers(transformer), Windower(tokenizer)
        self.size, self.window, self._cache = transformer.config.hidden_size, window, cache

    def forward(self, examples: Sequence[Example], text: TextFieldTensors | None) -> Tensor:
        mixed = []
        for example in examples:
            if self._cache and example.document.gold and len(example.parse):
                mixed.append(self.encoder.mix(self._cached_layers(example.parse)))
            else:
                mixed += map(self.encoder.mix, self._layers(example.parse))
        return torch.cat(mixed) if mixed else self.encoder.weights.new_zeros((0, self.size))

    def _layers(self, parse: Parse) -> Iterator[Tensor]:
        for window in self.windower.windows(parse, self.window):
            pieces = torch.as_tensor(window.pieces, device=self.encoder.weights.device)
            with torch.no_grad():
                layers = self.encoder.layers(pieces[None])[0, window.first_pieces]
            yield layers  # (words, layers, hidden)

    def _cached_layers(self, parse: Parse) -> Tensor:
        content = repr((self._fingerprint, self.window, parse.words, parse.sentences))
        path = cache_folder("features") / f"{hashlib.sha256(content.encode()).hexdigest()[:32]}.h5"
        if not path.exists():
            with replacing(path) as scratch, h5py.File(scratch, "w", locking=False) as file:
                file["layers"] = torch.cat(list(self._layers(parse))).half().cpu().numpy()
        with h5py.File(path, "r", locking=False) as file:
            return torch.from_numpy(file["layers"][:]).to(self.encoder.weights)

    @cached_property
    def _fingerprint(self) -> str:
        """Of the weights themselves, and so taken at first use, after any have been loaded."""
        digest = hashlib.sha256()
        for parameter in self.encoder.transformer.parameters():
            digest.update(np.ascontiguousarray(parameter.detach().cpu().numpy()).data)
        return digest.hexdigest()
