"""The features of pairs of mentions. In each, `a` indexes the anaphors and `c` the candidates."""

import numpy as np
from numpy import ndarray

from kcoref.models.resolver.mention_table import MentionTable
from kcoref.models.resolver.role_table import HEIGHT, ROLE_COUNT
from kcoref.models.shared.buckets import BUCKET_COUNT, same_if_known, signed_bucket


def mention_distance(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return signed_bucket(a - c)


def word_distance(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return signed_bucket(table.heads[a] - table.heads[c])


def sentence_distance(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return signed_bucket(table.sentences[a] - table.sentences[c])


def paragraph_distance(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return np.minimum(np.abs(table.paragraphs[a] - table.paragraphs[c]), 5)


def same_words(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """The same head, with how often it recurs between them, and the same whole text."""
    repeats = np.clip(table.repeats[a] - table.repeats[c], 1, 5)
    return (table.lemmas[a] == table.lemmas[c]) * repeats + 6 * (table.texts[a] == table.texts[c])


def shared_words(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Whether one's content words are among the other's, and whether they share a name."""
    own, other = table.content[a], table.content[c]
    shared = own & other
    overlap = (shared != 0) * (1 + (shared == own) + 2 * (shared == other))  # 0 to 4
    return overlap + 6 * _share_a_word(table.names[a], table.names[c])


def same_speaker(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return same_if_known(table.speakers[a], table.speakers[c])


def quoting(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Which of them is quoted, and if both are, how many quotations apart."""
    own, other = table.quotes[a], table.quotes[c]
    apart = 3 + np.minimum(np.abs(own - other), 5)
    return np.where((own >= 0) & (other >= 0), apart, (own >= 0) + 2 * (other >= 0))


def speech_party(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Whether one says or hears the other, or else whether the same person says both."""
    cases = [
        table.sayers[a] == table.heads[c],
        table.hearers[a] == table.heads[c],
        table.sayers[c] == table.heads[a],
        table.hearers[c] == table.heads[a],
        _share_a_word(table.speaker_names[a], table.names[c]),
        _share_a_word(table.speaker_names[c], table.names[a]),
    ]
    same_sayer = same_if_known(table.sayer_names[a], table.sayer_names[c])
    return np.select(cases, [3, 4, 5, 6, 7, 8], same_sayer)


def kinds(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return 4 * table.kinds[a] + table.kinds[c]


def nesting(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Whether one holds the other, or else the number of subjects between them."""
    inside = (table.starts[c] <= table.heads[a]) & (table.heads[a] < table.ends[c])
    around = (table.starts[a] <= table.heads[c]) & (table.heads[c] < table.ends[a])
    subjects = np.clip(table.subjects_so_far[a] - table.subjects_so_far[c], 0, 5)
    return np.where(inside | around, 6 + inside, subjects)


def attachment(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Whether one hangs from the other, or else which verb above the anaphor has the candidate."""
    governs = table.verbs[a] == table.parents[c, None]  # (pairs, verbs above)
    cases = [table.parents[a] == table.heads[c], table.parents[c] == table.heads[a]]
    return np.select(cases, [8, 9], 2 * _first(governs) + table.is_subject[c])


def roles(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return table.roles.roles[a] * ROLE_COUNT + table.roles.roles[c]


def tree_path(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Within a sentence, the steps up from the anaphor and then down to the candidate."""
    path, near = np.zeros(len(a), dtype=np.int64), table.sentences[a] == table.sentences[c]
    own, other = table.roles.ancestors[a[near]], table.roles.ancestors[c[near]]
    meet = (own[:, :, None] == other[:, None]) & (own[:, :, None] >= 0)  # (pairs, up, down)
    up, down = np.divmod(meet.reshape(-1, HEIGHT**2).argmax(1), HEIGHT)
    path[near] = np.where(meet.any((1, 2)), 1 + 6 * up.clip(max=5) + down.clip(max=5), 36)
    return path


def candidate_depth(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return table.roles.hangs[c] * 6 + table.roles.depths[c].clip(max=5)


def subject_above(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Which clause around the anaphor has the candidate as its subject, and the anaphor's role."""
    is_subject = table.roles.subjects[a] == table.roles.places[c, None]
    return _first(is_subject) * ROLE_COUNT + table.roles.roles[a]


def candidate_frequency(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    kind = table.roles.is_name[c] + 2 * table.roles.is_pronoun[c]
    return kind * BUCKET_COUNT + table.roles.frequencies[c]


def names_between(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    return np.abs(table.roles.names_so_far[a] - table.roles.names_so_far[c]).clip(max=5)


def repeats_between(table: MentionTable, a: ndarray, c: ndarray) -> ndarray:
    """Of the anaphor's word."""
    start, ordered = table.lemmas[a] * len(table.lemmas), table.roles.by_lemma
    repeats = ordered.searchsorted(start + a) - ordered.searchsorted(start + c, "right")
    return repeats.clip(-1, 3) + 1


def _share_a_word(first: ndarray, second: ndarray) -> ndarray:
    return np.bitwise_count(first & second) >= 2


def _first(matches: ndarray) -> ndarray:
    """Each row's first true column, counted from 1; 0 if it has none."""
    return matches.any(1) * (1 + matches.argmax(1))
