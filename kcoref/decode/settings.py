"""What a model says of how its scores are to be decoded."""

from collections.abc import Sequence
from dataclasses import dataclass

from kcoref.decode.calibration import UNCALIBRATED
from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.kinds import Kinds


@dataclass(frozen=True)
class Settings:
    """`pool` is for a model whose softmax is a distribution over links; see `Linker`.
    With `kinds`, a *they* may sum up two people, unless a model that `knows_singular_they` has
    linked it to one."""

    sources: Sequence[KnowledgeSource] = ()
    weights: Sequence[float] = UNCALIBRATED
    threshold: float = 0.0
    pool: bool = False
    kinds: Kinds | None = None
    rewrite_threshold: float = 0.0
    knows_singular_they: bool = False
    gender_prior: float = 0.0  # see `Weigher`
