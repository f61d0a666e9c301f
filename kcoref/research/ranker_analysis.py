"""What a trained ranker does on a corpus: its scores, its errors and their costs (section 4.2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from kcoref.document import Document, Gold
from kcoref.errors import InputError, ModelError
from kcoref.metrics.ranker import count_labelled_chains
from kcoref.models.objectives.reinforcement import action_costs
from kcoref.models.shared.labels import align, label
from kcoref.models.shared.scores import Scores, total_scores

ERROR_TYPES = {"FN": "False new", "FA": "False anaphor", "WL": "Wrong link"}


class Error(NamedTuple):
    type: str
    cost: float  # Δ_r, as reward rescaling has it
    kind: str  # of the anaphor
    genre: str


@dataclass(frozen=True)
class Analysis:
    counts: np.ndarray  # (documents, 12) of `CorefCounts`
    errors: list[Error]


def analyse(archive_path: Path, corpus: str) -> Analysis:
    from allennlp.data.data_loaders import SimpleDataLoader
    from allennlp.models.archival import load_archive

    import kcoref.training.components  # noqa: F401

    if not archive_path.is_file():
        raise ModelError(f"{archive_path}: no such file; `kcoref ranker train` makes it")
    archive = load_archive(archive_path)
    model, instances = archive.model.eval(), list(archive.validation_dataset_reader.read(corpus))
    golds = [_whole_entities(i["examples"].metadata.document, corpus) for i in instances]
    counts = []
    errors: list[Error] = []
    for batch, gold in zip(SimpleDataLoader(instances, 1, vocab=model.vocab), golds, strict=True):
        with torch.no_grad():
            scores = model(**batch)["scores"][0]
        document = batch["examples"][0].document
        result = model.decoder.decode(scores, document.id)
        counts.append(count_labelled_chains(document, result).to_vector())
        errors += errors_of(scores, gold)
    return Analysis(np.array(counts), errors)


def _whole_entities(document: Document, corpus: str) -> Gold:
    gold = document.gold
    if gold is None or not gold.coverage.has_whole_entities:
        raise InputError(f"document {document.id!r} is not labelled with whole entities", corpus)
    return gold


def errors_of(scores: Scores, gold: Gold) -> Iterator[Error]:
    """The best-scoring actions that are labelled wrong."""
    parse, mentions = scores.parse, scores.mentions
    labels = label(parse, mentions, scores.candidates, align(parse, mentions, gold))
    options = np.pad(total_scores(scores), ((0, 0), (1, 0)))
    rows, chosen = np.arange(len(options)), options.argmax(1)
    actions = chosen * (labels.right | labels.wrong)[rows, chosen]
    costs = action_costs(torch.as_tensor(options), labels, torch.as_tensor(actions))
    for row in np.flatnonzero(labels.wrong[rows, chosen]):
        name = "FN" if chosen[row] == 0 else "FA" if labels.right[row, 0] else "WL"
        kind = mentions[scores.candidates.anaphors[row]].kind
        yield Error(name, float(costs[row, chosen[row]]), kind, parse.genre)
