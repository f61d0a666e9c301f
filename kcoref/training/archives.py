"""Opening an archive, and running it over documents."""

import json
import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance
from allennlp.models import Model
from allennlp.models.archival import extracted_archive, load_archive

from kcoref.errors import ModelError
from kcoref.result import Resolution
from kcoref.training.coref_model import CorefModel
from kcoref.training.reader import CorpusReader


def tensors_of(model: Model, reader: CorpusReader, instance: Instance) -> dict[str, Any]:
    reader.apply_token_indexers(instance)
    batch = Batch([instance])
    batch.index_instances(model.vocab)
    return batch.as_tensor_dict()


def output_for(model: Model, reader: CorpusReader, instance: Instance) -> dict[str, Any]:
    with torch.no_grad():
        return model(**tensors_of(model, reader, instance))


@dataclass(frozen=True)
class OpenArchive:
    model: CorefModel
    reader: CorpusReader
    config: dict[str, Any]
    assets: Path

    def result(self, instance: Instance, *, explain: bool = False) -> Resolution:
        output = output_for(self.model, self.reader, instance)
        name = output["examples"][0].document.id
        return self.model.decoder.decode(output["scores"][0], name, explain=explain)


@contextmanager
def opened(path: Path, overrides: dict[str, Any] | None = None) -> Iterator[OpenArchive]:
    """`path` is a model.tar.gz. Its assets last until the block ends."""
    import kcoref.training.components  # noqa: F401

    if not path.is_file():
        raise ModelError(f"{path}: no such archive; `allennlp train` writes one as model.tar.gz")
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(extracted_archive(path))
            archive = load_archive(folder, overrides=_for_both_readers(folder, overrides or {}))
        except (tarfile.TarError, EOFError, FileNotFoundError, ConfigurationError) as error:
            raise ModelError(f"{path}: not a whole kcoref archive ({error})") from error
        if not isinstance(archive.model, CorefModel):
            raise ModelError(f"{path}: not an archive of a kcoref model")
        config, reader = archive.config.as_dict(quiet=True), archive.validation_dataset_reader
        yield OpenArchive(archive.model.eval(), reader, config, Path(folder) / "assets")


def _for_both_readers(folder: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """An archive that has a validation reader reads with that one."""
    config = json.loads(Path(folder, "config.json").read_text(encoding="utf-8"))
    twins = {f"validation_{key}": value for key, value in overrides.items()}
    return overrides | {key: value for key, value in twins.items() if key.split(".")[0] in config}
