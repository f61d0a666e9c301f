"""Our versions of the paper's tables 1 to 3, in Markdown, and of its figure 1."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from kcoref.io.files import replacing
from kcoref.metrics.bootstrap import bootstrap_interval, paired_interval
from kcoref.metrics.coreference import CorefCounts
from kcoref.research.ranker_analysis import ERROR_TYPES, Analysis, Error
from kcoref.views.tables import markdown

NAMES = {
    "heuristic": "Heuristic",
    "reinforce": "REINFORCE",
    "reward_rescaling": "Reward rescaling",
}
_SPOKEN = ("conversation", "tc")  # OntoGUM's genre, and OntoNotes' telephone calls
_CLASSES: dict[str, Callable[[Error], bool]] = {
    "Proper nouns": lambda error: error.kind == "proper",
    "Common nouns": lambda error: error.kind == "nominal",
    "Lists": lambda error: error.kind == "list",
    "Pronouns": lambda error: error.kind == "pronoun",
    "Pronouns in conversations": lambda error: error.kind == "pronoun" and error.genre in _SPOKEN,
}


def tables(analyses: Mapping[str, Analysis]) -> str:
    """`analyses` has one item for each of `NAMES`."""
    unit = _unit(analyses["heuristic"].errors)
    types = " / ".join(ERROR_TYPES)
    scores = markdown(
        ["Objective", "MUC P / R / F1", "B³ P / R / F1", "CEAF-φ4 P / R / F1"]
        + ["CoNLL F1 (95%)", "Over heuristic (95%)"],
        ([NAMES[name], *_scores(analyses[name], analyses["heuristic"])] for name in NAMES),
    )
    finals = {NAMES[name]: analyses[name].errors for name in NAMES}
    by_type = markdown(
        ["Objective", f"Errors {types}", f"Mean cost {types}"],
        ([name, _counts(errors), _mean_costs(errors, unit)] for name, errors in finals.items()),
    )
    classes = {
        name: [list(filter(belongs, errors)) for errors in finals.values()]
        for name, belongs in _CLASSES.items()
    }
    by_class = markdown(
        ["Class of mention", f"Mean cost {types}", *(f"{name} errors" for name in finals)],
        (
            [name, _mean_costs(errors[0], unit), *map(_counts, errors)]
            for name, errors in classes.items()
            if any(errors)
        ),
    )
    numbered = enumerate([scores, by_type, by_class], 1)
    return "\n\n".join(f"Table {number}\n\n{table}" for number, table in numbered)


def draw_costs(errors: Sequence[Error], path: Path) -> None:
    """The density of the costs of each type of error."""
    from matplotlib.figure import Figure

    unit, figure = _unit(errors), Figure(figsize=(6.4, 3.2), layout="constrained")
    axes, edges = figure.subplots(), np.linspace(0, 3, 31)
    for error_type, name in ERROR_TYPES.items():
        if costs := [min(cost / unit, edges[-1]) for cost in _costs(errors, error_type)]:
            density = np.histogram(costs, edges, density=True)[0]
            axes.stairs(density, edges, linewidth=1.8, label=f"{name} ({len(costs)})")
    axes.set_xlabel(r"Cost $\Delta_r$ (mean wrong link = 1; the last bin holds all higher costs)")
    axes.set_ylabel("Density")
    axes.spines[["top", "right"]].set_visible(False)
    if errors:
        axes.legend(frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=130)


def _scores(analysis: Analysis, baseline: Analysis) -> list[str]:
    def conll(total: np.ndarray) -> float:
        return 100 * CorefCounts.from_vector(total).conll_f1

    metrics = vars(CorefCounts.from_vector(analysis.counts.sum(0))).values()
    gain = paired_interval(analysis.counts, baseline.counts, conll)
    return [
        *(" / ".join(f"{100 * n:.1f}" for n in (m.precision, m.recall, m.f1)) for m in metrics),
        "{:.1f} ({:.1f} to {:.1f})".format(*bootstrap_interval(analysis.counts, conll)),
        "" if analysis is baseline else "{:+.1f} ({:+.1f} to {:+.1f})".format(*gain),
    ]


def _costs(errors: Sequence[Error], error_type: str) -> list[float]:
    return [error.cost for error in errors if error.type == error_type]


def _unit(errors: Sequence[Error]) -> float:
    """The mean cost of a wrong link."""
    return float(np.mean(_costs(errors, "WL") or 1.0)) or 1.0


def _counts(errors: Sequence[Error]) -> str:
    return " / ".join(str(len(_costs(errors, error_type))) for error_type in ERROR_TYPES)


def _mean_costs(errors: Sequence[Error], unit: float) -> str:
    groups = (_costs(errors, error_type) for error_type in ERROR_TYPES)
    return " / ".join(f"{np.mean(costs) / unit:.2f}" if costs else "-" for costs in groups)
