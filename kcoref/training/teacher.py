"""Learning from a larger resolver's softmax over each mention's options."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from kcoref.errors import ModelError
from kcoref.models.resolver.scoring import LinkBiases, ResolverScorer
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.torch_network import option_scores
from kcoref.training.archives import opened
from kcoref.training.stored_scores import TeacherScores, for_student

_WEIGHT_OF_A_PRONOUN = 2.0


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


def stored_losses(teacher: TeacherScores, student: Scores) -> list[Tensor]:
    """Of F_c against the teacher's softmax: over mentions, over entities, whose mentions are then
    as good as each other, and for a pronoun over nouns alone."""
    scores = option_scores(student, knowledge=False)
    table, entities = for_student(teacher, student)
    wanted = scores.new_tensor(table)
    is_noun = np.array([mention.kind != "pronoun" for mention in student.mentions])
    rows, candidates = np.isfinite(table[:, 0]), student.candidates.table
    asked = rows & ~is_noun
    weights = scores.new_tensor(np.where(is_noun, 1.0, _WEIGHT_OF_A_PRONOUN))[rows, None]
    labels = wanted[rows].softmax(1) * weights

    groups = np.pad(entities[candidates[rows]], ((0, 0), (1, 0)), constant_values=-2)
    mates = scores.new_tensor(groups[:, :, None] == groups[:, None])  # (rows, options, options)
    pooled = (mates @ scores[rows].softmax(1)[..., None])[..., 0].clamp(min=1e-12).log()
    hidden = scores.new_tensor(np.pad(~is_noun[candidates[asked]], ((0, 0), (1, 0)))).bool()
    among_nouns = (part[asked].masked_fill(hidden, -torch.inf) for part in (scores, wanted))
    return [
        soft_loss(scores[rows], labels) / 2,
        -(labels * pooled).sum() / 2,
        soft_loss(next(among_nouns), next(among_nouns).softmax(1)),
    ]


def soft_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, over the options that pruning has left."""
    return -(labels * scores.log_softmax(1).masked_fill(scores.isinf(), 0.0)).sum()
