"""The pretrained encoder that a bundle names and does not hold: where it is, and its tensors."""

import hashlib
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from kcoref.errors import ModelError

CHECKPOINT = "model.safetensors"
ELSEWHERE = "or run `kcoref prepare FOLDER` on another machine and give that folder as the model"


@dataclass(frozen=True)
class BaseEncoder:
    name: str  # on the Hugging Face hub, or a folder
    revision: str
    sha256: str
    size: int  # bytes

    def checkpoint(self) -> Path:
        """Fetched first if it is not in the hub's cache."""
        path = local_checkpoint(self.name, self.revision) or self._fetched()
        if sha256_of(path) != self.sha256:
            raise ModelError(
                f"{path.resolve()}: not the {self.name} that this model was trained on (its "
                "checksum differs); delete that file and try again"
            )
        return path

    def _fetched(self) -> Path:
        from huggingface_hub import constants, hf_hub_download

        wanted = f"{self.name} ({self.size / 1e6:,.0f} MB)"
        if Path(self.name).is_absolute():
            raise ModelError(f"{self.name}: this model needs the {CHECKPOINT} that was here")
        if os.environ.get("KCOREF_NO_DOWNLOAD"):
            raise ModelError(
                f"this model needs {wanted}, and KCOREF_NO_DOWNLOAD is set; unset it, {ELSEWHERE}"
            )
        cache = Path(constants.HF_HUB_CACHE)
        require_room(cache, self.size, "set HF_HOME to a folder on another disk")
        print(f"kcoref: fetching {wanted} into {cache}, once.", file=sys.stderr)
        try:
            return Path(hf_hub_download(self.name, CHECKPOINT, revision=self.revision))
        except Exception as error:  # the hub's errors have no common class across its versions
            raise ModelError(
                f"could not fetch {wanted} from {constants.ENDPOINT} ({type(error).__name__}); "
                f"check the network and the room in {cache} and try again, {ELSEWHERE}"
            ) from error


def local_checkpoint(name: str, revision: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_absolute():
        return path if (path := Path(name, CHECKPOINT)).is_file() else None
    cached = try_to_load_from_cache(name, CHECKPOINT, revision=revision)
    return Path(cached) if isinstance(cached, str) else None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_room(folder: Path, size: int, advice: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(folder).free) < size:
        raise ModelError(
            f"{folder}: this model needs {size / 1e6:,.0f} MB of disk space here, and "
            f"{free / 1e6:,.0f} MB is free; make room, or {advice}"
        )


class Checkpoint:
    """Tensors by their names in a bare BERT or RoBERTa."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "np") as file:
            self._names = {_bare(name): name for name in file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> np.ndarray:
        # Opened for each tensor, or every page that was read would stay in memory.
        with safe_open(self._path, "np") as file:
            return file.get_tensor(self._names[name]).astype(np.float32, copy=False)


def _bare(name: str) -> str:
    name = re.sub(r"^(bert|roberta)\.", "", name)
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
