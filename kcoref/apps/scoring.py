"""Running a bundle or an archive over labelled corpora."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from kcoref.baselines.recent import nearest_earlier
from kcoref.corpora import read_documents
from kcoref.document import Document
from kcoref.errors import KcorefError
from kcoref.features.candidates import window_candidates
from kcoref.metrics.evaluation import Evaluation
from kcoref.metrics.links import count_links, link_scores
from kcoref.metrics.mistakes import count_mistakes
from kcoref.result import Result

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver

Scored = tuple[list[tuple[Document, Result]], dict[str, float]]


@contextmanager
def training_stack() -> Iterator[None]:
    """Around an import of `kcoref.plugin`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise KcorefError(
            f"archives need the training stack ({error.name} is missing); `make setup` installs it"
        ) from error


def score_bundle(resolver: "Resolver", corpora: Sequence[str]) -> Scored:
    """From each document's raw text and speakers, as a user would give them."""
    documents = iter(
        tqdm((d for c in corpora for d in read_documents(c)), unit=" documents", disable=None)
    )
    pairs: list[tuple[Document, Result]] = []
    while batch := list(islice(documents, 64)):
        raw = [replace(document, tokens=(), sentences=()) for document in batch]
        pairs += zip(batch, resolver._resolve_documents(raw), strict=True)
    return pairs, _figures(pairs, by_rule=True)


def score_archive(path: Path, corpora: Sequence[str], mentions: str | None) -> Scored:
    """As the archive's reader reads. A pronoun model also gets its paper's measure and baseline."""
    with training_stack():
        from kcoref.plugin.archives import opened
        from kcoref.plugin.pronoun_model import PronounModel
        from kcoref.plugin.ranker_model import RankerModel

    pairs, recent, detected = [], Counter[str](), True
    with opened(path, {"dataset_reader.mentions": mentions} if mentions else None) as archive:
        for instance in tqdm(archive.reader.read(list(corpora)), unit=" documents", disable=None):
            example = instance["examples"].metadata
            detected &= example.detected
            pairs.append((example.document, archive.result(instance)))
            if isinstance(archive.model, PronounModel) and (gold := example.document.gold):
                candidates = window_candidates(example.parse, example.mentions)
                chosen = nearest_earlier(example.mentions, candidates)
                recent += count_links(
                    example.parse,
                    example.mentions,
                    candidates,
                    chosen,
                    gold,
                    detected=example.detected,
                )
        figures = _figures(pairs, by_rule=detected and not isinstance(archive.model, RankerModel))
        if recent:
            figures |= {f"link_{k}": v for k, v in archive.model.get_metrics(reset=True).items()}
            figures |= {
                f"recent_link_{k}": v for k, v in link_scores(recent).items() if "all_" in k
            }
    return pairs, figures


def _figures(pairs: Sequence[tuple[Document, Result]], *, by_rule: bool) -> dict[str, float]:
    evaluation = Evaluation()
    for document, result in pairs:
        evaluation.add(document, result)
    return evaluation.figures() | count_mistakes(pairs, by_rule=by_rule)
