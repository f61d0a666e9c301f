"""Plain data that every part shares: a document, its labels and its parse. Spans are half-open."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

Span = tuple[int, int]
Cluster = tuple[Span, ...]

MARKUPS = ("text", "markdown", "html")
LONGEST_TEXT = 10_000_000  # characters; three times War and Peace
TOO_LONG = f"the text is longer than the limit of {LONGEST_TEXT:,} characters; split it"


class Coverage(StrEnum):
    """How much a corpus labels, and so what its silence means."""

    COMPLETE = "complete"  # OntoNotes, OntoGUM: whatever is in no cluster corefers with nothing
    LINKS = "links"  # as complete, but the boundaries of the mentions are not to be trusted
    ENTITIES = "entities"  # LitBank, GOLEM: every mention of some entities, nothing about the rest
    PRONOUNS = "pronouns"  # WinoBias, TNE: only the links of the labelled pronouns can be trusted
    CHOICES = "choices"  # GAP: a pronoun against a few names; their other mentions are unmarked
    MENTIONS = "mentions"  # GUM: mention boundaries and split antecedents; links of another scheme

    @property
    def has_all_links(self) -> bool:
        return self in (Coverage.COMPLETE, Coverage.LINKS)

    @property
    def has_whole_entities(self) -> bool:
        return self.has_all_links or self is Coverage.ENTITIES


@dataclass(frozen=True)
class Gold:
    """Labels, in character offsets. Clusters may be singletons."""

    clusters: tuple[Cluster, ...]
    coverage: Coverage = Coverage.COMPLETE
    non_links: tuple[tuple[Span, Span], ...] = ()  # (pronoun, a mention that it does not refer to)
    splits: tuple[tuple[Span, Cluster], ...] = ()  # (plural mention, the mentions that it sums up)
    nonreferring: tuple[Span, ...] = ()  # pronouns with no antecedent, whatever the coverage
    ignored: tuple[Span, ...] = ()  # mentions about which nothing is known, whatever the coverage

    def within(self, characters: Span) -> "Gold":
        def inside(span: Span) -> bool:
            return characters[0] <= span[0] and span[1] <= characters[1]

        clusters = (tuple(filter(inside, cluster)) for cluster in self.clusters)
        return Gold(
            tuple(filter(None, clusters)),
            self.coverage,
            tuple(pair for pair in self.non_links if all(map(inside, pair))),
            nonreferring=tuple(filter(inside, self.nonreferring)),
            ignored=tuple(filter(inside, self.ignored)),
        )


@dataclass(frozen=True)
class Turn:
    """A stretch of characters and the name of whoever says it."""

    span: Span
    speaker: str


@dataclass(frozen=True)
class Person:
    """Someone, or something, that the user has listed. Without pronouns, any may be used."""

    name: str
    pronouns: tuple[str, ...] = ()  # of he, she, they and it
    aliases: tuple[str, ...] = ()

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for form in (self.name, *self.aliases) for word in spelling(form))


def spelling(name: str) -> tuple[str, ...]:
    """A name's words and marks, whatever its letter case, spacing, full stops and apostrophes."""
    levelled = re.sub("[‘’ʼ]", "'", unicodedata.normalize("NFKC", name).casefold())
    return tuple(re.findall(r"\w+|[^\w\s.\u200b\ufeff]", levelled))


class Correction(NamedTuple):
    """The user's word on what a mention refers to, in character offsets."""

    span: Span
    antecedent: Span | None


@dataclass(frozen=True)
class Document:
    """A text with whatever its source knows about it. Raw text has no tokens or sentences."""

    id: str
    text: str
    tokens: tuple[Span, ...] = ()  # character offsets
    sentences: tuple[Span, ...] = ()  # token offsets
    turns: tuple[Turn, ...] = ()
    genre: str = ""
    gold: Gold | None = None
    names: tuple[Person, ...] = ()
    markup: str = field(default="text", repr=False)  # stored digests are of the repr
    corrections: tuple[Correction, ...] = field(default=(), repr=False)
    chunks: object = field(default=None, repr=False)  # as given; only rewriting checks them
    last_message: Span | None = field(default=None, repr=False)  # of a conversation


@dataclass(frozen=True, eq=False)
class Parse:
    """A parsed text, one item a token in each sequence. White space is never a token."""

    language: str
    text: str
    offsets: Sequence[Span]  # into `text`
    words: Sequence[str]  # as the parser saw them: with straight quotes
    lemmas: Sequence[str]  # lower case
    pos: Sequence[str]
    tags: Sequence[str]
    deps: Sequence[str]
    heads: Sequence[int]  # a root is its own head
    sentences: Sequence[Span]  # token offsets
    entities: Sequence[tuple[int, int, str]] = ()  # token offsets and label
    turns: Sequence[Turn] = ()
    genre: str = ""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lowered(self) -> list[str]:
        known: dict[str, str] = {}
        return [known.setdefault(word, word.lower()) for word in self.words]

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        found: dict[int, list[int]] = {}
        for token, head in enumerate(self.heads):
            if head != token:
                found.setdefault(head, []).append(token)
        return [tuple(found.get(token, ())) for token in range(len(self))]

    @cached_property
    def sentence_of(self) -> list[int]:
        return [index for index, span in enumerate(self.sentences) for _ in range(*span)]

    @cached_property
    def speakers(self) -> list[str]:
        """Each token's speaker, or the empty string."""
        speakers = [""] * len(self)
        for turn in self.turns:
            start, end = self.token_span(turn.span)
            speakers[start:end] = [turn.speaker] * (end - start)
        return speakers

    @cached_property
    def entity_labels(self) -> dict[int, str]:
        return {token: label for start, end, label in self.entities for token in range(start, end)}

    def dependents(self, token: int, *deps: str) -> list[int]:
        children = self.children[token]
        return [child for child in children if self.deps[child] in deps] if children else []

    def char_span(self, tokens: Span) -> Span:
        return self.offsets[tokens[0]][0], self.offsets[tokens[1] - 1][1]

    def token_span(self, characters: Span) -> Span:
        return covering_tokens(self.offsets, characters)


def covering_tokens(offsets: Sequence[Span], characters: Span) -> Span:
    """The tokens that a character span touches; an empty span if it touches none."""
    start = bisect_right(offsets, characters[0], key=lambda token: token[1])
    return start, max(start, bisect_left(offsets, characters[1], key=lambda token: token[0]))
