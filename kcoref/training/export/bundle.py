"""An archive -> the files of a bundle."""

import inspect
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from kcoref.document import Document
from kcoref.errors import ModelError
from kcoref.knowledge.lexicon import SHIPPED_LEXICON
from kcoref.knowledge.source import source_class
from kcoref.models.resolver.adapted_encoder import AdaptedEncoder
from kcoref.runtime.bundle import Manifest, write_manifest
from kcoref.training.archives import OpenArchive
from kcoref.training.coref_model import CorefModel
from kcoref.training.export.adapter import write_adapter
from kcoref.training.export.onnx_stages import quantise, traced, with_fused_attention

_TRACED_TEXT = "The girl and the dog met two old friends. They gave her a ball, and she kept it."


def write_bundle(
    archive: OpenArchive, folder: Path, *, int8: bool, copy_tables: bool = True
) -> None:
    """Without `copy_tables`, tables that equal the package's own are left out."""
    model = archive.model
    if archive.reader.parser.language.code != "en":
        raise ModelError("only English models can be exported; run others with `allennlp predict`")
    stages, particular = model.export()
    for name, inputs in _example_inputs(archive, model, stages).items():
        if isinstance(stage := stages[name], AdaptedEncoder):
            particular["base"] = write_adapter(stage, model.architecture, folder, int8=int8)
            continue
        graph = traced(with_fused_attention(stage) if name == "encoder" else stage, inputs)
        if int8 and name == "encoder":
            quantise(graph)
        onnx.save(graph, folder / f"{name}.onnx")

    def table(name: str | None, shipped: Path | None) -> str | None:
        if name is None or (
            not copy_tables
            and shipped
            and shipped.read_bytes() == (archive.assets / name).read_bytes()
        ):
            return None
        return shutil.copyfile(archive.assets / name, folder / name).name

    model.save_shape(folder)
    for name in ("tokenizer.json", "config.json"):
        shutil.copyfile(archive.assets / name, folder / name)
    knowledge = [
        spec | {o: table(spec.get(o), path) for o, path in source_class(spec["type"]).files.items()}
        for spec in model.knowledge_specs
    ]
    layer, parser = model.scorer.knowledge, archive.reader.parser
    manifest = Manifest(
        language=parser.language.code,
        entities=parser.entities,
        stages=list(stages),
        knowledge=knowledge,
        pruning_threshold=layer.threshold,
        most_survivors=layer.most_survivors,
        calibration=list(model.decoder.weights),
        threshold=model.decoder.threshold,
        lexicon=table(particular.pop("lexicon", None), SHIPPED_LEXICON),
        **particular,
    )
    write_manifest(folder, manifest)


def _example_inputs(
    archive: OpenArchive, model: CorefModel, stages: Mapping[str, nn.Module]
) -> dict[str, dict[str, Tensor]]:
    """What each stage is given for one short text."""
    found = {"encoder": {"pieces": torch.ones((1, 7), dtype=torch.long)}}

    def recorder(name: str) -> Any:
        def record(stage: nn.Module, _: Any, inputs: dict[str, Tensor]) -> None:
            order = inspect.signature(stage.forward).parameters
            unpadded = [key for key in order if (name, key) != ("encoder", "mask")]
            found[name] = {key: inputs[key] for key in unpadded}

        return record

    hooks = [s.register_forward_pre_hook(recorder(n), with_kwargs=True) for n, s in stages.items()]
    scorer = model.scorer  # with no pruning, so that the knowledge layer runs
    model.scorer = replace(scorer, knowledge=replace(scorer.knowledge, threshold=0.0))
    archive.result(archive.reader.text_to_instance(Document("", _TRACED_TEXT)))
    model.scorer = scorer
    for hook in hooks:
        hook.remove()
    return found
