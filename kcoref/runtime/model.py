"""A bundle -> the network, scorer and decoder that run it."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from kcoref.decode.decoder import Decoder
from kcoref.errors import ModelError
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, Lexicon, load_lexicon
from kcoref.knowledge.source import build_source
from kcoref.models.pronoun.scoring import EncodingScorer, TwoLayerScorer
from kcoref.models.resolver.features import feature_set
from kcoref.models.resolver.scoring import LinkBiases, ResolverScorer
from kcoref.models.shared.knowledge_layer import KnowledgeLayer
from kcoref.models.shared.scores import Scorer
from kcoref.models.shared.windows import Windower
from kcoref.runtime.bundle import MERGED_WEIGHTS, Manifest
from kcoref.runtime.network import OnnxNetwork, Stage, gpu_provider

Parts = tuple[Scorer, Decoder]


@dataclass(frozen=True)
class LoadedModel:
    network: OnnxNetwork
    scorer: Scorer
    decoder: Decoder
    lexicon: Lexicon


def load_model(
    folder: Path, manifest: Manifest, table: str | PathLike[str] | None = None, *, gpu: bool = False
) -> LoadedModel:
    """`table` replaces the bundle's preference table."""
    provider = gpu_provider() if gpu else None
    if manifest.base and not (folder / MERGED_WEIGHTS).exists():
        from kcoref.runtime.preparing import cached

        folder = cached(folder, manifest, gpu=gpu)
    stages = {
        name: Stage(folder / f"{name}.onnx", provider if name == "encoder" else None)
        for name in manifest.stages
    }
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    windower = Windower(tokenizer, natural_spacing=manifest.natural_spacing)
    sources = [build_source(spec, folder) for spec in _specs(manifest, table)]
    layer = KnowledgeLayer(sources, manifest.pruning_threshold, manifest.most_survivors)
    lexicon = load_lexicon(folder / manifest.lexicon if manifest.lexicon else SHIPPED_LEXICON)
    scorer, decoder = _MODELS[manifest.model](manifest, windower, layer, lexicon)
    return LoadedModel(OnnxNetwork(stages), scorer, decoder, lexicon)


def _resolver(
    manifest: Manifest, windower: Windower, layer: KnowledgeLayer, lexicon: Lexicon
) -> Parts:
    features, biases = feature_set(manifest.features), LinkBiases(**manifest.link_biases)
    return ResolverScorer(windower, manifest.window, layer, features, biases), Decoder(
        layer.sources,
        manifest.calibration,
        manifest.threshold,
        pool=True,
        kinds=Kinds(lexicon),
        rewrite_threshold=manifest.rewrite_threshold,
        knows_singular_they=manifest.knows_singular_they,
        gender_prior=manifest.gender_prior,
    )


def _pronoun(manifest: Manifest, windower: Windower, layer: KnowledgeLayer, _: Lexicon) -> Parts:
    layers = TwoLayerScorer(layer, manifest.genres, manifest.concatenate)
    decoder = Decoder(layer.sources, manifest.calibration, manifest.threshold)
    return EncodingScorer(windower, manifest.window, layers), decoder


_MODELS: dict[str, Callable[..., Parts]] = {"resolver": _resolver, "pronoun": _pronoun}


def _specs(manifest: Manifest, table: str | PathLike[str] | None) -> list[dict[str, Any]]:
    if table is None:
        return manifest.knowledge
    if all(spec["type"] != "preference" for spec in manifest.knowledge):
        raise ModelError(
            "this bundle was trained without a preference table, so none can be swapped in"
        )
    swapped = {"table": Path(table).absolute()}
    return [spec | swapped if spec["type"] == "preference" else spec for spec in manifest.knowledge]
