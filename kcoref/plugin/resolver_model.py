"""The bundled resolver: a mention ranker and the knowledge layer on one fine-tuned encoder."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator
from torch import Tensor

from kcoref.document import Coverage, Parse
from kcoref.errors import InputError, ModelError
from kcoref.features.labels import Alignment, Labels, align, label
from kcoref.features.swapping import GenderSwapper, with_singular_they
from kcoref.inference.calibration import UNCALIBRATED
from kcoref.inference.chains import ChainScorer
from kcoref.inference.decoding import Decoder
from kcoref.inference.scores import Scores
from kcoref.inference.weighing import KnowledgeLayer
from kcoref.knowledge.kinds import Kinds
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, load_lexicon
from kcoref.nn.adapted_encoder import AdaptedEncoder
from kcoref.nn.knowledge_attention import KnowledgeAttention
from kcoref.nn.network import TorchNetwork, option_scores
from kcoref.nn.objectives.likelihood import likelihood_loss
from kcoref.nn.onnx_stages import load_weights
from kcoref.plugin.architecture import Adapter, Architecture
from kcoref.plugin.assets import Assets
from kcoref.plugin.base import CorefModel
from kcoref.plugin.objectives import Likelihood, Objective
from kcoref.plugin.reader import Example
from kcoref.plugin.teacher import Teacher
from kcoref.plugin.validation import Validation
from kcoref.runtime.bundle import ADAPTER, bundle_folder, read_manifest

_BOUNDARY_WEIGHT = 0.3
_SHORT = 100  # words; in a longer text, several people as *they* would be beyond any reader
_FULL_SPANS = (Coverage.COMPLETE, Coverage.ENTITIES, Coverage.MENTIONS)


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
        )
        if bundle:
            architecture = architecture.continuing(bundle_folder(bundle), assets)
        stages, windower = architecture.build(assets, precision, dropout, pretrained=not bundle)
        layer = KnowledgeLayer(sources, pruning_threshold, most_survivors)
        self.architecture = architecture
        self.scorer = ChainScorer(windower, architecture.window, layer)
        if sources:
            counts = [len(source.values) for source in sources]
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
        self._kinds, self._swapper = Kinds(lexicon), GenderSwapper(lexicon)
        self._teacher = Teacher(teacher) if teacher else None
        self._validation, self._has_learned = Validation(), False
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
        )

    def forward(self, examples: Sequence[Example]) -> dict[str, Any]:
        scorer, parses = self.scorer, [example.parse for example in examples]
        if not all(example.detected for example in examples):
            raise InputError("the resolver detects its own mentions, and cannot take gold ones")
        if self.training:
            self._has_learned = True
            # Windows cut at other places in each epoch, and the shorter ones train faster.
            size = random.randint(scorer.window_size // 2, scorer.window_size)
            scorer, parses = replace(scorer, window_size=size), list(map(self._varied, parses))
        detached, losses = [], []
        scored = scorer.score(self.network, parses)
        if self.training and self._teacher:
            plain = [s for e, s in zip(examples, scored, strict=True) if not e.document.gold]
            losses += self._teacher.losses([scores for scores in plain if scores.mentions])
        for example, scores in zip(examples, scored, strict=True):
            detached.append(self.network.detached(scores))
            if (gold := example.document.gold) and scores.mentions:
                losses += self._losses(scores, align(scores.parse, scores.mentions, gold))
            if not self.training and gold:
                self._validation.add(example.document, detached[-1], self.decoder)
        return self.output(examples, detached, losses)

    def _varied(self, parse: Parse) -> Parse:
        if parse.turns and random.random() < 0.6:  # most text comes without speakers
            parse = replace(parse, turns=())
        if random.random() < self._swap_gender:
            parse = self._swapper.swapped(parse, random.Random(random.random()))
        if len(parse) < _SHORT and random.random() < self._swap_gender / 4:
            parse = with_singular_they(parse)
        return parse

    def _losses(self, scores: Scores, alignment: Alignment) -> list[Tensor]:
        labels = label(scores.parse, scores.mentions, scores.candidates, alignment)
        labels = _preferring_nouns_and_the_past(labels, scores)
        if alignment.coverage is Coverage.ENTITIES:
            labels = _any_unlabelled_option(labels)
        context = option_scores(scores, knowledge=False)
        losses = [self._objective(context, labels)]
        if weighing := scores.weighing:
            pronouns = weighing.rows[:, None]
            labels = replace(labels, right=labels.right & pronouns, wrong=labels.wrong & pronouns)
            weight = 4.0 if alignment.coverage is Coverage.CHOICES else 1.0  # one label a passage
            losses.append(weight * likelihood_loss(option_scores(scores, knowledge=True), labels))
            # An earlier pronoun is the easy answer, which would leave nouns' scores untrained.
            losses.append(weight / 2 * likelihood_loss(context, _among_nouns(labels, scores)))
        if scores.edges and alignment.coverage in _FULL_SPANS:
            heads = np.array([mention.head for mention in scores.mentions])
            steps = heads - alignment.spans[:, 0], alignment.spans[:, 1] - 1 - heads
            for edge, step in zip(scores.edges, steps, strict=True):
                rows = np.flatnonzero(
                    (alignment.entities >= 0) & (step >= 0) & (step < edge.shape[1])
                )
                chances = edge.log_softmax(1)[rows, step[rows]]
                losses.append(
                    -_BOUNDARY_WEIGHT * chances[chances > -1e3].sum()
                )  # inside the window
        return losses

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Validation within training also calibrates, so that each checkpoint has its own."""
        if not reset or self.training:
            return {}
        if self._has_learned:
            fitted = self._validation.calibration(self.calibration.tolist())
            self.calibration.copy_(torch.as_tensor(fitted))
        metrics = self._validation.metrics(self.decoder)
        self._validation = Validation()
        return metrics


def _any_unlabelled_option(labels: Labels) -> Labels:
    """An unlabelled mention is none of the labelled entities, but may well have an antecedent.
    With "none" as its only right option, every *it* would learn to refer to nothing."""
    unlabelled = labels.alignment.entities[labels.candidates.anaphors, None] < 0
    others = np.pad(labels.candidates.mask, ((0, 0), (1, 0))) & ~labels.wrong
    return replace(labels, right=labels.right | (unlabelled & labels.right[:, :1] & others))


def _among_nouns(labels: Labels, scores: Scores) -> Labels:
    is_noun = np.array([mention.kind != "pronoun" for mention in scores.mentions])
    nouns = np.pad(is_noun[labels.candidates.table], ((0, 0), (1, 0)))
    right = labels.right & nouns
    nouns[:, 0] = True
    return replace(labels, right=right, wrong=labels.wrong & nouns & right.any(1, keepdims=True))


def _preferring_nouns_and_the_past(labels: Labels, scores: Scores) -> Labels:
    """A noun that links to a pronoun, or a pronoun that links ahead, can close a loop and cut the
    chain. Where there is a safer right link, those count as unknown."""
    table, anaphors = labels.candidates.table, labels.candidates.anaphors[:, None]
    is_pronoun = np.array([mention.kind == "pronoun" for mention in scores.mentions])
    safe = labels.right[:, 1:] & (table < anaphors) & (is_pronoun[anaphors] | ~is_pronoun[table])
    right = labels.right.copy()
    right[safe.any(1), 1:] = safe[safe.any(1)]
    return replace(labels, right=right)
