"""WinoGrande: a sentence with a blank, which one of two nouns fills."""

from collections.abc import Iterator
from pathlib import Path

from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.io.json_lines import json_objects


def filled_sentences(path: Path) -> Iterator[tuple[Document, int]]:
    """Each sentence with its answer in the blank, and the offset at which that answer ends.
    Options that end in the same word, as *knee joint* and *hip joint*, would pass for one thing, so
    their sentences are left out."""
    for number, record in json_objects(path):
        sentence, answer = record.get("sentence"), record.get(f"option{record.get('answer')}")
        if not (isinstance(sentence, str) and sentence.count("_") == 1 and isinstance(answer, str)):
            cause = 'expected a "sentence" with one _, "option1", "option2" and an "answer", 1 or 2'
            raise InputError(cause, path, number)
        first, second = (str(record.get(f"option{n}")).lower().split()[-1:] for n in (1, 2))
        if first != second:
            yield Document("", sentence.replace("_", answer)), sentence.index("_") + len(answer)
