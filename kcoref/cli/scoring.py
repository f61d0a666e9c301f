"""Running a bundle or an archive over labelled corpora."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from kcoref.corpora import read_documents
from kcoref.document import Coverage, Document
from kcoref.errors import KcorefError
from kcoref.io.batches import batched
from kcoref.metrics.evaluation import Evaluation
from kcoref.metrics.mistakes import count_mistakes
from kcoref.result import Resolution

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver

Scored = tuple[list[tuple[Document, Resolution]], dict[str, float]]


@contextmanager
def training_stack() -> Iterator[None]:
    """Around an import of a module that needs AllenNLP."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KcorefError(
            f"archives need the training stack ({error.name} is missing); `make setup` installs it"
        ) from error


def score_bundle(resolver: "Resolver", corpora: Sequence[str], *, raw_text: bool = False) -> Scored:
    """From each document's text, and its speakers unless `raw_text`."""
    documents = tqdm(
        (d for c in corpora for d in read_documents(c)), unit=" documents", disable=None
    )
    pairs: list[tuple[Document, Resolution]] = []
    for batch in batched(map(_as_raw_text, documents) if raw_text else documents, 64):
        untokenised = [replace(document, tokens=(), sentences=()) for document in batch]
        pairs += zip(batch, resolver.resolve_many(untokenised), strict=True)
    return pairs, _figures(pairs, by_rule=True)


def _as_raw_text(document: Document) -> Document:
    gold = document.gold
    if (
        gold and gold.coverage is Coverage.MENTIONS
    ):  # a pronoun that it leaves out refers to nothing
        gold = replace(gold, coverage=Coverage.LINKS)
    return replace(document, turns=(), gold=gold)


def score_archive(path: Path, corpora: Sequence[str], mentions: str | None) -> Scored:
    """As the archive's reader reads."""
    with training_stack():
        from kcoref.training.archives import opened

    pairs, examples = [], []
    with opened(path, {"dataset_reader.mentions": mentions} if mentions else None) as archive:
        for instance in tqdm(archive.reader.read(list(corpora)), unit=" documents", disable=None):
            examples.append(instance["examples"].metadata)
            pairs.append((examples[-1].document, archive.result(instance)))
        by_rule = archive.model.uses_detected_mentions and all(e.detected for e in examples)
        return pairs, _figures(pairs, by_rule=by_rule) | archive.model.own_figures(examples)


def _figures(pairs: Sequence[tuple[Document, Resolution]], *, by_rule: bool) -> dict[str, float]:
    evaluation = Evaluation()
    for document, result in pairs:
        evaluation.add(document, result)
    return evaluation.figures() | count_mistakes(pairs, by_rule=by_rule)
