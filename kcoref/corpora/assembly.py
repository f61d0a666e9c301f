"""What the column formats share: mention brackets, and a text rebuilt from words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from kcoref.document import Cluster, Document, Span, Turn
from kcoref.errors import InputError

PARAGRAPH_BREAK = "\n\n"
BRACKET = re.compile(r"(\()?([^()|]+)(\))?\|?")

Bracket = tuple[bool, str, bool]  # opens, label, closes


def file_stem(path: Path) -> str:
    """The name of a document that has none of its own."""
    return Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", path.name)).stem


@lru_cache(maxsize=4096)
def parse_brackets(cell: str) -> tuple[Bracket, ...]:
    """`(1|(2)|3)`, with or without the bars."""
    brackets, position = [], 0
    while position < len(cell):
        match = BRACKET.match(cell, position)
        if not match or not (match[1] or match[3]):
            raise InputError(f"expected mention brackets such as (1), (1 or 1), not {cell[:40]!r}")
        brackets.append((bool(match[1]), match[2].strip(), bool(match[3])))
        position = match.end()
    return tuple(brackets)


def distinct_clusters(clusters: Iterable[Iterable[Span]]) -> tuple[Cluster, ...]:
    """Each span only in the first cluster that has it, as in the official scorer."""
    seen: set[Span] = set()
    kept = []
    for cluster in clusters:
        spans = set(cluster) - seen
        seen |= spans
        if spans:
            kept.append(tuple(sorted(spans)))
    return tuple(kept)


def speaker_turns(sentences: Iterable[Span], speakers: Iterable[str]) -> tuple[Turn, ...]:
    """Runs of sentences, given in characters, that one named speaker says."""
    turns: list[Turn] = []
    previous = ""
    for (start, end), speaker in zip(sentences, speakers, strict=True):
        if speaker:
            start = turns.pop().span[0] if speaker == previous else start
            turns.append(Turn((start, end), speaker))
        previous = speaker
    return tuple(turns)


@dataclass
class Draft:
    """A document in the course of being read. Its spans count words."""

    path: Path
    id: str
    genre: str = ""
    words: list[str] = field(default_factory=list)
    sentences: list[Span] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)  # one a sentence
    entities: dict[str, list[Span]] = field(default_factory=dict)
    _open: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # first word, line

    def add_word(self, word: str, brackets: Iterable[Bracket], line: int) -> None:
        """An empty word is no token, and a mention of nothing else is no mention."""
        start = len(self.words)
        if word:
            self.words.append(word)
        for opens, entity, closes in brackets:
            mentions = self.entities.setdefault(entity, [])
            unclosed = self._open.setdefault(entity, [])
            if opens:
                unclosed.append((start, line))
            if closes and not unclosed:
                raise InputError(f"mention of entity {entity!r} is closed but was never opened")
            if closes and (first := unclosed.pop()[0]) < len(self.words):
                mentions.append((first, len(self.words)))

    def end_sentence(self, speaker: str = "") -> None:
        start = self.sentences[-1][1] if self.sentences else 0
        if start < len(self.words):
            self.sentences.append((start, len(self.words)))
            self.speakers.append(speaker)

    def document(self, gaps: Sequence[str]) -> Document:
        """The document without its labels. `gaps` has what stands before each word."""
        unclosed = [(line, entity) for entity, stack in self._open.items() for _, line in stack]
        if unclosed:
            line, entity = min(unclosed)
            cause = f"mention of entity {entity!r} is opened but never closed"
            raise InputError(cause, self.path, line)
        changes = set(self._speaker_changes())
        pieces, tokens, end = [], [], 0
        for index, (gap, word) in enumerate(zip(gaps, self.words, strict=True)):
            pieces.append(
                ("" if not index else PARAGRAPH_BREAK if index in changes else gap) + word
            )
            end += len(pieces[-1])
            tokens.append((end - len(word), end))
        turns = speaker_turns(in_characters(self.sentences, tokens), self.speakers)
        text = "".join(pieces)
        return Document(self.id, text, tuple(tokens), tuple(self.sentences), turns, self.genre)

    def clusters(self, tokens: Sequence[Span]) -> tuple[Cluster, ...]:
        return distinct_clusters(in_characters(spans, tokens) for spans in self.entities.values())

    def _speaker_changes(self) -> Iterator[int]:
        previous = ""
        for (start, _), speaker in zip(self.sentences, self.speakers, strict=True):
            if speaker not in ("", previous):
                previous = speaker
                yield start


def in_characters(spans: Iterable[Span], tokens: Sequence[Span]) -> Cluster:
    return tuple((tokens[start][0], tokens[end - 1][1]) for start, end in spans)
