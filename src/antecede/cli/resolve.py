"""The commands `resolve` and `rewrite`."""

import io
from collections.abc import Callable
from typing import Annotated, Literal, TextIO

from typer import Option

from antecede.cli import options
from antecede.cli.streams import answer_rows, input_rows, progress_bar
from antecede.cli.writers import Format, Resolved, Writer
from antecede.core.errors import UsageError
from antecede.formats.display import without_controls
from antecede.formats.rows import TABLES, ReadOptions, Row, format_of
from antecede.jobs import content_of, resolve_row
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, load


def _resolving(
    pipeline: Pipeline, explain: bool, *, keep_parse: bool = False
) -> Callable[[Row], Resolved]:
    def work(row: Row) -> Resolved:
        with progress_bar(row.place) as advance:
            if not keep_parse:
                return resolve_row(pipeline, row, explain, advance), None
            document = content_of(row)
            if isinstance(document, str):
                document = pipeline.parse(document, markdown=row.format == "markdown")
            return pipeline.resolve(document, progress=advance), document

    return work


def resolve(
    files: options.Files = None,
    text: options.Text = None,
    format: Annotated[Format, Option(help="csv goes with --summary.")] = "text",
    summary: Annotated[
        bool, Option("--summary", help="List the entities instead of the pronouns.")
    ] = False,
    output: options.Output = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = 0.5,
    first_in: options.FirstIn = None,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    threads: options.Threads = None,
    parser: options.Parser = None,
) -> None:
    """Say what each pronoun refers to, and how sure that is."""
    if format != "text" and summary != (format == "csv"):
        raise UsageError("--summary goes with --format text or csv, and csv only with --summary.")
    rows = input_rows(files, text, ReadOptions(input_format, encoding, text_field))
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads)
    writer = Writer(format, min_probability, first_in, summary, len(files or ()) > 1)
    work = _resolving(pipeline, explain, keep_parse=format.startswith("conll"))
    answer_rows(rows, work, writer.write, output, errors_in_place=format == "jsonl", frame=writer)


def rewrite(
    files: options.Files = None,
    text: options.Text = None,
    format: Annotated[
        Literal["text", "jsonl"] | None,
        Option(help="By default jsonl for rows of JSON Lines, CSV or Parquet, and otherwise text."),
    ] = None,
    output: options.Output = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = 0.5,
    first_in: options.FirstIn = None,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    threads: options.Threads = None,
    parser: options.Parser = None,
) -> None:
    """Write the text with its pronouns replaced."""
    reading = ReadOptions(input_format, encoding, text_field)
    rows = input_rows(files, text, reading)
    if format is None:
        format = "jsonl" if any(format_of(f, reading) in TABLES for f in files or ()) else "text"
    if explain and format == "text":
        raise UsageError("A rewritten text has no place for --explain. Add --format jsonl.")
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads)

    def write_text(stream: TextIO, row: Row, resolved: Resolved) -> None:
        rewritten = resolved[0].rewrite(min_probability=min_probability, first_in=first_in)
        whole_file = len(files or ()) == 1 and row.format not in TABLES
        if stream.isatty():
            rewritten = without_controls(rewritten)
        elif whole_file and output is not None and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=row.encoding)
        if rewritten and not rewritten.endswith("\n") and (stream.isatty() or not whole_file):
            rewritten += "\n"
        stream.write(rewritten)

    work = _resolving(pipeline, explain)
    write = write_text if format == "text" else Writer(format, min_probability, first_in).write
    answer_rows(rows, work, write, output, errors_in_place=format == "jsonl")
