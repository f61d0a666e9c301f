"""`kcoref resolve`"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from kcoref.cli import options
from kcoref.cli.answers import Answer, Model, Request, answer_all, as_now_named, fingerprint, loaded
from kcoref.cli.paths import input_paths
from kcoref.errors import warn
from kcoref.io.files import STANDARD_INPUT, require_apart, usable_cores
from kcoref.io.input_files import Format
from kcoref.io.journal import Journal
from kcoref.io.records import Record, read_records
from kcoref.io.streams import batches
from kcoref.io.workers import in_order
from kcoref.runtime.bundle import MANIFEST, bundle_folder
from kcoref.views.display import one_line, printable

if TYPE_CHECKING:
    from tqdm import tqdm

BATCH_SIZE = 32_000  # characters a thread: a second or two of work
RECORD_SIZE = 100  # what an empty record counts for
PATIENCE = 0.1  # seconds that a batch waits for more from a pipe
ERRORS_SHOWN = 10
CLOSED_PIPE = 141  # as a shell reports death by SIGPIPE


def resolve(
    files: options.Files = None,
    text: options.Text = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write JSON lines here. Run it again to resume."),
    ] = None,
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Add the text with pronouns replaced by names.")
    ] = False,
    outside_sentence: Annotated[
        bool,
        typer.Option("--outside-sentence", help="Rewrite only what points to another sentence."),
    ] = False,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Add each pronoun's candidates, with scores.")
    ] = False,
    format: options.InputFormat = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = "id",
    model: options.Model = None,
    threshold: options.Threshold = None,
    preference_table: options.PreferenceTable = None,
    names: options.Names = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Use N processes of one thread each."),
    ] = None,
    scheduler: options.Scheduler = None,
    entities: Annotated[
        bool, typer.Option("--entities", help="Add who is who, and each quotation's speaker.")
    ] = False,
    gpu: options.Gpu = False,
    markup: options.MarkupOption = None,
    encoding: options.Encoding = None,
    standalone: Annotated[
        options.Style | None,
        typer.Option(
            case_sensitive=False, help="Add each chunk or paragraph, with the names that it needs."
        ),
    ] = None,
) -> None:
    """Find what each pronoun stands for.

    Writes one JSON line a document, or a readable view on a terminal.
    """
    output = None if output == STANDARD_INPUT else output
    own = [names, preference_table]
    paths = input_paths(files, output, text_field, own) if files or text is None else []
    require_apart(output, own, "--output")
    reading = {"format": format, "text_field": text_field, "id_field": id_field}
    read = partial(read_records, paths, text, markup=markup, encoding=encoding, **reading)
    records, are_files = read(), all(path != STANDARD_INPUT and path.is_file() for path in paths)
    chosen = _model(model, threshold, preference_table, names, gpu)
    for_terminal = output is None and sys.stdout.isatty()
    request = Request(
        rewrite or outside_sentence,
        outside_sentence,
        candidates,
        for_terminal,
        entities,
        standalone and standalone.value,
    )
    threads = 1 if workers or scheduler is not None else usable_cores()
    processes = None if workers == 1 and scheduler is None else workers
    if processes is None and scheduler is None:
        loaded(chosen, threads)  # while the input is still on its way
    if STANDARD_INPUT in paths and format is not Format.JSONL and sys.stdin.isatty():
        _tell("type or paste a text, then press Ctrl-D on a new line")

    with ExitStack() as stack:
        journal = output and stack.enter_context(closing(Journal(output, repr((chosen, request)))))
        if journal:
            records = journal.remaining(records, fingerprint)
        done, failed = (journal.kept, journal.kept_failures) if journal else (0, 0)
        if done:
            _tell(f"resuming after {done:,} records")
        if journal and journal.forgotten:
            _tell(
                f"doing {journal.forgotten:,} finished records again: the input or options differ"
            )
        bar = None
        if sys.stderr.isatty() and not for_terminal:
            bar = stack.enter_context(_progress_bar(done, read() if are_files else None))
        jobs = batches(records, _size, BATCH_SIZE * threads, None if are_files else PATIENCE)
        results = in_order(
            partial(answer_all, chosen, threads, request), jobs, processes, scheduler
        )
        for answers in stack.enter_context(closing(results)):
            for answer in answers:
                for warning in answer.warnings:
                    warn(warning)
                if journal:
                    journal.add(answer.key, answer.line, answer.outcome)
                elif not for_terminal:
                    _print(answer.line)
                elif answer.result:
                    _show(answer, titled=answer.id != "1" or done > 0, request=request)
                done, failed = done + 1, failed + (answer.error is not None)
                if answer.error and (for_terminal or failed <= ERRORS_SHOWN):
                    _tell(str(answer.error), bar)
            if bar is not None:
                bar.update(len(answers))
        if journal:
            journal.finish(partial(as_now_named, islice(read(), journal.resumed * are_files)))
    if failed:
        if done > 1:
            _tell(f"{failed:,} of {done:,} records failed")
        raise typer.Exit(1)


def _model(
    bundle: Path | None, threshold: float | None, table: Path | None, names: Path | None, gpu: bool
) -> Model:
    table, names = (path and path.absolute() for path in (table, names))
    if (folder := bundle_folder(bundle)) == bundle:
        bundle = folder.absolute()
    files = [folder / MANIFEST, table, names]
    found = [file.stat() for file in files if file and file.exists()]
    edition = repr([(status.st_size, status.st_mtime_ns) for status in found])
    return Model(bundle, threshold, table, names, edition, gpu)


def _size(record: Record) -> int:
    return RECORD_SIZE + record.size


def _progress_bar(done: int, records: Iterator[Record] | None) -> "tqdm":
    """Files are counted on the side, so that work starts at once."""
    from tqdm import tqdm

    bar = tqdm(initial=done, unit=" documents", delay=1, smoothing=0.05)
    if records is not None:
        Thread(target=lambda: setattr(bar, "total", sum(1 for _ in records)), daemon=True).start()
    return bar


def _tell(message: str, bar: "tqdm | None" = None) -> None:
    (print if bar is None else bar.write)(f"kcoref: {one_line(message)}", file=sys.stderr)


def _print(line: str) -> None:
    try:
        print(line, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        raise typer.Exit(CLOSED_PIPE) from None


def _show(answer: Answer, *, titled: bool, request: Request) -> None:
    from rich.console import Console
    from rich.text import Text

    from kcoref.views.terminal import chains_view, entities_view, explanation_view

    assert answer.result is not None
    console = Console()
    if titled:
        console.rule(Text(one_line(str(answer.id)), "bold"), style="dim", align="left")
    console.print((explanation_view if request.candidates else chains_view)(answer.result))
    if request.entities:
        console.print(
            entities_view(answer.result.entities, answer.result.quotes, answer.result.text)
        )
    if answer.rewritten is not None:
        console.print(Text("\nRewritten", "dim"), Text(printable(answer.rewritten)), sep="\n")
    for number, chunk in enumerate(answer.chunks, 1):
        console.print(Text(f"\nChunk {number}", "dim"), Text(printable(chunk)), sep="\n")
