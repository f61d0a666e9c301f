"""Fits kcoref/decode/speaker_weights.json, by which a quotation without a tag gets its speaker.

.venv/bin/python benchmarks/fit_speakers.py data/litbank/train data/litbank-quotations/train
"""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path

from books import gold_entity, labelled_quotations
from fit_topics import Choice, fitted

import kcoref
from kcoref.corpora import read_documents
from kcoref.decode.entities import who_is_who
from kcoref.decode.turn_taking import WEIGHTS, Features, likeliest
from kcoref.document import Document


def choices(result: kcoref.Result, document: Document, folder: Path) -> list[Choice]:
    """Each choice follows right ones. After the model's own, turns seem not to alternate."""
    labels, found = list(labelled_quotations(document, folder)), []

    def record(index: int, people: Mapping[int, Features]) -> int:
        start, end = result.quotes[index].span
        speakers = {speaker for (first, last), speaker in labels if first < end and start < last}
        golds = (gold_entity(result, document, result.entities[p].mentions) for p in people)
        if right := [place for place, gold in enumerate(golds) if gold in speakers]:
            found.append((list(people.values()), right, 1.0))
        return list(people)[right[0]] if right else likeliest(index, people)

    who_is_who(result, record)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("quotations", type=Path)
    arguments = parser.parse_args()
    documents = list(read_documents(arguments.corpus))
    results = kcoref.load().resolve_many(document.text for document in documents)
    examples = []
    for result, document in zip(results, documents, strict=True):
        examples += choices(result, document, arguments.quotations)
    WEIGHTS.write_text(json.dumps(fitted(examples), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
