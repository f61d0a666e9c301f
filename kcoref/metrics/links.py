"""The pronoun paper's measure: P, R and F1 over (pronoun, candidate) links."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kcoref.document import Gold, Parse
from kcoref.metrics.pronouns import precision_recall_f1
from kcoref.models.shared.candidates import Candidates, window_candidates
from kcoref.models.shared.labels import align, gold_mentions, label
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form

GROUPS = {"personal": "third_personal", "possessive": "possessive"}


def count_links(
    parse: Parse,
    mentions: Sequence[Mention],
    candidates: Candidates,
    chosen: np.ndarray,
    gold: Gold,
    *,
    detected: bool,
) -> Counter[str]:
    """`chosen` is (pronouns, candidates). Gold links are counted among the gold mentions, so that
    those lost to detection or pruning count against recall. With gold mentions, only pronouns
    that have a mate among their candidates are judged."""
    counts: Counter[str] = Counter()

    def add(name: str, among: Sequence[Mention], pronouns: np.ndarray, links: np.ndarray) -> None:
        for pronoun, count in zip(pronouns, links.sum(1).tolist(), strict=True):
            form = pronoun_form(parse, among[pronoun].head)
            counts[f"{GROUPS[form.role if form else 'personal']}_{name}"] += count
            counts[f"all_{name}"] += count

    true = gold_mentions(parse, gold)
    window = window_candidates(parse, true)
    add(
        "gold",
        true,
        window.anaphors,
        label(parse, true, window, align(parse, true, gold)).right[:, 1:],
    )
    labels = label(parse, mentions, candidates, align(parse, mentions, gold))
    right, wrong = labels.right[:, 1:], labels.wrong[:, 1:]
    if not detected:
        wrong = wrong & right.any(1, keepdims=True)
    elif not gold.coverage.has_all_links:
        wrong = wrong & (labels.alignment.entities[candidates.anaphors, None] >= 0)
    add("answered", mentions, candidates.anaphors, chosen & (right | wrong))
    add("right", mentions, candidates.anaphors, chosen & right)
    return counts


def link_scores(counts: Counter[str]) -> dict[str, float]:
    return {
        f"{group}_{name}": value
        for group in (*GROUPS.values(), "all")
        for name, value in precision_recall_f1(counts, f"{group}_").items()
    }


def cluster_mates(entities: Sequence[int] | np.ndarray, candidates: Candidates) -> np.ndarray:
    """The links of a system that gives clusters, as (pronouns, candidates).
    `entities` has one item a mention; -1 is in no cluster."""
    entity = np.append(entities, -1)
    own = entity[candidates.anaphors, None]
    return np.asarray((entity[candidates.table] == own) & (own >= 0))


def nearest_earlier(mentions: Sequence[Mention], candidates: Candidates) -> np.ndarray:
    """(pronouns, candidates): the one that ends last before each pronoun; of two, the longer."""
    chosen = np.zeros_like(candidates.mask)
    for row, pronoun in enumerate(candidates.anaphors):
        earlier = [
            (mentions[index].end, -mentions[index].start, column)
            for column, index in enumerate(candidates.table[row])
            if index >= 0 and mentions[index].end <= mentions[pronoun].start
        ]
        if earlier:
            chosen[row, max(earlier)[-1]] = True
    return chosen
