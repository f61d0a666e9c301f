"""Finds corpus files and picks the reader of each by its name."""

import glob
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from kcoref.corpora.conll import SKELETON, read_conll
from kcoref.corpora.conllu import read_conllu
from kcoref.corpora.gap import read_gap
from kcoref.corpora.jsonl import read_jsonl
from kcoref.document import Coverage, Document
from kcoref.errors import InputError
from kcoref.io.files import plain_name, visible_files

Reader = Callable[[Path], Iterator[Document]]

READERS: dict[str, Reader] = {
    "conll": read_conll,
    ".conllu": read_conllu,
    ".tsv": read_gap,
    ".jsonl": read_jsonl,
    ".jsonlines": read_jsonl,
    ".ndjson": read_jsonl,
}
# These also name files of other kinds, so a folder is not searched for them.
READERS_ON_REQUEST: dict[str, Reader] = {
    ".key": read_conll,
    ".response": read_conll,
    ".json": read_jsonl,
}
KNOWN_NAMES = "*conll, *.conllu, *.tsv (GAP) or *.jsonl"


def read_documents(path: str | Path, coverage: Coverage | None = None) -> Iterator[Document]:
    """The documents of a file, folder or glob pattern. `coverage` overrides what files imply."""
    files = corpus_files(path)
    for document in _with_unique_ids(item for file in files for item in _read_file(file)):
        if coverage and document.gold:
            document = replace(document, gold=replace(document.gold, coverage=Coverage(coverage)))
        yield document


def _read_file(path: Path) -> Iterator[Document]:
    documents = reader_for(path)(path)
    if (first := next(documents, None)) is None:
        raise InputError("holds no documents", path)
    yield first
    yield from documents


def _with_unique_ids(documents: Iterable[Document]) -> Iterator[Document]:
    """A repeated id gets `~2`, `~3` and so on."""
    uses: dict[str, int] = {}
    for document in documents:
        unique = document.id
        while unique in uses:
            uses[document.id] += 1
            unique = f"{document.id}~{uses[document.id]}"
        uses[unique] = 1
        yield replace(document, id=unique)


def reader_for(path: Path) -> Reader:
    name = plain_name(path)
    for ending, reader in (READERS | READERS_ON_REQUEST).items():
        if name.endswith(ending):
            return reader
    if name.endswith("_skel"):
        raise InputError(SKELETON, path)
    raise InputError(f"the name does not tell the format; expected {KNOWN_NAMES}", path)


def corpus_files(path: str | Path) -> list[Path]:
    if not str(path):
        raise InputError("the path of the corpus is empty")
    root = Path(path).expanduser()
    if root.exists() and not root.is_dir():
        return [root]
    matches = [str(root)] if root.exists() else glob.glob(str(root), recursive=True)  # noqa: PTH207
    if not matches:
        raise InputError("no such file or folder", path)
    found = {file for match in matches for file in visible_files(Path(match))}
    files = sorted(
        file
        for file in found
        if plain_name(file).endswith(tuple(READERS)) and not _has_gold_twin(file, found)
    )
    if files:
        return files
    if any(plain_name(file).endswith("_skel") for file in found):
        raise InputError(SKELETON, path)
    raise InputError(f"holds no corpus file; expected {KNOWN_NAMES}", path)


def _has_gold_twin(file: Path, files: set[Path]) -> bool:
    """OntoNotes holds each document twice: with gold and with automatic parses."""
    twin = file.with_name(file.name.replace("_auto_conll", "_gold_conll"))
    return twin != file and twin in files
