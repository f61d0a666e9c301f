"""Where mentions stand in their sentences: the syntax that makes one a likely antecedent."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kcoref.document import Parse
from kcoref.features.buckets import BUCKET_COUNT, bucket
from kcoref.syntax.mentions import Mention, path_to_root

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
_ROLE_COUNT = 8
_HEIGHT = 8  # ancestors that are compared
_SUBJECTS = ("nsubj", "nsubjpass")

# Both roles; the path between; the candidate's depth; whose subject it is; its frequency;
# names between; repeats of the anaphor's word between.
ROLE_FEATURE_SIZES = (_ROLE_COUNT**2, 6 * 6 + 1, 3 * 6, 4 * _ROLE_COUNT, 4 * BUCKET_COUNT, 6, 5)


class RoleTable:
    def __init__(self, parse: Parse, mentions: Sequence[Mention], lemmas: np.ndarray) -> None:
        heads = [mention.head for mention in mentions]
        # An apposition or a conjunct has the place of the phrase that it hangs from.
        places = [_place(parse, head) for head in heads]
        self._places = np.array(places, dtype=np.int64)
        self._hangs = np.array(
            [(parse.deps[head] == "appos") + 2 * (parse.deps[head] == "conj") for head in heads],
            dtype=np.int64,
        )
        self._roles = np.array(
            [_ROLES.get(parse.deps[token], 0) for token in places], dtype=np.int64
        )
        lines = [path_to_root(parse, token) for token in places]
        self._depths = np.array([len(line) - 1 for line in lines], dtype=np.int64)
        self._ancestors = _padded(lines, _HEIGHT)
        self._subjects = _padded([_subjects_above(parse, line) for line in lines], 3)
        frequency = Counter(lemmas.tolist())
        self._frequencies = bucket(np.array([frequency[lemma] - 1 for lemma in lemmas.tolist()]))
        self._is_name = np.array([mention.kind == "proper" for mention in mentions], dtype=bool)
        self._is_pronoun = np.array([mention.kind == "pronoun" for mention in mentions], dtype=bool)
        self._names_so_far = self._is_name.cumsum()
        self._lemmas = lemmas
        self._by_lemma = np.sort(lemmas * len(lemmas) + np.arange(len(lemmas)))

    def pairs(self, a: np.ndarray, c: np.ndarray, same_sentence: np.ndarray) -> list[np.ndarray]:
        path = np.zeros(len(a), dtype=np.int64)
        own, other = self._ancestors[a[same_sentence]], self._ancestors[c[same_sentence]]
        meet = (own[:, :, None] == other[:, None]) & (own[:, :, None] >= 0)  # (pairs, up, down)
        up, down = np.divmod(meet.reshape(-1, _HEIGHT**2).argmax(1), _HEIGHT)
        path[same_sentence] = np.where(
            meet.any((1, 2)), 1 + 6 * up.clip(max=5) + down.clip(max=5), 36
        )
        is_subject = self._subjects[a] == self._places[c, None]
        start = self._lemmas[a] * len(self._lemmas)
        repeats = self._by_lemma.searchsorted(start + a) - self._by_lemma.searchsorted(
            start + c, "right"
        )
        return [
            self._roles[a] * _ROLE_COUNT + self._roles[c],
            path,
            self._hangs[c] * 6 + self._depths[c].clip(max=5),
            is_subject.any(1) * (1 + is_subject.argmax(1)) * _ROLE_COUNT + self._roles[a],
            (self._is_name[c] + 2 * self._is_pronoun[c]) * BUCKET_COUNT + self._frequencies[c],
            np.abs(self._names_so_far[a] - self._names_so_far[c]).clip(max=5),
            repeats.clip(-1, 3) + 1,
        ]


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
