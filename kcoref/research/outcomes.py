"""What one run of a system made of one test corpus, by the pronoun paper's measure."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kcoref.document import Parse, Span
from kcoref.errors import InputError
from kcoref.io.files import reading, writing
from kcoref.metrics.links import GROUPS, count_links
from kcoref.models.shared.candidates import window_candidates
from kcoref.models.shared.labels import label

if TYPE_CHECKING:
    from kcoref.training.reader import Example

VERSION = 1
COUNTED = [(g, n) for g in (*GROUPS.values(), "all") for n in ("right", "answered", "gold")]

Chooser = Callable[["Example"], np.ndarray]  # (pronouns, candidates) of `window_candidates`


@dataclass(frozen=True)
class Case:
    """A pronoun that has a right candidate."""

    document: str
    before: str  # from the start of the candidates' window
    pronoun: str
    after: str
    right: list[str]
    chosen: list[str]
    correct: bool  # it chose a right candidate, and no wrong one


@dataclass(frozen=True)
class Outcome:
    counts: list[list[int]]  # (documents, COUNTED)
    cases: list[Case]

    def write(self, path: Path) -> None:
        with writing(path) as file:
            json.dump({"version": VERSION} | asdict(self), file)

    @staticmethod
    def read(path: Path) -> "Outcome":
        try:
            with reading(path) as file:
                saved = json.load(file)
            if saved["version"] == VERSION:
                return Outcome(saved["counts"], [Case(**case) for case in saved["cases"]])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError("not a whole results file of `kcoref ablate`", path) from None
        raise InputError("was written by a newer kcoref; upgrade it", path)


def outcome_of(choose: Chooser, examples: Sequence["Example"]) -> Outcome:
    counts, cases = [], []
    for example in examples:
        parse, mentions, gold = example.parse, example.mentions, example.document.gold
        assert gold and example.alignment
        candidates, chosen = window_candidates(parse, mentions), choose(example)
        own = count_links(parse, mentions, candidates, chosen, gold, detected=example.detected)
        counts.append([own[f"{group}_{name}"] for group, name in COUNTED])
        labels = label(parse, mentions, candidates, example.alignment)
        right, wrong = labels.right[:, 1:], labels.wrong[:, 1:]
        for row in np.flatnonzero(right.any(1)):
            true, given = (
                [_text(parse, mentions[index].span) for index in candidates.table[row, mask[row]]]
                for mask in (right, chosen)
            )
            correct = bool((chosen[row] & right[row]).any() and not wrong[row, chosen[row]].any())
            passage = _around(parse, mentions[candidates.anaphors[row]].head)
            cases.append(Case(example.document.id, *passage, true, given, correct))
    return Outcome(counts, cases)


def _text(parse: Parse, tokens: Span) -> str:
    return parse.text[slice(*parse.char_span(tokens))]


def _around(parse: Parse, token: int) -> tuple[str, str, str]:
    own = parse.sentence_of[token]
    first, last = parse.char_span((parse.sentences[max(0, own - 2)][0], parse.sentences[own][1]))
    start, end = parse.offsets[token]
    return parse.text[first:start], parse.text[start:end], parse.text[end:last]
