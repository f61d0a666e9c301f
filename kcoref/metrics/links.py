"""The pronoun paper's measure: P, R and F1 over (pronoun, candidate) links."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kcoref.document import Gold, Parse
from kcoref.features.candidates import Candidates, window_candidates
from kcoref.features.labels import align, gold_mentions, label
from kcoref.metrics.pronouns import precision_recall_f1
from kcoref.syntax.mentions import Mention
from kcoref.syntax.pronouns import pronoun_form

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
