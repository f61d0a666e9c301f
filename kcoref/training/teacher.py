"""A larger resolver, whose softmax over each mention's options labels plain text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from kcoref.errors import ModelError
from kcoref.models.resolver.scoring import LinkBiases, ResolverScorer
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.torch_network import option_scores
from kcoref.training.archives import opened


class Teacher:
    """No torch module, and opened at first use, so the student's archive does without it."""

    def __init__(self, archive: str) -> None:
        self._archive = Path(archive)

    @cached_property
    def _model(self) -> Any:
        with opened(self._archive) as archive:
            if not isinstance(getattr(archive.model, "scorer", None), ResolverScorer):
                raise ModelError(f"{self._archive}: a teacher must be a resolver")
            return archive.model

    def losses(self, students: Sequence[Scores]) -> list[Tensor]:
        """Of each student's F_c, and its F_c + F_k, against the teacher's F_c. Mentions and
        candidates come from the parse alone, so both models have the same."""
        if not students:
            return []
        model = self._model.to(students[0].context.device)
        scorer = replace(model.scorer, biases=LinkBiases())
        with torch.no_grad():
            teachers = scorer.score(model.network, [scores.parse for scores in students])
        losses = []
        for student, teacher in zip(students, teachers, strict=True):
            labels = option_scores(teacher, knowledge=False).softmax(1)  # (anaphors, options)
            losses.append(soft_loss(option_scores(student, knowledge=False), labels))
            if student.second_layer:
                rows = student.second_layer.rows
                losses.append(soft_loss(option_scores(student, knowledge=True)[rows], labels[rows]))
        return losses


def soft_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, over the options that pruning has left."""
    return -(labels * scores.log_softmax(1).masked_fill(scores.isinf(), 0.0)).sum()
