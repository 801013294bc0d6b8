"""The commands `resolve` and `rewrite`."""

import io
from collections.abc import Callable
from typing import Annotated, Literal, TextIO

from rich.text import Text
from typer import Option

from antecede.cli import options
from antecede.cli.streams import answer_rows, input_rows, progress_bar, show
from antecede.errors import UsageError
from antecede.formats import terminal
from antecede.formats.rows import ReadOptions, Row, format_of, json_line
from antecede.jobs import output_row, resolve_row
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, load
from antecede.resolution import Resolution

_TABLES = ("jsonl", "csv", "parquet")


def _resolving(pipeline: Pipeline, explain: bool) -> Callable[[Row], Resolution]:
    def work(row: Row) -> Resolution:
        with progress_bar(row.place) as advance:
            return resolve_row(pipeline, row, explain, advance)

    return work


def resolve(
    files: options.Files = None,
    text: options.Text = None,
    format: Annotated[
        Literal["text", "jsonl", "csv"], Option(help="csv goes with --summary.")
    ] = "text",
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
    first = True

    def write(stream: TextIO, row: Row, result: Resolution) -> None:
        nonlocal first
        name = row.place if row.id is None else str(row.id)
        if format == "jsonl":
            fields = result.to_dict(min_probability=min_probability, first_in=first_in)
            stream.write(json_line(output_row(row, fields)))
        elif format == "csv":
            terminal.write_csv(stream, [terminal.SUMMARY_COLUMNS] if first else [])
            terminal.write_summary_csv(stream, name, result)
        else:
            if row.format in _TABLES or len(files or ()) > 1:
                show(stream, [Text(("" if first else "\n") + terminal.printable(name), "bold")])
            lines = terminal.link_lines(result, min_probability)
            show(stream, terminal.summary_lines(result) if summary else lines)
        first = False

    work = _resolving(pipeline, explain)
    answer_rows(rows, work, write, output, errors_in_place=format == "jsonl")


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
        format = "jsonl" if any(format_of(f, reading) in _TABLES for f in files or ()) else "text"
    if explain and format == "text":
        raise UsageError("A rewritten text has no place for --explain. Add --format jsonl.")
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads)

    def write(stream: TextIO, row: Row, result: Resolution) -> None:
        if format == "jsonl":
            fields = result.to_dict(min_probability=min_probability, first_in=first_in)
            stream.write(json_line(output_row(row, fields)))
            return
        rewritten = result.rewrite(min_probability=min_probability, first_in=first_in)
        whole_file = len(files or ()) == 1 and row.format not in _TABLES
        if stream.isatty():
            rewritten = terminal.without_controls(rewritten)
        elif whole_file and output is not None and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=row.encoding)
        if rewritten and not rewritten.endswith("\n") and (stream.isatty() or not whole_file):
            rewritten += "\n"
        stream.write(rewritten)

    work = _resolving(pipeline, explain)
    answer_rows(rows, work, write, output, errors_in_place=format == "jsonl")
