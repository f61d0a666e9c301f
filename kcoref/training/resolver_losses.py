"""What the resolver learns from one labelled document."""

from dataclasses import replace

import numpy as np
from torch import Tensor

from kcoref.document import Coverage
from kcoref.models.objectives.likelihood import likelihood_loss
from kcoref.models.shared.labels import Alignment, Labels, label
from kcoref.models.shared.scores import Scores
from kcoref.models.shared.torch_network import option_scores
from kcoref.training.objectives import Objective

_BOUNDARY_WEIGHT = 0.3
_FULL_SPANS = (Coverage.COMPLETE, Coverage.ENTITIES, Coverage.MENTIONS)


def resolver_losses(objective: Objective, scores: Scores, alignment: Alignment) -> list[Tensor]:
    labels = _preferring_nouns_and_the_past(known_labels(scores, alignment), scores)
    context = option_scores(scores, knowledge=False)
    losses = [objective(context, labels)]
    if scores.second_layer or scores.entity_layer:
        pronouns = np.array([[mention.kind == "pronoun"] for mention in scores.mentions])
        labels = replace(labels, right=labels.right & pronouns, wrong=labels.wrong & pronouns)
        weight = 4.0 if alignment.coverage is Coverage.CHOICES else 1.0  # one label a passage
        losses.append(weight * likelihood_loss(option_scores(scores, knowledge=True), labels))
        # An earlier pronoun is the easy answer, which would leave nouns' scores untrained.
        losses.append(weight / 2 * likelihood_loss(context, _among_nouns(labels, scores)))
    return losses + boundary_losses(scores, alignment)


def known_labels(scores: Scores, alignment: Alignment) -> Labels:
    labels = label(scores.parse, scores.mentions, scores.candidates, alignment)
    return _any_unlabelled_option(labels) if alignment.coverage is Coverage.ENTITIES else labels


def boundary_losses(scores: Scores, alignment: Alignment) -> list[Tensor]:
    losses = []
    if scores.edges and alignment.coverage in _FULL_SPANS:
        heads = np.array([mention.head for mention in scores.mentions])
        steps = heads - alignment.spans[:, 0], alignment.spans[:, 1] - 1 - heads
        for edge, step in zip(scores.edges, steps, strict=True):
            rows = np.flatnonzero((alignment.entities >= 0) & (step >= 0) & (step < edge.shape[1]))
            chances = edge.log_softmax(1)[rows, step[rows]]
            losses.append(-_BOUNDARY_WEIGHT * chances[chances > -1e3].sum())  # inside the window
    return losses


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
    right, has_safe = labels.right.copy(), safe.any(1) & ~labels.right[:, 0]
    right[has_safe, 1:] = safe[has_safe]
    return replace(labels, right=right)
