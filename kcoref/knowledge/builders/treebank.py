"""Parsed CoNLL-U, whose own trees are counted. It streams, however long a document is."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from kcoref.corpora.conllu import COLUMNS, WORD_ID
from kcoref.document import Parse
from kcoref.errors import InputError


def sentences(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[str]:
    """Each sentence as one string: a line a word, with lemma, tags, head and relation."""
    rows: list[tuple[int, list[str]]] = []
    for number, raw_line in lines:
        line = raw_line.strip().lstrip("\ufeff")
        if not line and rows:
            yield _packed(rows, path)
            rows = []
        if not line or line.startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        cells = cells if len(cells) == COLUMNS else line.split()
        if len(cells) != COLUMNS or not (word_id := WORD_ID.fullmatch(cells[0])):
            raise InputError(f"expected {COLUMNS} columns, the first a word number", path, number)
        if word_id[2]:  # a multiword token or an empty node
            continue
        if int(cells[0]) != len(rows) + 1:
            cause = f"expected word {len(rows) + 1}, found word {cells[0]}"
            raise InputError(f"{cause}; one blank line ends a sentence", path, number)
        rows.append((number, cells))
    if rows:
        yield _packed(rows, path)


def _packed(rows: list[tuple[int, list[str]]], path: Path) -> str:
    words = []
    for number, (_, form, lemma, pos, tag, _, head, relation, *_) in rows:
        if "_" in (pos, head, relation):
            raise InputError("not parsed: UPOS, HEAD and DEPREL must be filled", path, number)
        if not (head.isdecimal() and len(head) < 10 and int(head) <= len(rows)):
            raise InputError(f"the head {head[:20]!r} is no word of this sentence", path, number)
        lemma = (form if lemma == "_" else lemma).lower()
        words.append("\t".join([lemma, pos.upper(), tag.upper(), head, relation.lower()]))
    return "\n".join(words)


def parse_of_sentence(sentence: str) -> Parse:
    rows = (word.split("\t") for word in sentence.split("\n"))
    lemmas, pos, tags, heads, relations = zip(*rows, strict=True)
    return Parse(
        language="en",
        text="",
        offsets=(),
        words=lemmas,
        lemmas=lemmas,
        pos=pos,
        tags=tags,
        deps=relations,
        heads=[int(head) - 1 if int(head) else word for word, head in enumerate(heads)],
        sentences=[(0, len(lemmas))],
    )
