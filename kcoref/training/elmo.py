"""ELMo from the user's files, which go into the archive."""

from pathlib import Path
from typing import Optional

from allennlp.modules.token_embedders import ElmoTokenEmbedder, TokenEmbedder
from torch import Tensor

from kcoref.training.assets import Assets


@TokenEmbedder.register("kcoref_elmo")
class ArchivedElmo(ElmoTokenEmbedder):
    def __init__(
        self,
        options_file: str,
        weight_file: str,
        serialization_dir: Optional[str] = None,  # noqa: UP045
    ) -> None:
        assets = Assets(serialization_dir)
        options = assets.stage(Path(options_file), "elmo-options.json")
        weights = assets.stage(Path(weight_file), "elmo-weights.hdf5")
        super().__init__(str(options), str(weights), dropout=0.0)  # the model drops words itself

    def forward(self, elmo_tokens: Tensor) -> Tensor:
        # ELMo would carry its state over from the last batch, and so make scores depend on order.
        self._elmo._elmo_lstm._elmo_lstm.reset_states()
        return super().forward(elmo_tokens)
