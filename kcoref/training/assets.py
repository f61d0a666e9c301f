"""Files that a model needs beside its weights. They are staged in the run's folder, which
`include_in_archive: ["assets"]` packs, and read at once: AllenNLP deletes an unpacked archive."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Params
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kcoref.errors import ModelError
from kcoref.io.files import replacing
from kcoref.knowledge.source import KnowledgeSource, build_source, options_of, source_class


class Assets:
    def __init__(self, serialization_dir: str | None) -> None:
        self._scratch = None if serialization_dir else tempfile.TemporaryDirectory()
        run = Path(self._scratch.name if self._scratch else str(serialization_dir))
        self.folder = run / "assets"
        self.folder.mkdir(parents=True, exist_ok=True)
        # If so, AllenNLP is about to load weights, and no model hub is needed.
        self.trained = (run / "weights.th").exists() or (run / "best.th").exists()

    def stage(self, source: Path, name: str) -> Path:
        target = self.folder / name
        if not target.exists():
            if not source.is_file():
                raise ModelError(f"{source}: no such file")
            with replacing(target) as scratch:
                shutil.copyfile(source, scratch)
        return target

    def knowledge(self, specs: Sequence[Any]) -> tuple[list[KnowledgeSource], list[dict[str, Any]]]:
        """The sources, and their specs with each file named as it is among the assets."""
        staged = [options_of(s.as_dict(quiet=True) if isinstance(s, Params) else s) for s in specs]
        for options in staged:
            source = source_class(options.get("type", ""))
            for option, default in source.files.items():
                if given := options.get(option):
                    name = f"{source.name}-{option}{Path(given).suffix}"
                    options[option] = self.stage(Path(given), name).name
                elif default:
                    options[option] = self.stage(default, default.name).name
        return [build_source(options, self.folder) for options in staged], staged

    def transformer(
        self,
        name: str,
        *,
        revision: str = "main",
        weights: bool = True,
        frozen: bool = False,
        **settings: Any,
    ) -> tuple[Any, Tokenizer]:
        """A model from the hub or a folder. Without `weights`, only its shape. The weights of a
        `frozen` one are in no checkpoint, so they always come from there."""
        config_file, tokenizer_file = self.folder / "config.json", self.folder / "tokenizer.json"
        if not tokenizer_file.exists():
            with replacing(config_file) as scratch:
                config = _config(name, settings, revision)
                config.name_or_path = "" if Path(name).exists() else name  # no path travels
                config.to_json_file(scratch)
            with replacing(tokenizer_file) as scratch:
                tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
                tokenizer.backend_tokenizer.save(str(scratch))
        config = _config(self.folder, settings)
        if not frozen and (self.trained or not weights):
            model = AutoModel.from_config(config)
        else:
            model = AutoModel.from_pretrained(name, revision=revision, config=config)
        if hasattr(model, "pooler"):
            model.pooler = None
        return model, Tokenizer.from_file(str(tokenizer_file))


def _config(source: str | Path, settings: dict[str, Any], revision: str = "main") -> Any:
    config = AutoConfig.from_pretrained(source, revision=revision)
    if (wanted := settings.get("num_hidden_layers", 0)) > config.num_hidden_layers:
        raise ModelError(f"{source}: has {config.num_hidden_layers} layers, not the {wanted} asked")
    return AutoConfig.from_pretrained(source, revision=revision, **settings)
