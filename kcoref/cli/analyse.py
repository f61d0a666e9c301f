"""`kcoref analyse`: the pronoun paper's figures and case study, for your own runs."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from kcoref.cli.checks import Packages, check_picture, include, json_object
from kcoref.errors import InputError
from kcoref.io.files import require_apart, writing

app = typer.Typer(no_args_is_help=True, help="Study a pronoun model and its knowledge.")

Archive = Annotated[Path, typer.Argument(help="A model.tar.gz.")]
Corpus = Annotated[str, typer.Argument(help="A corpus: a file, folder or pattern.")]
Picture = Annotated[Path, typer.Option(help="The picture to draw: .png, .svg or .pdf.")]
Results = Annotated[Path, typer.Argument(help="A links-*.json file from `kcoref ablate`.")]


@app.command()
def pruning(archive: Archive, corpus: Corpus, figure: Picture, packages: Packages = None) -> None:
    """Candidates kept, and P, R and F1, against the pruning threshold (figures 5 and 6)."""
    check_picture(figure)
    include(packages)
    from kcoref.research.pronoun_analysis import pruning_curve
    from kcoref.research.pronoun_pictures import draw_pruning
    from kcoref.training.archives import opened
    from kcoref.views.tables import Table

    with opened(archive) as model:
        before, *points = curve = pruning_curve(model, corpus)
        mentions = model.config["dataset_reader"].get("mentions", "detected")
    draw_pruning(curve, figure)
    rows = [
        [f"{point.threshold:.0e}", f"{point.mean_kept:.1f}", str(point.most_kept)]
        + [f"{100 * point.scores[f'all_{name}']:.1f}" for name in ("precision", "recall", "f1")]
        for point in points
    ]
    title = (
        f"With {mentions} mentions; unpruned: mean {before.mean_kept:.1f}, most {before.most_kept}"
    )
    Table(title, ["Threshold", "Mean kept", "Most kept", "P", "R", "F1"], rows).show()


@app.command()
def attention(
    archive: Archive,
    corpus: Corpus,
    figure: Picture,
    most: Annotated[int, typer.Option(min=1, max=20, help="Pronouns to draw.")] = 3,
    packages: Packages = None,
) -> None:
    """Heat maps of the knowledge attention, for the first pronouns with rivals (figure 7)."""
    check_picture(figure)
    include(packages)
    from kcoref.research.pronoun_pictures import draw_attention
    from kcoref.training.archives import opened
    from kcoref.views.display import reasons

    with opened(archive) as model:
        results = (model.result(instance, explain=True) for instance in model.reader.read(corpus))
        contested = (
            (result, pronoun)
            for result in results
            for pronoun in result.pronouns
            if any(e.weight for c in reasons(pronoun).kept for e in c.knowledge.values())
        )
        shown = list(islice(contested, most))
    if not shown:
        raise InputError("no pronoun has two candidates that this model's knowledge weighs", corpus)
    draw_attention(shown, figure)


@app.command()
def knowledge(
    corpus: Corpus,
    figure: Annotated[Path | None, typer.Option(help="Also draw it: .png, .svg or .pdf.")] = None,
    source: Annotated[
        list[str] | None, typer.Option(help="A name, or JSON as in a config. Default: our three.")
    ] = None,
    packages: Packages = None,
) -> None:
    """How often plurality and gender are right, and what preference covers, in English."""
    check_picture(figure)
    include(packages)
    from kcoref.knowledge.source import build_source
    from kcoref.research.pronoun_analysis import knowledge_table, tally_values
    from kcoref.training.reader import CorpusReader

    named = source or ["plurality", "animacy_gender", "preference"]
    try:
        sources = [build_source(json_object(s, "--source") if "{" in s else s) for s in named]
    except TypeError as error:
        raise InputError(f"--source: {error}; give its options as JSON, as in a config") from None
    examples = (each["examples"].metadata for each in CorpusReader(mentions="gold").read(corpus))
    tallies = tally_values(sources, examples, corpus)
    if figure:
        from kcoref.research.pronoun_pictures import draw_values

        draw_values(tallies, figure)
    knowledge_table(tallies).show()


@app.command()
def disagreements(
    first: Results,
    second: Results,
    most: Annotated[int, typer.Option(min=1, help="Pronouns to list.")] = 20,
    markdown: Annotated[Path | None, typer.Option(help="Also write the table here.")] = None,
) -> None:
    """The pronouns that only one of two systems gets right, side by side (table 4)."""
    from kcoref.research import study_report as report
    from kcoref.research.outcomes import Outcome

    require_apart(markdown, [first, second], "--markdown")
    pairs = report.disagreements(Outcome.read(first), Outcome.read(second))
    names = ["/".join(path.resolve().parts[-3:-1]) for path in (first, second)]
    table = report.disagreement_table(names, pairs, most)
    if markdown:
        with writing(markdown) as file:
            file.write(table.markdown())
    table.show()
