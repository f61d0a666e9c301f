"""Which mentions are weighed as antecedents of which."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kcoref.document import Parse
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import is_target, names_nothing

MOST_IN_WINDOW = 200  # far above real text; it keeps a page of nouns linear


@dataclass(frozen=True)
class Candidates:
    """Indices into a list of mentions."""

    anaphors: np.ndarray  # (anaphors,) rising
    table: np.ndarray  # (anaphors, candidates), padded with -1

    @staticmethod
    def from_rows(anaphors: Sequence[int], rows: Sequence[Sequence[int]]) -> "Candidates":
        table = np.full((len(rows), max([1, *map(len, rows)])), -1, dtype=np.int32)
        for line, row in zip(table, rows, strict=True):
            line[: len(row)] = row
        return Candidates(np.array(anaphors, dtype=np.int64), table)

    @cached_property
    def mask(self) -> np.ndarray:
        return self.table >= 0

    def pairs(self, rows: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """The anaphor and the candidate of every pair, in the order of `table[mask]`."""
        mask = self.mask[rows]
        return self.anaphors[rows].repeat(mask.sum(1)), self.table[rows][mask].astype(np.int64)

    def keeping(self, mask: np.ndarray) -> "Candidates":
        return Candidates(self.anaphors, np.where(mask, self.table, -1))


def window_candidates(parse: Parse, mentions: Sequence[Mention]) -> Candidates:
    """The pronoun paper's: the nouns of a target pronoun's sentence and the two before."""
    nouns = defaultdict(list)
    for index, mention in enumerate(mentions):
        if not names_nothing(parse, mention.span):
            nouns[parse.sentence_of[mention.head]].append(index)
    anaphors, rows = [], []
    for index, mention in enumerate(mentions):
        if mention.end - mention.start == 1 and is_target(parse, mention.head):
            own = parse.sentence_of[mention.head]
            anaphors.append(index)
            rows.append([*nouns[own - 2], *nouns[own - 1], *nouns[own]][-MOST_IN_WINDOW:])
    return Candidates.from_rows(anaphors, rows)
