"""Opening an archive, and running it over documents."""

import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance
from allennlp.models.archival import extracted_archive, load_archive

from kcoref.errors import ModelError
from kcoref.plugin.base import CorefModel
from kcoref.plugin.reader import CorpusReader
from kcoref.result import Result


@dataclass(frozen=True)
class OpenArchive:
    model: CorefModel
    reader: CorpusReader
    config: dict[str, Any]
    assets: Path

    def result(self, instance: Instance) -> Result:
        self.reader.apply_token_indexers(instance)
        batch = Batch([instance])
        batch.index_instances(self.model.vocab)
        with torch.no_grad():
            output = self.model(**batch.as_tensor_dict())
        return self.model.decoder.decode(output["scores"][0], output["examples"][0].document.id)


@contextmanager
def opened(path: Path, overrides: dict[str, Any] | None = None) -> Iterator[OpenArchive]:
    """`path` is a model.tar.gz. Its assets last until the block ends."""
    if not path.is_file():
        raise ModelError(f"{path}: no such archive; `allennlp train` writes one as model.tar.gz")
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(extracted_archive(path))
            archive = load_archive(folder, overrides=overrides or "")
        except (tarfile.TarError, EOFError, FileNotFoundError, ConfigurationError) as error:
            raise ModelError(f"{path}: not a whole kcoref archive ({error})") from error
        if not isinstance(archive.model, CorefModel):
            raise ModelError(f"{path}: not an archive of a kcoref model")
        config, reader = archive.config.as_dict(quiet=True), archive.validation_dataset_reader
        yield OpenArchive(archive.model.eval(), reader, config, Path(folder) / "assets")
