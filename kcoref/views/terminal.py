"""Results for a terminal. Users' words go in as `Text`, which rich never reads as markup."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kcoref.result import Candidate, Entity, Evidence, Pronoun, Quotation, Resolution
from kcoref.views.display import Reasons, chain_numbers, label, one_line, reasons, runs, weightiest

CONTEXT = 40  # characters shown on each side of a pronoun
_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def chains_view(result: Resolution) -> RenderableType:
    """The text with its chains coloured and numbered, then each pronoun's antecedent."""
    chains = chain_numbers(result)
    table = Table.grid(padding=(0, 1))
    for justify in ("right", "left", "left", "left", "right"):
        table.add_column(justify=justify, overflow="fold")
    for pronoun in result.pronouns:
        table.add_row(
            Text(str(pronoun.span[0]), "dim"),
            Text(label(pronoun.text), _colour(chains.get(pronoun.span))),
            Text("→", "dim"),
            _antecedents(pronoun),
            Text(f"{pronoun.probability:.2f}" if pronoun.antecedents else ""),
        )
    links = table if result.pronouns else Text("No pronouns.", "dim")
    return Group(_coloured_text(result), Text(), links)


def explanation_view(result: Resolution) -> RenderableType:
    """The text, then for each pronoun the scores and facts that decided it."""
    parts = [part for pronoun in result.pronouns for part in _explanation(result, pronoun)]
    return Group(_coloured_text(result), *(parts or [Text("\nNo pronouns.", "dim")]))


def entities_view(
    entities: Sequence[Entity], quotes: Sequence[Quotation], text: str
) -> RenderableType:
    """The most mentioned first, then each quotation after its speaker."""
    table = Table(
        "entity", "kind", "pronouns", "mentions", "also", box=box.SIMPLE_HEAD, header_style="dim"
    )
    for entity in sorted(entities, key=lambda entity: -len(entity.mentions)):
        cells = entity.kind, "/".join(entity.pronouns), str(len(entity.mentions))
        table.add_row(Text(label(entity.name)), *cells, Text(label(", ".join(entity.aliases))))
    said = Table.grid(padding=(0, 2))
    for quote in quotes:
        speaker = "?" if quote.speaker is None else entities[quote.speaker].name
        said.add_row(Text(label(speaker), "bold"), Text(label(text[slice(*quote.span)])))
    return Group(table if entities else Text("\nNo entities.", "dim"), said)


def _colour(chain: int | None) -> str:
    return _COLOURS[(chain - 1) % len(_COLOURS)] if chain else ""


def _coloured_text(result: Resolution) -> Group:
    lines = [Text()]
    for run in runs(result):
        style = f"{_colour(run.chain)} {'bold' if run.pronoun else ''}".strip()
        first, *others = run.text.split("\n")
        lines[-1].append(first, style)
        lines += [Text().append(line, style) for line in others]
        for chain in run.closes:  # colours repeat, and not every terminal has them
            lines[-1].append(str(chain).translate(_SUBSCRIPTS), _colour(chain))
    while len(lines) > 1 and not lines[-1]:
        lines.pop()
    return Group(*lines)


def _antecedents(pronoun: Pronoun) -> Text:
    names = " + ".join(label(antecedent.text) for antecedent in pronoun.antecedents)
    return Text(names) if pronoun.antecedents else Text("no antecedent", "dim italic")


def _explanation(result: Resolution, pronoun: Pronoun) -> Iterator[RenderableType]:
    start, end = pronoun.span
    yield Text.assemble(
        "\n",
        (label(pronoun.text), "bold"),
        (f" @{start} → ", "dim"),
        _antecedents(pronoun),
        f"  ({'' if pronoun.antecedents else 'best link: '}probability {pronoun.probability:.2f})",
    )
    context = one_line(result.text[max(0, start - CONTEXT) : end + CONTEXT])
    before, after = "…" * (start > CONTEXT), "…" * (end + CONTEXT < len(result.text))
    yield _indented(Text(before + context + after, "dim"))
    if pronoun.reason:
        yield _indented(Text(one_line(pronoun.reason)))
    found = reasons(pronoun)
    if found.kept:
        yield _indented(_scores(found))
    for candidate in found.kept:
        if evidence := weightiest(candidate, found.kept):
            yield _indented(_mention(candidate))
            yield _indented(_indented(_evidence(evidence)))
    if found.pruned:
        shown = [f"{label(c.text)} {c.context_score:+.2f}" for c in found.pruned]
        more = found.pruned_count - len(shown)
        listed = "; ".join(shown + [f"and {more} more"] * bool(more))
        yield _indented(Text(f"{found.pruned_count} pruned, by context score: {listed}", "dim"))


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)


def _mention(candidate: Candidate) -> Text:
    return Text.assemble(label(candidate.text), (f" @{candidate.span[0]}", "dim"))


def _scores(found: Reasons) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    table.add_column("candidate", overflow="fold")
    for heading in ("context", "knowledge", "total"):
        table.add_column(heading, justify="right", no_wrap=True)
    for candidate in found.kept:
        scores = (candidate.context_score, candidate.knowledge_score, candidate.score)
        style = "bold" if candidate in found.winners else ""
        table.add_row(_mention(candidate), *(f"{score:+.2f}" for score in scores), style=style)
    table.add_row("no antecedent", "", "", "0.00", style="dim italic")
    return table


def _evidence(sources: Sequence[tuple[str, Evidence]]) -> Table:
    table = Table.grid(padding=(0, 2))
    for style, no_wrap in (("cyan", False), ("", True), ("", True), ("", False)):
        table.add_column(style=style, no_wrap=no_wrap, overflow="fold")
    for source, evidence in sources:
        table.add_row(
            Text(one_line(source)),
            Text.assemble(("attention ", "dim"), f"{evidence.weight:.2f}"),
            Text(f"{evidence.score:+.2f}"),
            Text.assemble(one_line(evidence.value), ": ", (one_line(evidence.fact), "dim")),
        )
    return table
