"""CoNLL-2012: OntoNotes, and the variants of LitBank, WinoBias, GOLEM and OntoGUM."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kcoref.corpora.assembly import Draft, file_stem, parse_brackets
from kcoref.corpora.spacing import gaps_before
from kcoref.document import Coverage, Document, Gold
from kcoref.errors import InputError
from kcoref.io.files import numbered_lines

SKELETON = (
    "OntoNotes skeleton files hold [WORD] in place of words; "
    "turn them into *_conll files with skeleton2conll.sh and the LDC's release"
)
BOUNDARY = re.compile(r"#\s*(begin|end)\s+document\b(.*)", re.IGNORECASE)
PART = re.compile(r"\bpart\s+(\d{1,9})$", re.IGNORECASE)
ONTONOTES_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")
WINOBIAS_NAME = re.compile(r"_type[12]/(not_)?stereotype//")
LITBANK_OR_GOLEM_NAME = re.compile(r"\d+_.+(_brat|\.txt)")
NOTHING = ("", "-", "_")
ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"-LAB-": "<", "-RAB-": ">", "-AMP-": "&", "/.": ".", "/?": "?", "/-": "-"},
    "<EMPTY>": "",  # GOLEM's zero pronoun
}
QUOTES = {"``": '"', "''": '"', "`": "'"}
WORD, TAG, SPEAKER = 3, 4, 9  # columns


def read_conll(path: Path) -> Iterator[Document]:
    part: _Part | None = None
    unnamed = 0
    for number, raw_line in numbered_lines(path):
        line = raw_line.strip().lstrip("\ufeff")  # files joined by `cat` keep their marks
        try:
            if not line.startswith("#"):
                if part:
                    part.add_line(raw_line if line else "", number)
                elif line:
                    raise InputError("expected '#begin document'")
            elif not (boundary := BOUNDARY.match(line)):
                continue
            elif boundary[1].lower() == "begin":
                if part:
                    raise InputError("'#end document' is missing before this line")
                name, part_number = _name_and_part(boundary[2].strip())
                if not name:
                    name, part_number, unnamed = file_stem(path), unnamed, unnamed + 1
                part = _Part(path, name, part_number, number)
            elif part:
                yield part.document()
                part = None
            else:
                raise InputError("'#end document' without '#begin document'")
        except InputError as error:
            raise InputError(error.cause, path, error.line or number) from None
    if part:
        raise InputError("this document has no '#end document'; is it cut short?", path, part.line)


def _name_and_part(header: str) -> tuple[str, int]:
    part = PART.search(header)
    name = header[: part.start() if part else None].strip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1].strip()
    return name, int(part[1]) if part else 0


def _columns(line: str) -> list[str]:
    """Between tabs a word may be empty or hold a space; LitBank's last column may be empty."""
    cells = [cell.strip() for cell in line.strip().split("\t")]
    if len(cells) >= WORD + 1 and cells[1].isdigit() and cells[2].isdigit():
        if len(cells) == WORD + 1 and line.rstrip("\r\n").endswith("\t"):
            return [*cells, ""]
        if len(cells) > WORD + 1:
            return cells
    if len(cells) == 2 and cells[0].isdigit() and line.count("\t") == 2:
        return [*cells, ""]
    return cells if len(cells) == 3 and cells[0].isdigit() else line.split()


class _Part:
    """The lines between `#begin document` and `#end document`."""

    def __init__(self, path: Path, name: str, part: int, line: int) -> None:
        self.line = line
        self.draft = Draft(path, f"{name}:{part}" if part else name)
        self.coverage = Coverage.COMPLETE
        if WINOBIAS_NAME.search(name):
            self.coverage = Coverage.PRONOUNS
        elif LITBANK_OR_GOLEM_NAME.fullmatch(name):
            self.coverage = Coverage.ENTITIES
        elif genre := ONTONOTES_GENRE.match(name):
            self.draft.genre = genre[1]
        self.speaker = ""
        self.hyphens: set[int] = set()
        self.width = 0  # columns in the first line

    def add_line(self, line: str, number: int) -> None:
        if not line:
            self.draft.end_sentence(self.speaker)
            return
        cells = _columns(line)
        word = self._word(cells)
        if word == "[WORD]":
            raise InputError(SKELETON)
        if word == "-" and cells[TAG : TAG + 1] == ["HYPH"]:
            self.hyphens.add(len(self.draft.words))
        # WinoBias fills the speaker column with a placeholder.
        if len(cells) > SPEAKER + 1 and self.coverage != Coverage.PRONOUNS:
            self.speaker = "" if cells[SPEAKER] in NOTHING else cells[SPEAKER].replace("_", " ")
        brackets = () if cells[-1] in NOTHING else parse_brackets(cells[-1])
        self.draft.add_word(ESCAPES.get(word, word), brackets, number)

    def _word(self, cells: list[str]) -> str:
        self.width = self.width or len(cells)
        if self.width > 3 and len(cells) > WORD + 1 and cells[2].isdigit():
            return cells[WORD]
        if self.width == len(cells) == 2 or (self.width == len(cells) == 3 and cells[0].isdigit()):
            return cells[-2]
        raise InputError(
            "expected the columns document, part, word number, word, ..., coreference (or only "
            "word number, word, coreference) in every line, separated by spaces or tabs"
        )

    def document(self) -> Document:
        draft = self.draft
        draft.end_sentence(self.speaker)
        if self.width == 3 and len(draft.sentences) == 1:
            draft.sentences = _guess_sentences(draft.words)
            draft.speakers = [""] * len(draft.sentences)
        gaps = gaps_before(draft.words, draft.sentences, self.hyphens)
        draft.words = [QUOTES.get(word, word) for word in draft.words]
        document = draft.document(gaps)
        return replace(document, gold=Gold(draft.clusters(document.tokens), self.coverage))


def _guess_sentences(words: list[str]) -> list[tuple[int, int]]:
    """Three-column files mark no sentences: end one after a stop and whatever closes with it."""
    starts, stopped, quoting = [0], False, False
    for index, word in enumerate(words):
        is_stop = word in (".", "!", "?")
        if stopped and not (is_stop or word in (")", "]", "”", "’") or (word == '"' and quoting)):
            starts.append(index)
            stopped = False
        stopped |= is_stop
        quoting ^= word == '"'
    return list(zip(starts, [*starts[1:], len(words)], strict=True))
