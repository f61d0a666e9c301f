"""The shipped resolver: a mention ranker and the knowledge layer on one fine-tuned encoder."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator
from torch import Tensor

from kcoref.decode.calibration import UNCALIBRATED
from kcoref.decode.decoder import Decoder
from kcoref.errors import InputError, ModelError
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, load_lexicon
from kcoref.models.resolver.adapted_encoder import AdaptedEncoder
from kcoref.models.resolver.entity_attention import EntityAttention
from kcoref.models.resolver.features import FeatureSet, feature_set
from kcoref.models.resolver.inputs import ResolverInputs
from kcoref.models.resolver.scoring import LinkBiases, ResolverScorer
from kcoref.models.shared.knowledge_attention import KnowledgeAttention
from kcoref.models.shared.knowledge_layer import KnowledgeLayer
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.torch_network import TorchNetwork
from kcoref.runtime.bundle import ADAPTER, bundle_folder, read_manifest
from kcoref.training.architecture import Adapter, Architecture
from kcoref.training.assets import Assets
from kcoref.training.coref_model import CorefModel, Export
from kcoref.training.encoder_cache import EncoderCache
from kcoref.training.entity_loss import entity_loss
from kcoref.training.export.onnx_stages import load_weights
from kcoref.training.objectives import Likelihood, Objective
from kcoref.training.reader import Example
from kcoref.training.resolver_losses import boundary_losses, known_labels, resolver_losses
from kcoref.training.swapping import GenderSwapper, with_singular_they
from kcoref.training.teacher import Teacher, stored_losses
from kcoref.training.validation import Validation

_SHORT = 100  # words; in a longer text, several people as *they* would be beyond any reader


@Model.register("kcoref_resolver")
class ResolverModel(CorefModel):
    """docs/resolver.md explains each argument."""

    calibration: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        knowledge: list[Any],
        encoder: str = "",
        bundle: str = "",
        scorers_from: str = "",
        layers: int = 0,
        teacher: str = "",
        objective: Objective = Likelihood(),  # noqa: B008
        window: int = 320,
        mention_size: int = 256,
        hidden: list[int] = [160, 64],  # noqa: B006
        pruning_threshold: float = 1e-4,
        most_survivors: int = 6,
        threshold: float = 0.3,
        dropout: float = 0.1,
        swap_gender: float = 0.3,
        initializer: InitializerApplicator = InitializerApplicator(),  # noqa: B008
        serialization_dir: Optional[str] = None,  # noqa: UP045
        encoder_revision: str = "main",
        adapter: Optional[Adapter] = None,  # noqa: UP045
        precision: str = "float32",
        natural_spacing: bool = False,
        knows_singular_they: bool = False,
        rewrite_threshold: float = 0.0,
        features: int = 1,
        from_noun_bias: float = -0.5,
        pronoun_to_noun_bias: float = 0.5,
        frozen_encoder: bool = False,
        rare_names: float = 0.0,
        gender_prior: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, serialization_dir=serialization_dir, **kwargs)
        assets = Assets(serialization_dir)
        sources, self.knowledge_specs = assets.knowledge(knowledge)
        lexicon = load_lexicon(assets.stage(SHIPPED_LEXICON, SHIPPED_LEXICON.name))
        architecture = Architecture(
            encoder=encoder,
            revision=encoder_revision,
            layers=layers,
            adapter=adapter,
            window=window,
            mention_size=mention_size,
            hidden=hidden,
            natural_spacing=natural_spacing,
            knows_singular_they=knows_singular_they,
            rewrite_threshold=rewrite_threshold,
            features=features,
            gender_prior=gender_prior,
        )
        if bundle:
            architecture = architecture.continuing(bundle_folder(bundle), assets)
        stages, windower = architecture.build(assets, precision, dropout, pretrained=not bundle)
        layer = KnowledgeLayer(sources, pruning_threshold, most_survivors)
        self.architecture = architecture
        biases = LinkBiases(from_noun_bias, pronoun_to_noun_bias)
        self.scorer = ResolverScorer(
            windower, architecture.window, layer, feature_set(architecture.features), biases
        )
        counts = [len(source.values) for source in sources]
        if layer.weighs_entities:
            size = architecture.mention_size
            stages["knowledge"] = EntityAttention(span_size=size, value_counts=counts)
        elif sources:
            stages["knowledge"] = KnowledgeAttention(
                span_size=architecture.mention_size,
                value_counts=counts,
                hidden=[32],
                feature_size=12,
                dropout=0.0,
            )
        self.network = TorchNetwork(stages)
        self.register_buffer("calibration", torch.tensor(UNCALIBRATED))
        self._objective, self._threshold, self._swap_gender = objective, threshold, swap_gender
        self._kinds, self._swapper = Kinds(lexicon), GenderSwapper(lexicon, rare_names)
        self._teacher = Teacher(teacher) if teacher else None
        self._validation, self._cache = Validation(), None
        if frozen_encoder:
            settings = [architecture.encoder, architecture.revision, architecture.window, precision]
            self._cache = EncoderCache(self.network, self.scorer, str(settings))
        if bundle and not assets.trained:
            self._start_from(bundle_folder(bundle), list(stages))
        if scorers_from and not assets.trained:
            self._start_from(bundle_folder(scorers_from), ["pairs", "knowledge"])
        initializer(self)

    def _start_from(self, bundle: Path, stages: list[str]) -> None:
        manifest = read_manifest(bundle)
        self.calibration.copy_(torch.tensor(manifest.calibration))
        same_sources = [s["type"] for s in manifest.knowledge] == [
            s["type"] for s in self.knowledge_specs
        ]
        try:
            for name, stage in self.network.stages.items():
                if name in stages and isinstance(stage, AdaptedEncoder):
                    stage.load_adapter(bundle / ADAPTER)
                # With other sources, the knowledge layer starts anew.
                elif name in stages and (name != "knowledge" or same_sources):
                    load_weights(stage, bundle / f"{name}.onnx")
        except (KeyError, RuntimeError, FileNotFoundError) as error:
            raise ModelError(
                f"{bundle}: not a resolver of this config's sizes ({error})"
            ) from error

    @property
    def decoder(self) -> Decoder:
        sources, weights = self.scorer.knowledge.sources, self.calibration.tolist()
        return Decoder(
            sources,
            weights,
            self._threshold,
            pool=True,
            kinds=self._kinds,
            rewrite_threshold=self.architecture.rewrite_threshold,
            knows_singular_they=self.architecture.knows_singular_they,
            gender_prior=self.architecture.gender_prior,
        )

    def export(self) -> Export:
        shape = self.architecture
        settings = {
            "model": "resolver",
            "window": shape.window,
            "lexicon": SHIPPED_LEXICON.name,
            "features": shape.features,
            "link_biases": self.scorer.biases._asdict(),
            "rewrite_threshold": shape.rewrite_threshold,
            "natural_spacing": shape.natural_spacing,
            "knows_singular_they": shape.knows_singular_they,
            "gender_prior": shape.gender_prior,
        }
        return Export(dict(self.network.stages), settings)

    def save_shape(self, bundle: Path) -> None:
        if not self.architecture.adapter:  # whose export pins its encoder first
            replace(self.architecture, encoder="").save(bundle)

    def forward(self, examples: Sequence[Example]) -> dict[str, Any]:
        if not all(example.detected for example in examples):
            raise InputError("the resolver detects its own mentions, and cannot take gold ones")
        self.is_learning |= self.training
        read, scored = self._scored(examples)
        detached, losses = list(map(self.network.detached, scored)), []
        if self.training and self._teacher:
            plain = [s for e, s in zip(examples, scored, strict=True) if not e.document.gold]
            losses += self._teacher.losses([scores for scores in plain if scores.mentions])
        for example, scores, arrays in zip(read, scored, detached, strict=True):
            losses += self._losses(example, scores, arrays)
            if not self.training and example.document.gold:
                self._validation.add(example.document, arrays, self.decoder)
        return self.output(examples, detached, losses)

    def _scored(self, examples: Sequence[Example]) -> tuple[Sequence[Example], list[Scores]]:
        """With the examples as they were read."""
        scorer, network, read = self.scorer, self.network, examples
        if self.training:
            scorer = replace(scorer, biases=LinkBiases())
        if self._cache and self.is_learning:
            read = [example.arrays(_without_speakers) for example in examples]
            texts = [example.arrays(_inputs, scorer.features) for example in read]
            return read, [scorer.score_encoded(network, t, self._cache.encoded(t)) for t in texts]
        if self.training:
            # Windows cut at other places in each epoch, and the shorter ones train faster.
            size = random.randint(scorer.window_size // 2, scorer.window_size)
            scorer, read = replace(scorer, window_size=size), list(map(self._varied, examples))
        texts = [example.arrays(_inputs, scorer.features) for example in read]
        return read, scorer.score_inputs(network, texts)

    def _losses(self, example: Example, scores: Scores, arrays: Scores) -> list[Tensor]:
        """`arrays` is `scores`, detached."""
        if not example.alignment or not scores.mentions:
            return []
        if example.teacher:
            losses = stored_losses(example.teacher, scores)
            losses += boundary_losses(scores, example.alignment)
        else:
            losses = resolver_losses(self._objective, scores, example.alignment)
        if self.training and arrays.entity_layer:
            decoder = replace(self.decoder, gender_prior=0.0)
            with torch.no_grad():
                weigher = decoder.linked(decoder.prepared(arrays), record=True).weigher
            labels = known_labels(scores, example.alignment)
            compared = weigher.comparisons if weigher else {}
            losses.append(entity_loss(arrays.entity_layer, compared, labels))
        return losses

    def _varied(self, example: Example) -> Example:
        parse = example.parse
        if parse.turns and random.random() < 0.6:  # most text comes without speakers
            parse = replace(parse, turns=())
        if random.random() < self._swap_gender:
            parse = self._swapper.swapped(parse, random.Random(random.random()))
        if len(parse) < _SHORT and random.random() < self._swap_gender / 4:
            parse = with_singular_they(parse)
        return example if parse is example.parse else example.read_as(parse)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Validation within training also fits the calibration."""
        if not reset or self.training:
            return {}
        validation, self._validation = self._validation, Validation()
        if self.is_learning:
            fitted = validation.calibration(
                self.fitted.get("calibration", self.calibration).tolist()
            )
            self.fitted["calibration"] = self.calibration.new_tensor(fitted)
        weights = self.fitted.get("calibration", self.calibration).tolist()
        return validation.metrics(replace(self.decoder, weights=weights))


def _without_speakers(example: Example) -> Example:
    """Most text comes so, and each other reading would have to be encoded too."""
    return example.read_as(replace(example.parse, turns=()))


def _inputs(example: Example, features: FeatureSet) -> ResolverInputs:
    return ResolverInputs(example.parse, features)
