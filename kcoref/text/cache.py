"""Parses of corpus documents, kept on disk by content, so that a corpus is parsed once."""

import gzip
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from kcoref.document import Document, Parse
from kcoref.io.files import cache_folder, replacing
from kcoref.text.parser import Parser

_VERSION = 6  # raise it when the parser's output changes
_COLUMNS = ("words", "lemmas", "pos", "tags", "deps", "heads")
_SPANS = ("offsets", "sentences", "entities")


def cached_parses(parser: Parser, documents: Sequence[Document]) -> list[Parse]:
    folder = cache_folder("parses")
    paths = [folder / _file_name(parser, document) for document in documents]
    missing = [index for index, path in enumerate(paths) if not path.exists()]
    for index, parse in zip(
        missing, parser.parse_all([documents[i] for i in missing]), strict=True
    ):
        columns = {name: getattr(parse, name) for name in _COLUMNS + _SPANS}
        with replacing(paths[index]) as scratch:
            scratch.write_bytes(gzip.compress(json.dumps(columns).encode(), 1))
    return [_read(path, parser, document) for path, document in zip(paths, documents, strict=True)]


def _file_name(parser: Parser, document: Document) -> str:
    turns = [turn.span for turn in document.turns]
    key = _VERSION, parser.name, parser.entities, document.text, document.tokens, document.sentences
    content = json.dumps([key, turns, document.markup])
    return hashlib.sha256(content.encode()).hexdigest()[:32] + ".json.gz"


def _read(path: Path, parser: Parser, document: Document) -> Parse:
    columns = json.loads(gzip.decompress(path.read_bytes()))
    columns |= {name: list(map(tuple, columns[name])) for name in _SPANS}
    language = parser.language.code
    return Parse(language, document.text, **columns, turns=document.turns, genre=document.genre)
