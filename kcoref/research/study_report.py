"""Our versions of the pronoun paper's tables 1 to 4."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from kcoref.errors import InputError
from kcoref.metrics.bootstrap import paired_interval
from kcoref.metrics.links import GROUPS, link_scores
from kcoref.models.shared.candidates import window_candidates
from kcoref.models.shared.labels import label
from kcoref.research.ablations import COMPLETE
from kcoref.research.outcomes import COUNTED, Case, Outcome
from kcoref.text.pronouns import pronoun_form
from kcoref.views.tables import Table

if TYPE_CHECKING:
    from kcoref.training.reader import Example

Figures = dict[str, Any]


def corpus_figures(examples: Sequence["Example"]) -> Figures:
    """Of the pronouns that have a right candidate."""
    counts: Counter[str] = Counter()
    for example in examples:
        parse, mentions = example.parse, example.mentions
        assert example.alignment
        candidates = window_candidates(parse, mentions)
        right = label(parse, mentions, candidates, example.alignment).right[:, 1:]
        for row in np.flatnonzero(right.any(1)):
            form = pronoun_form(parse, mentions[candidates.anaphors[row]].head)
            counts.update([GROUPS[form.role if form else "personal"], "all"])
            counts.update(candidates=int(candidates.mask[row].sum()), right=int(right[row].sum()))
    pronouns = {group: counts[group] for group in (*GROUPS.values(), "all")}
    means = {name: counts[name] / max(1, counts["all"]) for name in ("candidates", "right")}
    return {"documents": len(examples), **pronouns, **means}


def system_figures(seeds: Mapping[str, Sequence[Outcome]]) -> dict[str, Figures]:
    """Means over each system's seeds, on one corpus."""
    figures: dict[str, Figures] = {}
    counts = {name: np.array([run.counts for run in runs]) for name, runs in seeds.items()}
    for name, own in counts.items():  # (seeds, documents, COUNTED)
        scores = list(map(_scores, own.sum(1)))
        by_seed = [score["all_f1"] for score in scores]
        figures[name] = {key: float(np.mean([s[key] for s in scores])) for key in scores[0]} | {
            "f1_by_seed": by_seed,
            "f1_spread": float(np.std(by_seed, ddof=1)) if len(by_seed) > 1 else None,
        }
        if name != COMPLETE and COMPLETE in counts:
            interval = paired_interval(own.mean(0), counts[COMPLETE].mean(0), _f1)
            figures[name]["against_complete"] = interval._asdict()
    return figures


def _scores(total: np.ndarray) -> dict[str, float]:
    names = (f"{group}_{name}" for group, name in COUNTED)
    return link_scores(Counter(dict(zip(names, total.tolist(), strict=True))))


def _f1(total: np.ndarray) -> float:
    return _scores(total)["all_f1"]


def corpus_table(corpora: Mapping[str, Figures], mentions: str) -> Table:
    header = ["Corpus", "Documents", "Third personal", "Possessive", "All"]
    rows = [
        [name, *(f"{n:,}" if isinstance(n, int) else f"{n:.1f}" for n in figures.values())]
        for name, figures in corpora.items()
    ]
    return Table(
        f"Pronouns with a right candidate, among {mentions} mentions",
        [*header, "Candidates", "Right ones"],
        rows,
    )


def system_table(
    corpus: str, systems: Mapping[str, Figures], *, mentions: str, every: int
) -> Table:
    def row(name: str, figures: Figures) -> list[str]:
        groups = [
            " / ".join(
                f"{100 * figures[f'{group}_{n}']:.1f}" for n in ("precision", "recall", "f1")
            )
            for group in (*GROUPS.values(), "all")
        ]
        spread, gain = figures["f1_spread"], figures.get("against_complete")
        return [
            name,
            str(len(figures["f1_by_seed"])),
            *groups,
            "" if spread is None else f"{100 * spread:.1f}",
            "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * n for n in gain.values()))
            if gain
            else "",
        ]

    header = ["System", "Seeds", "Third personal", "Possessive", "All", "Spread of F1"]
    rows = [row(name, figures) for name, figures in systems.items()]
    title = f"Link P / R / F1 on {corpus}, with {mentions} mentions"
    title += f", trained on one document in {every}" if every > 1 else ""
    return Table(title, [*header, "F1 against complete (95%)"], rows)


def disagreements(first: Outcome, second: Outcome) -> list[tuple[Case, Case]]:
    """The pronouns that just one of the two gets right."""

    def asked(outcome: Outcome) -> list[tuple[str, str, list[str]]]:
        return [(case.document, case.before, case.right) for case in outcome.cases]

    if asked(first) != asked(second):
        raise InputError("the two files are not of the same corpus and mentions")
    pairs = zip(first.cases, second.cases, strict=True)
    return [(one, other) for one, other in pairs if one.correct != other.correct]


def disagreement_table(
    names: Sequence[str], pairs: Sequence[tuple[Case, Case]], most: int
) -> Table:
    def answer(case: Case) -> str:
        return f"{'✓' if case.correct else '✗'} {'; '.join(case.chosen) or 'none'}"

    rows = [
        [f"{a.before}⟦{a.pronoun}⟧{a.after}", "; ".join(a.right), answer(a), answer(b)]
        for a, b in pairs[:most]
    ]
    wins = sum(first.correct for first, _ in pairs)
    title = (
        f"Only {names[0]} is right on {wins} pronouns, and only {names[1]} on {len(pairs) - wins}"
    )
    return Table(title, ["Passage", "Right", *names], rows)
