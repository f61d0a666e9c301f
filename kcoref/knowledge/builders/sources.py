"""The files that a preference table or training data is made from, as one stream of texts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.io import records
from kcoref.io.files import STANDARD_INPUT, reading
from kcoref.io.input_files import FORMATS, MARKUP_OF, Format, ending, input_files
from kcoref.io.own_fields import is_markup, markup_named
from kcoref.io.records import Lines
from kcoref.knowledge.builders import treebank
from kcoref.knowledge.builders.preference import Kind
from kcoref.text.extraction import extracted

LONGEST_PIECE = 4_000_000  # characters; a longer text file is a corpus, not a document
_NOT_PLAIN = (".conllu", ".xml")


class Sources:
    def __init__(
        self, paths: Sequence[Path], text_field: str = "text", encoding: str | None = None
    ) -> None:
        self.files = input_files(paths, [*FORMATS, *_NOT_PLAIN])
        for file in self.files:
            if file == STANDARD_INPUT or not file.is_file():
                raise InputError("a source must be a file on disk, not a pipe", file)
        self.size = sum(file.stat().st_size for file in self.files)
        self.bytes_read = 0
        self._reading = records.Reading(text_field=text_field, id_field=None, encoding=encoding)

    def __iter__(self) -> Iterator[tuple[Kind, str]]:
        before = 0
        for path in self.files:
            with reading(path, self._reading.encoding) as file:
                kind, texts = self._texts(path, file)
                for text in texts:
                    self.bytes_read = before + os.lseek(file.fileno(), 0, os.SEEK_CUR)
                    yield kind, text
            before += path.stat().st_size

    def plain(self) -> Iterator[str]:
        for file in self.files:
            if ending(file) in _NOT_PLAIN:
                raise InputError("labels are made from text or JSON lines only", file)
        return (text.replace("\r\n", "\n") for _, text in self)

    def _texts(self, path: Path, file: TextIO) -> tuple[Kind, Iterable[str]]:
        if ending(path) == ".xml":
            from kcoref.knowledge.builders.wikipedia import articles

            return Kind.MARKUP, articles(file, path)
        if ending(path) == ".conllu":
            return Kind.TREE, treebank.sentences(
                records.sound_lines(records.bounded_lines(file), path), path
            )
        format, lines = records.formatted_lines(path, file)
        if format is Format.TEXT and ending(path) not in MARKUP_OF:
            return Kind.TEXT, _pieces(records.sound_lines(lines, path))
        return Kind.TEXT, map(_text_of, self._reading.of_lines(path, format, lines))


def _pieces(lines: Lines) -> Iterator[str]:
    piece: list[str] = []
    size = 0
    for _, line in lines:
        for start in range(0, len(line), LONGEST_PIECE):
            part = line[start : start + LONGEST_PIECE]
            if size + len(part) > LONGEST_PIECE:
                yield "".join(piece)
                piece, size = [], 0
            piece.append(part)
            size += len(part)
    yield "".join(piece)


def _text_of(record: records.Record) -> str:
    from kcoref.corpora import document_from_record

    if record.error:
        raise record.failure()
    if is_markup(markup := record.request.get("markup")) and record.request["text"] is not None:
        return extracted(Document("", record.request["text"], markup=markup_named(markup)))[0].text
    if record.request["text"] is not None:
        return record.request["text"]
    try:
        return document_from_record({"sentences": record.request["sentences"]}).text
    except InputError as error:
        raise record.failure(error.cause) from None
