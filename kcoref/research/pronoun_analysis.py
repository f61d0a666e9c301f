"""Measurements behind the pronoun paper's figures 5 and 6, and of the knowledge itself."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from kcoref.errors import InputError, ModelError
from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.preference import BUCKETS, CLASS_BUCKETS
from kcoref.metrics.links import count_links, link_scores
from kcoref.models.pronoun.scoring import Problem
from kcoref.models.shared.candidates import MOST_IN_WINDOW, window_candidates
from kcoref.models.shared.labels import label
from kcoref.models.shared.pruning import knowledge_values
from kcoref.models.shared.scores import total_scores
from kcoref.training.archives import OpenArchive, tensors_of
from kcoref.training.pronoun_model import PronounModel
from kcoref.training.reader import Example
from kcoref.views.tables import Table

THRESHOLDS = tuple(10.0**power for power in range(-10, 0))
_COVERAGE = dict.fromkeys(BUCKETS, "word seen") | dict.fromkeys(CLASS_BUCKETS, "class only")
_COVERAGE["0"] = "not covered"
_NO_PRONOUN = "holds no labelled pronoun with a candidate"


class Pruning(NamedTuple):
    threshold: float  # 0 stands for the candidates before pruning
    mean_kept: float
    most_kept: int
    scores: dict[str, float]


class Tally(NamedTuple):
    """The (pronoun, candidate) pairs to which a source gives one value."""

    right: int
    wrong: int


@torch.no_grad()
def pruning_curve(archive: OpenArchive, corpus: str) -> list[Pruning]:
    """F_k is worked out again at each threshold, since it depends on who the rivals are.
    The model's cap on survivors is lifted, so that the curve shows the threshold alone."""
    model = archive.model
    if not isinstance(model, PronounModel) or "knowledge" not in model.network.stages:
        raise ModelError("only a pronoun model with a knowledge layer prunes its candidates")
    kept: dict[float, list[int]] = defaultdict(list)
    counts: dict[float, Counter[str]] = defaultdict(Counter)
    for instance in archive.reader.read(corpus):
        example = instance["examples"].metadata
        parse, mentions, gold = example.parse, example.mentions, example.document.gold
        candidates = window_candidates(parse, mentions)
        if gold is None:
            continue
        words = model.word_vectors(
            [example], tensors_of(model, archive.reader, instance).get("text")
        )
        problems = [Problem(parse, mentions, candidates)]
        ((context, vectors),) = model.scorer.first_layer(model.network, problems, words)
        asked = candidates.mask.any(1)
        kept[0.0] += candidates.mask[asked].sum(1).tolist()
        for threshold in THRESHOLDS:
            layer = replace(
                model.scorer.knowledge, threshold=threshold, most_survivors=MOST_IN_WINDOW
            )
            total = total_scores(
                model.network.detached(layer.apply(model.network, context, vectors))
            )
            kept[threshold] += np.isfinite(total[asked]).sum(1).tolist()
            counts[threshold] += count_links(
                parse, mentions, candidates, total > 0, gold, detected=example.detected
            )
    if not kept[0.0]:
        raise InputError(_NO_PRONOUN, corpus)
    return [Pruning(t, float(np.mean(n)), max(n), link_scores(counts[t])) for t, n in kept.items()]


def tally_values(
    sources: Sequence[KnowledgeSource], examples: Iterable[Example], corpus: str
) -> dict[str, dict[str, Tally]]:
    """By source and value, over the pronouns that have a right candidate."""
    values, answers = [], []
    for example in examples:
        if example.alignment is None:
            continue
        parse, mentions = example.parse, example.mentions
        candidates = window_candidates(parse, mentions)
        labels = label(parse, mentions, candidates, example.alignment)
        right, wrong = labels.right[:, 1:], labels.wrong[:, 1:]
        judged = candidates.keeping((right | wrong) & right.any(1, keepdims=True))
        values += knowledge_values(sources, parse, mentions, *judged.pairs()).tolist()
        answers += right[judged.mask].tolist()
    if not answers:
        raise InputError(_NO_PRONOUN, corpus)
    tallies = {}
    for column, source in enumerate(sources):
        seen = Counter((row[column], answer) for row, answer in zip(values, answers, strict=True))
        tallies[source.name] = {
            name: Tally(seen[value, True], seen[value, False])
            for value, name in enumerate(source.values)
        }
    return tallies


def knowledge_table(tallies: Mapping[str, Mapping[str, Tally]]) -> Table:
    """A "mismatch" on a right candidate is a source's error. Preference's values are summed up by
    whether the table has the word, only its class, or neither."""
    rows = []
    for source, values in tallies.items():
        groups: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
        for value, tally in values.items():
            groups[_COVERAGE.get(value, value) if source == "preference" else value] += tally
        totals = np.sum(list(groups.values()), 0)
        for value, counts in groups.items():
            shares = [*(counts / totals.clip(min=1)), counts.sum() / totals.sum()]
            rows.append([source, value, *(f"{share:.1%}" for share in shares)])
    title = f"Values of {totals[0]:,.0f} right and {totals[1]:,.0f} wrong candidates"
    return Table(title, ["Source", "Value", "Of the right", "Of the wrong", "Of all"], rows)
