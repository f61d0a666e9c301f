"""The pronoun paper's figures 5 to 7, and how each knowledge source sorts the candidates."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from kcoref.io.files import replacing
from kcoref.result import Pronoun, Resolution
from kcoref.views.display import label, reasons

if TYPE_CHECKING:
    from kcoref.research.pronoun_analysis import Pruning, Tally

_STYLE = {
    "text.parse_math": False,  # users' text stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "font.size": 9,
}


@contextmanager
def _picture(path: Path, width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), replacing(path) as scratch:
        yield (figure := Figure(figsize=(width, height), layout="constrained"))
        figure.savefig(scratch, dpi=110)


def draw_pruning(curve: Sequence["Pruning"], path: Path) -> None:
    before, *points = curve
    powers = np.log10([point.threshold for point in points])
    with _picture(path, 8, 3) as figure:
        kept, scores = figure.subplots(1, 2)
        for name in ("most", "mean"):
            sizes = [getattr(point, f"{name}_kept") for point in (before, *points)]
            (line,) = kept.plot(powers, sizes[1:], marker=".", label=name)
            kept.axhline(sizes[0], color=line.get_color(), linestyle="--")
        kept.set(ylabel="Candidates (dashed: unpruned)", ylim=(0, None))
        for name in ("precision", "recall", "f1"):
            values = [100 * point.scores[f"all_{name}"] for point in points]
            scores.plot(powers, values, marker=".", label=name.capitalize())
        for axes in (kept, scores):
            axes.set_xlabel("Pruning threshold, as a power of ten")
            axes.legend()


def draw_attention(shown: Sequence[tuple[Resolution, Pronoun]], path: Path) -> None:
    """A row for each survivor: its mean attention against its rivals, and each source's value."""
    heights = [len(reasons(pronoun).kept) + 3 for _, pronoun in shown]
    with _picture(path, 8, 0.28 * sum(heights)) as figure:
        panels = figure.subplots(len(shown), squeeze=False, height_ratios=heights)[:, 0]
        for axes, (result, pronoun) in zip(panels, shown, strict=True):
            kept = reasons(pronoun).kept
            sources = list(kept[0].knowledge)
            cells = [[candidate.knowledge[source] for source in sources] for candidate in kept]
            weights = np.array([[evidence.weight for evidence in row] for row in cells])
            axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto")
            for (row, column), weight in np.ndenumerate(weights):
                text, colour = f"{weight:.2f}  {cells[row][column].value}", "kw"[int(weight > 0.6)]
                axes.text(column, row, text, ha="center", va="center", color=colour)
            axes.set_xticks(range(len(sources)), sources)
            axes.set_yticks(range(len(kept)), [f"{label(c.text)} ({c.score:+.1f})" for c in kept])
            start, end = pronoun.span
            before = " ".join(result.text[max(0, start - 200) : start].split()[-8:])
            after = " ".join(result.text[end : end + 200].split()[:4])
            axes.set_title(f"{label(before)} [{pronoun.text}] {label(after)}", fontsize=9)


def draw_values(tallies: Mapping[str, Mapping[str, "Tally"]], path: Path) -> None:
    heights = [len(values) + 2 for values in tallies.values()]
    with _picture(path, 6.4, 0.23 * sum(heights) + 0.5) as figure:
        panels = figure.subplots(len(tallies), squeeze=False, height_ratios=heights, sharex=True)
        for axes, (source, values) in zip(panels[:, 0], tallies.items(), strict=True):
            counts = np.array(list(values.values()))  # (values, right and wrong)
            shares, places = 100 * counts / counts.sum(0).clip(min=1), np.arange(len(values))
            for column, name in enumerate(("right candidates", "wrong candidates")):
                axes.barh(places + 0.4 * column - 0.2, shares[:, column], 0.4, label=name)
            axes.set_yticks(places, list(values))
            axes.invert_yaxis()
            axes.set_title(source, loc="left", fontsize=9)
        axes.set_xlabel("% of the candidates")
        axes.legend()
