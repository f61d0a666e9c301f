"""Pairs a response's documents with a key's, and puts their mentions in the same units."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from kcoref.corpora.assembly import distinct_clusters, file_stem
from kcoref.corpora.conll_writer import in_tokens
from kcoref.corpora.formats import corpus_files, reader_for
from kcoref.corpora.jsonl import document_from_record, read_jsonl
from kcoref.document import Cluster, Document
from kcoref.errors import InputError
from kcoref.io.json_lines import given_id, json_objects

Clusters = tuple[Cluster, ...]


def paired_clusters(
    keys: Mapping[str, Document], key_path: Path, response_path: Path
) -> Iterator[tuple[Clusters, Clusters]]:
    """The key's and the response's clusters of each document. Both must hold the same ones."""
    unanswered = dict(keys)
    for file in corpus_files(response_path):
        for name, response, line in _responses(file):
            try:
                key = _take_key(name, keys, unanswered, file_stem(file), file_stem(key_path))
                if not isinstance(response, Document):
                    response = _with_text(response, key)
                yield _in_same_units(key, response)
            except InputError as error:
                raise InputError(f"document {name!r}: {error.cause}", file, line) from None
    if unanswered:
        raise InputError(
            f"lacks {len(unanswered)} of the key's {len(keys)} documents, "
            f"such as {next(iter(unanswered))!r}",
            response_path,
        )


def _responses(file: Path) -> Iterator[tuple[str, Document | dict[str, Any], int | None]]:
    """Output lines stay records for now, since their text is the key's."""
    reader = reader_for(file)
    if reader is not read_jsonl:
        yield from ((document.id, document, None) for document in reader(file))
        return
    for count, (line, record) in enumerate(json_objects(file), 1):
        if record.get("overlaps_gum") is not True:
            try:
                yield str(given_id(record, "id", f"{file_stem(file)}:{count}")), record, line
            except InputError as error:
                raise InputError(error.cause, file, line) from None


def _take_key(
    name: str, keys: Mapping[str, Document], left: dict[str, Document], stem: str, key_stem: str
) -> Document:
    if name not in keys and (name == stem or name.startswith(f"{stem}:")):
        name = key_stem + name.removeprefix(stem)  # unnamed documents are named after their file
    if name not in keys:
        raise InputError(f"it is not in the key, whose ids are like {next(iter(keys))!r}")
    if name not in left:
        raise InputError("it is in the response twice")
    return left.pop(name)


def _with_text(record: dict[str, Any], key: Document) -> Document:
    if record.get("clusters") is None:
        failure = f" (it failed with {record['error']!r})" if "error" in record else ""
        raise InputError(f'it has no "clusters"{failure}')
    if any(record.get(name) is not None for name in ("text", "document", "sentences")):
        return document_from_record(record)
    # Offsets into another spacing of the same words would score low with no sign of why.
    for pronoun in record["pronouns"] if isinstance(record.get("pronouns"), list) else ():
        match pronoun:
            case {"span": [int(start), int(end)], "text": word} if key.text[start:end] != word:
                raise InputError(
                    f"it has {word!r} at offset {start}, where the key has "
                    f"{key.text[start:end]!r}; it was made from another text"
                )
    return document_from_record({"text": key.text, "clusters": record["clusters"]})


def _in_same_units(key: Document, response: Document) -> tuple[Clusters, Clusters]:
    if key.gold is None:
        raise InputError("the key has no coreference labels for it")
    expected, found = key.gold.clusters, response.gold.clusters if response.gold else ()
    if "".join(key.text.split()) == "".join(response.text.split()):
        return _without_spaces(expected, key.text), _without_spaces(found, response.text)
    if not key.tokens or not response.tokens:
        raise InputError("its text is not the key's")
    if len(key.tokens) != len(response.tokens):
        raise InputError(f"it has {len(response.tokens)} tokens, and the key {len(key.tokens)}")
    # Like the official scorer, go by position whatever the word column holds.
    return in_tokens(expected, key.tokens), in_tokens(found, response.tokens)


def _without_spaces(clusters: Clusters, text: str) -> Clusters:
    offsets = [0, *accumulate(not character.isspace() for character in text)]
    return distinct_clusters(
        ((offsets[start], offsets[end]) for start, end in cluster) for cluster in clusters
    )
