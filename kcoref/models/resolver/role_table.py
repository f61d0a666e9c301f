"""Where mentions stand in their sentences: the syntax that makes one a likely antecedent."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kcoref.document import Parse
from kcoref.models.shared.buckets import bucket
from kcoref.text.mentions import Mention, path_to_root

_ROLES = {
    "nsubj": 1,
    "nsubjpass": 2,
    "dobj": 3,
    "dative": 3,
    "pobj": 4,
    "poss": 5,
    "attr": 6,
    "compound": 7,
}
ROLE_COUNT = 8
HEIGHT = 8  # ancestors that are compared
_SUBJECTS = ("nsubj", "nsubjpass")


class RoleTable:
    def __init__(self, parse: Parse, mentions: Sequence[Mention], lemmas: np.ndarray) -> None:
        heads = [mention.head for mention in mentions]
        # An apposition or a conjunct has the place of the phrase that it hangs from.
        places = [_place(parse, head) for head in heads]
        self.places = np.array(places, dtype=np.int64)
        self.hangs = np.array(
            [(parse.deps[head] == "appos") + 2 * (parse.deps[head] == "conj") for head in heads],
            dtype=np.int64,
        )
        self.roles = np.array(
            [_ROLES.get(parse.deps[token], 0) for token in places], dtype=np.int64
        )
        lines = [path_to_root(parse, token) for token in places]
        self.depths = np.array([len(line) - 1 for line in lines], dtype=np.int64)
        self.ancestors = _padded(lines, HEIGHT)
        self.subjects = _padded([_subjects_above(parse, line) for line in lines], 3)
        frequency = Counter(lemmas.tolist())
        self.frequencies = bucket(np.array([frequency[lemma] - 1 for lemma in lemmas.tolist()]))
        self.is_name = np.array([mention.kind == "proper" for mention in mentions], dtype=bool)
        self.is_pronoun = np.array([mention.kind == "pronoun" for mention in mentions], dtype=bool)
        self.names_so_far = self.is_name.cumsum()
        self.by_lemma = np.sort(lemmas * len(lemmas) + np.arange(len(lemmas)))


def _place(parse: Parse, token: int) -> int:
    while parse.deps[token] in ("appos", "conj") and parse.pos[parse.heads[token]] != "VERB":
        if parse.heads[token] == token:
            break
        token = parse.heads[token]
    return token


def _subjects_above(parse: Parse, line: list[int]) -> list[int]:
    """Those of the clauses around a word, innermost first. A relative clause's is its noun."""
    subjects = []
    for token in line[1:]:
        own = parse.dependents(token, *_SUBJECTS)
        if parse.deps[token] in ("relcl", "acl") and (
            not own or parse.tags[own[0]] in ("WP", "WDT")
        ):
            subjects.append(_place(parse, parse.heads[token]))
        elif own and own[0] != line[0]:
            subjects.append(own[0])
    return subjects


def _padded(rows: list[list[int]], width: int) -> np.ndarray:
    return np.array([(row + [-1] * width)[:width] for row in rows], dtype=np.int64).reshape(
        -1, width
    )
