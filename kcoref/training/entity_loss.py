"""What F_k learns: to choose among the entities that the model itself has made, faults and all."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from kcoref.decode.weighing import Comparison
from kcoref.models.shared.entity_layer import EntityLayer
from kcoref.models.shared.labels import UNLABELLED, Labels

_RIGHT, _UNKNOWN, _WRONG = 1, 0, -1


def entity_loss(layer: EntityLayer, compared: Mapping[int, Comparison], labels: Labels) -> Tensor:
    """-log of the right options' share of the softmax over F_c + F_k. F_c is taken as it is."""
    judged = {anaphor: _verdicts(anaphor, own, labels) for anaphor, own in compared.items()}
    anaphors = [anaphor for anaphor, own in judged.items() if _RIGHT in own and _WRONG in own]
    if not anaphors:
        return layer.network.tensor(np.zeros((), dtype=np.float32))
    shape = len(anaphors), max(len(judged[anaphor]) for anaphor in anaphors)
    mentions, verdicts = np.full(shape, -1), np.full(shape, _UNKNOWN)
    values, context = np.zeros((*shape, len(layer.sources)), np.int64), np.ones(shape, np.float32)
    for row, anaphor in enumerate(anaphors):
        own, size = compared[anaphor], len(judged[anaphor])
        mentions[row, :size] = anaphor, *(members[0] for members in own.members)
        verdicts[row, :size], values[row, :size] = judged[anaphor], own.values
        context[row, :size] = own.context
    tensor = layer.network.tensor
    scores = tensor(np.log(context.clip(min=1e-9))) + layer.compare(mentions, values)[0].sum(-1)
    known, right = (
        scores.masked_fill(tensor(~mask), -torch.inf).logsumexp(1)
        for mask in (verdicts != _UNKNOWN, verdicts == _RIGHT)
    )
    return (known - right).sum()


def _verdicts(anaphor: int, compared: Comparison, labels: Labels) -> list[int]:
    """An entity with a right mention may still give a wrong name. It is then the right choice only
    for want of a better."""
    alignment, candidates = labels.alignment, labels.candidates.table[anaphor].tolist()
    right, wrong = labels.right[anaphor].tolist(), labels.wrong[anaphor].tolist()
    column = {mention: place for place, mention in enumerate(candidates, 1)}

    def misleads(noun: int) -> bool:
        if noun in column:
            return bool(wrong[column[noun]])
        is_known = noun >= 0 and alignment.coverage.has_whole_entities
        own, other = alignment.entities[[anaphor, noun]]
        return is_known and own != UNLABELLED and own != other and noun not in alignment.ignored

    holding = [any(right[column[mention]] for mention in own) for own in compared.members]
    sound = [holds and not misleads(n) for holds, n in zip(holding, compared.nouns, strict=True)]
    chosen = sound if any(sound) else holding
    verdicts = [
        _RIGHT if is_chosen else _WRONG if holds or wrong[column[own[0]]] else _UNKNOWN
        for is_chosen, holds, own in zip(chosen, holding, compared.members, strict=True)
    ]
    is_new = right[0] or (wrong[0] and _RIGHT not in verdicts)
    return [_RIGHT if is_new else _WRONG if wrong[0] else _UNKNOWN, *verdicts]
