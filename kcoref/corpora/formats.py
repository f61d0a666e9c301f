"""Finds corpus files and picks the reader of each by its name."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from kcoref.corpora.conll import ONTONOTES_GENRE, SKELETON, read_conll
from kcoref.corpora.conllu import read_conllu
from kcoref.corpora.gap import read_gap
from kcoref.corpora.jsonl import read_jsonl
from kcoref.document import Coverage, Document
from kcoref.errors import InputError, warn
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
_ONTONOTES_FOLDERS = {"en": "english", "zh": "chinese", "ar": "arabic"}
KNOWN_NAMES = "*conll, *.conllu, *.tsv (GAP) or *.jsonl"


def read_documents(
    path: str | Path, coverage: Coverage | None = None, language: str = "en"
) -> Iterator[Document]:
    """The documents of a file, folder or glob pattern. `coverage` overrides what files imply.
    Of OntoNotes' folders for several languages, `language` picks one."""
    files = _in_language(corpus_files(path), language)
    read = (d for file in files for d in _if_annotated(_read_file(file), alone=len(files) == 1))
    for document in _with_unique_ids(read):
        if coverage and document.gold:
            document = replace(document, gold=replace(document.gold, coverage=Coverage(coverage)))
        yield document


def _in_language(files: list[Path], language: str) -> list[Path]:
    shared = len(Path(os.path.commonpath([file.absolute() for file in files])).parts)
    others = {name for code, name in _ONTONOTES_FOLDERS.items() if code != language}
    own = [file for file in files if others.isdisjoint(file.absolute().parts[shared:-1])]
    if own and len(own) < len(files):
        warn(f"the corpus's folders for {' and '.join(sorted(others))} are not read")
    return own or files


def _if_annotated(documents: Iterator[Document], *, alone: bool) -> Iterator[Document]:
    """Most texts of the full OntoNotes were never annotated for coreference. Their parts are left
    out, or have no labels where nothing else was asked for."""
    for name, group in groupby(documents, lambda document: document.id.partition(":")[0]):
        parts = list(group)
        if not ONTONOTES_GENRE.match(name) or any(map(_has_labels, parts)):
            yield from parts
        elif alone:
            yield from (replace(part, gold=None) for part in parts)
        else:
            warn("OntoNotes texts with no coreference annotation are left out")


def _has_labels(part: Document) -> bool:
    return bool(part.gold and (part.gold.clusters or part.gold.coverage is not Coverage.COMPLETE))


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
