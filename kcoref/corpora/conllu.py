"""CoNLL-U, with entities as CorefUD and GUM write them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kcoref.corpora.assembly import (
    PARAGRAPH_BREAK,
    Bracket,
    Draft,
    file_stem,
    in_characters,
    parse_brackets,
)
from kcoref.document import Cluster, Coverage, Document, Gold, Span
from kcoref.errors import InputError
from kcoref.io.files import numbered_lines

COLUMNS = 10
WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
LATER_PIECE = re.compile(r"\[\d+/\d+\]$")


def read_conllu(path: Path) -> Iterator[Document]:
    current = _Text(path, file_stem(path), [])
    is_announced, count = False, 0
    for number, raw_line in numbered_lines(path):
        line = raw_line.strip().lstrip("\ufeff")  # files joined by `cat` keep their marks
        try:
            if not line:
                current.end_sentence()
            elif not line.startswith("#"):
                current.add_line(line, number)
            else:
                key, _, value = line[1:].partition("=")
                key, value = " ".join(key.lower().split()), value.strip()
                if key in ("newdoc", "newdoc id", "newdoc_id"):
                    if is_announced or current.draft.words:
                        yield current.document()
                        count += 1
                    name = value or file_stem(path) + (f":{count}" if count else "")
                    current, is_announced = _Text(path, name, current.entity_fields), True
                else:
                    current.add_comment(key, value)
        except InputError as error:
            raise InputError(error.cause, path, error.line or number) from None
    if is_announced or current.draft.words:
        yield current.document()


class _Multiword(NamedTuple):
    form: str
    start: int  # among the document's words
    last: int  # its last word's number in the sentence
    gap_after: str


class _Text:
    """The lines from one `# newdoc` to the next."""

    def __init__(self, path: Path, name: str, entity_fields: list[str]) -> None:
        self.draft = Draft(path, name)
        self.entity_fields = entity_fields
        self.gaps: list[str] = []
        self.next_gap = ""
        self.speaker = ""
        self.last_word = 0  # its number in the sentence
        self.multiword: _Multiword | None = None
        self.splits: dict[tuple[str, int], list[str]] = {}  # (entity, word) -> the entities summed

    def add_comment(self, key: str, value: str) -> None:
        if key in ("newpar", "newpar id"):
            self.next_gap = PARAGRAPH_BREAK
        elif key == "speaker":
            self.speaker = value
        elif key in ("meta::genre", "genre"):
            self.draft.genre = value.lower()
        elif key == "global.entity":
            self.entity_fields = value.lower().split("-")

    def end_sentence(self) -> None:
        if self.last_word:
            self.draft.end_sentence(self.speaker)
            self.speaker, self.last_word, self.multiword = "", 0, None

    def add_line(self, line: str, number: int) -> None:
        cells = line.split("\t")
        cells = cells if len(cells) == COLUMNS else line.split()
        if len(cells) != COLUMNS:
            raise InputError(f"expected {COLUMNS} columns separated by tabs, found {len(cells)}")
        if not (word_id := WORD_ID.fullmatch(cells[0].strip())):
            raise InputError(f"expected a word number such as 3, 3-4 or 3.1, not {cells[0][:40]!r}")
        index, kind, word = int(word_id[1]), word_id[2], cells[1].strip()
        pairs = (item.partition("=") for item in cells[-1].split("|"))
        misc = {key.strip().lower(): value.strip() for key, _, value in pairs}
        gap_after = "" if misc.get("spaceafter", "").lower() == "no" else " "
        if kind == "-":
            self.multiword = _Multiword(word, len(self.draft.words), int(word_id[3]), gap_after)
            return
        if not kind and index != self.last_word + 1:
            raise InputError(
                f"expected word {self.last_word + 1}, found word {index}; "
                "one blank line ends a sentence"
            )
        self._add_splits(misc.get("splitante") or misc.get("split"))
        word = "" if kind else word  # an empty node
        self.draft.add_word(word, self._brackets(misc.get("entity", "")), number)
        if not kind:
            self.last_word = index
        if word:
            self.gaps.append(self.next_gap)
            self.next_gap = gap_after
        if self.multiword and self.multiword.last == self.last_word:
            self._end_multiword(self.multiword)

    def _end_multiword(self, token: _Multiword) -> None:
        """The words of "don't" are joined again; those of "del" cannot be, and stay "de el"."""
        words = self.draft.words[token.start :]
        if "".join(words) == token.form:
            self.gaps[token.start + 1 :] = [""] * (len(words) - 1)
        self.next_gap, self.multiword = token.gap_after, None

    def _brackets(self, cell: str) -> Iterator[Bracket]:
        for opens, label, closes in parse_brackets(cell):
            values = label.split("-")
            named = dict(zip(self.entity_fields, values, strict=False))
            entity = named.get("eid") or named.get("grp") or values[0]
            # A discontinuous mention, `e1[1/2] ... e1[2/2]`, is read as its first piece.
            entity = re.sub(r"\[1/\d+\]$", "", entity) if "[" in entity else entity
            if not LATER_PIECE.search(entity):
                yield opens, entity, closes

    def _add_splits(self, links: str | None) -> None:
        for link in links.split(",") if links else ():
            member, _, group = link.partition("<")
            if not member or not group:
                raise InputError(f"expected SplitAnte links such as 1<3, not {link[:40]!r}")
            self.splits.setdefault((group, len(self.draft.words)), []).append(member)

    def _split_mentions(self) -> Iterator[tuple[Span, Cluster]]:
        """Each plural mention with the nearest mention of each member, an earlier one if any."""
        entities = self.draft.entities
        for (group, word), members in self.splits.items():
            plurals = [span for span in entities.get(group, ()) if span[0] <= word < span[1]]
            nearest = [
                min(entities[member], key=lambda span: (span[0] > word, abs(span[0] - word)))
                for member in members
                if entities.get(member)
            ]
            if plurals and len(nearest) > 1:
                yield max(plurals), tuple(sorted(nearest))

    def document(self) -> Document:
        self.end_sentence()
        document = self.draft.document(self.gaps)
        if not self.entity_fields and not self.draft.entities:
            return document  # a treebank: silence about coreference is not a label
        tokens = document.tokens
        splits = tuple(
            (in_characters([plural], tokens)[0], in_characters(members, tokens))
            for plural, members in self._split_mentions()
        )
        coverage = Coverage.MENTIONS if "infstat" in self.entity_fields else Coverage.COMPLETE
        if re.search(r"litbank|\d_\w+_brat", f"{self.draft.path.name.lower()} {document.id}"):
            coverage = Coverage.ENTITIES
        return replace(document, gold=Gold(self.draft.clusters(tokens), coverage, splits=splits))
