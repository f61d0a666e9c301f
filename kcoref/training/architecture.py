"""The resolver's shape, from its config or from the bundle that it starts from."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from allennlp.common import FromParams
from torch import nn

from kcoref.errors import ModelError
from kcoref.models.resolver.adapted_encoder import SMOOTHING_TEXT, Adaptation, AdaptedEncoder
from kcoref.models.resolver.featured_encoder import FeaturedEncoder
from kcoref.models.resolver.features import feature_set, value_counts
from kcoref.models.resolver.link_scorer import LinkScorer
from kcoref.models.resolver.mention_encoder import MentionEncoder
from kcoref.models.shared.windows import Windower
from kcoref.runtime.bundle import read_manifest
from kcoref.training.assets import Assets

_FILE = "architecture.json"


@dataclass(frozen=True)
class Adapter(FromParams):
    rank: int = 16
    scale: float = 2.0
    first_layer: int = 0


@dataclass(frozen=True)
class Architecture:
    encoder: str
    revision: str
    layers: int
    adapter: Adapter | None
    window: int
    mention_size: int
    hidden: Sequence[int]
    natural_spacing: bool
    knows_singular_they: bool
    rewrite_threshold: float
    features: int
    gender_prior: float = 0.0

    def save(self, bundle: Path) -> None:
        (bundle / _FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")

    def continuing(self, bundle: Path, assets: Assets) -> "Architecture":
        """A bundle brings its own shape. One of version 1 does not, and must have this one."""
        if not assets.trained:
            base = read_manifest(bundle).base
            if self.adapter and base is None:
                raise ModelError(f"{bundle}: has no adapter to go on from")
            for name in ["config.json", "tokenizer.json"] + [_FILE] * (bundle / _FILE).exists():
                assets.stage(bundle / name, name)
        if not (assets.folder / _FILE).exists():
            return self
        fields = json.loads((assets.folder / _FILE).read_bytes())
        adapter = fields["adapter"] and Adapter(**fields["adapter"])
        stored = Architecture(**fields | {"adapter": adapter})
        return replace(
            stored,
            rewrite_threshold=self.rewrite_threshold or stored.rewrite_threshold,
            gender_prior=self.gender_prior or stored.gender_prior,
        )

    def build(
        self, assets: Assets, precision: str, dropout: float, *, pretrained: bool
    ) -> tuple[dict[str, nn.Module], Windower]:
        """The stages up to F_c."""
        if precision not in ("float32", "bfloat16") and not self.adapter:
            raise ModelError(f"only an encoder that an adapter leaves frozen can be in {precision}")
        # Dropout inside attention would cost a CPU a fifth of its time.
        settings: dict[str, Any] = {"attention_probs_dropout_prob": 0.0}
        settings |= {"hidden_dropout_prob": dropout}
        settings |= {"num_hidden_layers": self.layers} if self.layers > 0 else {}
        if precision == "bfloat16":  # in which a CPU's fused attention is the slower one
            settings |= {"attn_implementation": "eager"}
        transformer, tokenizer = assets.transformer(
            self.encoder,
            revision=self.revision,
            weights=pretrained,
            frozen=bool(self.adapter),
            **settings,
        )
        transformer.get_input_embeddings().requires_grad_(False)
        windower = Windower(tokenizer, natural_spacing=self.natural_spacing)
        words, mention_values, pair_values = map(value_counts, feature_set(self.features))
        if self.adapter:
            how = Adaptation(**asdict(self.adapter), precision=precision)
            sample = tokenizer.encode(SMOOTHING_TEXT).ids
            encoder: nn.Module = AdaptedEncoder(transformer, words, how, sample)
        else:
            encoder = FeaturedEncoder(transformer, words, bfloat16=precision == "bfloat16")
        word_size, size = transformer.config.hidden_size, self.mention_size
        mentions = MentionEncoder(
            word_size=word_size,
            size=size,
            value_counts=mention_values,
            feature_size=16,
            dropout=dropout,
        )
        pairs = LinkScorer(
            size=size, value_counts=pair_values, hidden=self.hidden, feature_size=8, dropout=0.0
        )
        return {"encoder": encoder, "mentions": mentions, "pairs": pairs}, windower
