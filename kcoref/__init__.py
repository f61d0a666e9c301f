"""Pronoun resolution with context and outside knowledge: `kcoref.load().resolve(text)`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from kcoref.errors import InputError, KcorefError, ModelError
from kcoref.result import Antecedent, Candidate, Chunk, Entity, Evidence, Pronoun, Quotation
from kcoref.runtime.result import Result

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver

__all__ = [
    "Antecedent",
    "Candidate",
    "Chunk",
    "Entity",
    "Evidence",
    "InputError",
    "KcorefError",
    "ModelError",
    "Pronoun",
    "Quotation",
    "Result",
    "load",
]


def load(
    bundle: str | PathLike[str] | None = None,
    *,
    threshold: float | None = None,
    names: str | PathLike[str] | Sequence[Mapping[str, Any]] | None = None,
    preference_table: str | PathLike[str] | None = None,
    threads: int | None = None,
    gpu: bool = False,
) -> "Resolver":
    """The default English resolver, the "accurate" one, or the one in the folder `bundle`.

    Antecedents less probable than `threshold` are left out. `names`, a CSV file or a list of
    {"name", "pronouns", "aliases"}, is obeyed in every text. `preference_table` replaces the
    bundle's with one from `kcoref knowledge build`. `threads` defaults to the usable cores.
    `gpu` runs the encoder on ONNX Runtime's GPU provider.
    """
    from kcoref.runtime.resolver import Resolver

    return Resolver(
        bundle,
        threshold=threshold,
        names=names,
        preference_table=preference_table,
        threads=threads,
        gpu=gpu,
    )
