"""The commands `resolve` and `rewrite`."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, TextIO, get_args

from typer import Context, Exit, Option

from antecede.cli import options
from antecede.cli.command_line import with_saved_cast
from antecede.cli.streams import answer_rows, input_rows, progress_bar
from antecede.cli.summaries import SummaryWriter, Table, chosen_table
from antecede.cli.writers import Format, Resolved, Writer, write_chunks
from antecede.core.edit_options import DEFAULTS, EditOptions
from antecede.core.errors import InputError, UsageError
from antecede.formats.display import fit_for
from antecede.formats.endings import BOOKS, FORMATS, TABLES
from antecede.formats.files import adopt_encoding, ending_of
from antecede.formats.rows import ANNOTATED, ReadOptions, Row, format_of, read_parts, read_rows
from antecede.formats.tables.writing import TableWriter
from antecede.jobs import resolve_row, resolve_with_parse
from antecede.pipeline import (
    DEFAULT_RESOLVER,
    Pipeline,
    as_one_work,
    follows_entities,
    load,
    require_entities,
    settled,
)
from antecede.report.page import Report

logger = logging.getLogger("antecede")
_BY_ENDING: dict[str, Format] = {f".{format}": format for format in get_args(Format)}
_BY_ENDING |= {".ndjson": "jsonl", ".json": "jsonl", ".htm": "html", ".conll": "conll2012"}


def _resolving(
    pipeline: Pipeline, explain: bool, *, keep_parse: bool = False
) -> Callable[[Row], Resolved]:
    def work(row: Row) -> Resolved:
        with progress_bar(row.place) as advance:
            if not keep_parse:
                return resolve_row(pipeline, row, explain, advance), None
            return resolve_with_parse(pipeline, row, explain, advance)

    return work


def resolve(
    context: Context,
    files: options.Files = None,
    text: options.Text = None,
    format: Annotated[
        Format | None,
        Option(help="By default what --output ends in, or text. csv and graphml need --summary."),
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="List the entities instead of the pronouns.")
    ] = False,
    table: Annotated[
        Table | None,
        Option(help="What --summary lists. network is who appears with whom."),
    ] = None,
    kind: options.Kind = None,
    output: options.Output = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = DEFAULTS.min_probability,
    first_in: options.FirstIn = DEFAULTS.first_in,
    replace: options.Replace = options.PRONOUNS,
    style: options.Style = DEFAULTS.style,
    keep_quotes: options.KeepQuotes = DEFAULTS.keep_quotes,
    names: options.Names = DEFAULTS.names,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    markup: options.Markup = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Say what each pronoun refers to, and how sure that is."""
    format = format or _BY_ENDING.get(ending_of(output or Path()), "text")
    table, several = chosen_table(summary, format, table, kind), len(files or ()) > 1
    rows = input_rows(files, text, ReadOptions(input_format, encoding, text_field, markup))
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads, cast=cast)
    editing = settled(
        pipeline, EditOptions(min_probability, first_in, replace, style, keep_quotes, names)
    )
    if kind or table in ("quotes", "words"):
        require_entities(pipeline, "For kinds, speakers and words")
    report = Report(with_saved_cast(context) if follows_entities(pipeline) else "")
    writer = (
        SummaryWriter(format, table, kind, several)
        if table
        else Writer(format, editing, several, report=report)
    )
    work = _resolving(pipeline, explain, keep_parse=format.startswith("conll"))
    answer = partial(answer_rows, inputs=files, spared=[cast], errors_in_place=format == "jsonl")
    with as_one_work(pipeline):
        answer(rows, work, writer.write, output, frame=writer)


def rewrite(
    files: options.Files = None,
    text: options.Text = None,
    format: Annotated[
        Literal["text", "jsonl", "table"] | None,
        Option(
            help="By default what --output ends in, with table for .csv, .tsv and .parquet. "
            "Otherwise text for a text, and jsonl for a table."
        ),
    ] = None,
    output: options.Output = None,
    in_place: Annotated[
        bool, Option("--in-place", help="Replace each file with its rewrite. No copy is kept.")
    ] = False,
    split: options.Split = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = DEFAULTS.min_probability,
    first_in: options.FirstIn = DEFAULTS.first_in,
    replace: options.Replace = options.PRONOUNS,
    style: options.Style = DEFAULTS.style,
    keep_quotes: options.KeepQuotes = DEFAULTS.keep_quotes,
    names: options.Names = DEFAULTS.names,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    markup: options.Markup = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Write the text with its pronouns replaced, and if asked, descriptions and speakers."""
    reading = ReadOptions(input_format, encoding, text_field, markup)
    kinds = [format_of(file, reading) for file in files or ()]
    named = FORMATS.get(ending_of(output or Path())) if format is None else None
    if split and (
        in_place or explain or format in ("text", "table") or named in ("csv", "parquet")
    ):
        raise UsageError(
            "--split writes JSON Lines. It takes no --in-place, no --explain, "
            "and no other format, by --format or by the ending of --output."
        )
    if in_place:
        _check_in_place(files or [], kinds, has_other_output=bool(output or format or explain))
    if format is None and (named in TABLES or any(kind in TABLES for kind in kinds)):
        format = "table" if named in ("csv", "parquet") else "jsonl"
    if explain and format != "jsonl":
        raise UsageError("A rewritten text has no place for --explain. Add --format jsonl.")
    rows = input_rows(files, text, reading, read_parts if format == "table" else read_rows)
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads, cast=cast)
    editing = settled(
        pipeline, EditOptions(min_probability, first_in, replace, style, keep_quotes, names)
    )
    work = _resolving(pipeline, explain)

    def rewritten(row: Row) -> str:
        return work(row)[0].rewrite(**editing.keywords())

    answer = partial(answer_rows, output=output, inputs=files, spared=[cast], errors_in_place=False)
    with as_one_work(pipeline):
        if in_place:
            _replace_each(files or [], reading, rewritten, cast)
        elif split:
            answer(rows, work, partial(write_chunks, split, editing), errors_in_place=True)
        elif format == "jsonl":
            writer = Writer(format, editing)
            writer.text_field = text_field if named == "jsonl" else None
            answer(rows, work, writer.write, errors_in_place=True)
        elif format == "table":
            table = TableWriter(_conversion(files or [], kinds, output), text_field)
            answer(table.rows(rows), rewritten, table.write, frame=table)
        else:
            answer(
                rows, rewritten, _text_writer(one_file=len(kinds) == 1, to_file=output is not None)
            )


def _text_writer(*, one_file: bool, to_file: bool) -> Callable[[TextIO, Row, str], None]:
    numbers = count()

    def write(stream: TextIO, row: Row, new: str) -> None:
        whole_file = one_file and row.format not in TABLES and not stream.isatty()
        if whole_file and next(numbers):  # An annotated file may hold several documents.
            new = f"\n{new}"
        elif whole_file and to_file:
            adopt_encoding(stream, row.encoding)
        if new and not new.endswith("\n") and not whole_file:
            new += "\n"
        stream.write(fit_for(stream, new))

    return write


def _check_in_place(files: list[Path], kinds: list[str], *, has_other_output: bool) -> None:
    if has_other_output or not files:
        raise UsageError("--in-place takes files, and no --text, --output, --format or --explain.")
    for file, kind in zip(files, kinds, strict=True):
        if kind in (*ANNOTATED, *BOOKS):
            raise UsageError(f"{file}: rewrite gives text, and not {kind}. Give an --output.")
        if str(file) == "-" or not file.is_file():
            raise UsageError(f"{file} is not a file. Check the path.")


def _replace_each(
    files: list[Path], reading: ReadOptions, rewritten: Callable[[Row], str], cast: Path | None
) -> None:
    """A file that fails, even in one row, is left as it was, and the others go on."""
    answer = partial(answer_rows, inputs=None, spared=[cast], errors_in_place=False, whole=True)
    failed = False
    for file in {file.resolve(): file for file in files}.values():
        try:
            if format_of(file, reading) in TABLES:
                table = TableWriter(None, reading.text_field)
                rows = table.rows(read_parts(file, reading))
                answer(rows, rewritten, table.write, file, frame=table)
            else:
                write = _text_writer(one_file=True, to_file=True)
                answer(read_rows(file, reading), rewritten, write, file)
        except (InputError, UsageError) as error:
            failed = True
            logger.error("%s is left as it was. %s", file, error)
    if failed:
        raise Exit(1)


def _conversion(files: list[Path], kinds: list[str], output: Path | None) -> str | None:
    """The ending of the format to write a table in, or None to write it as it came."""
    ending = ending_of(output or Path())
    named = FORMATS.get(ending) in TABLES
    if len(files) == 1 and kinds[0] in TABLES:
        if kinds[0] == "parquet" and str(output or "-") == "-":
            raise UsageError("Parquet is not text. Give --output.")
        if not named or ending == ending_of(files[0]):
            return None
    if not named:
        raise UsageError("Give an --output that ends in .csv, .tsv, .jsonl or .parquet.")
    return ending
