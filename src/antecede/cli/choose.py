"""The command `choose`."""

import re
from dataclasses import replace
from typing import Annotated, Literal, TextIO

from rich.text import Text
from typer import Option

from antecede.cli import options
from antecede.cli.streams import answer_rows, input_rows, show
from antecede.core.errors import UsageError
from antecede.core.resolution import Choice
from antecede.formats.display import printable
from antecede.formats.rows import ReadOptions, Row, json_line
from antecede.formats.terminal import choice_lines
from antecede.jobs import choose_row, output_row
from antecede.pipeline import DEFAULT_CHOOSER, load
from antecede.resolvers.questions import Place


def _place(argument: str) -> Place:
    offsets = re.fullmatch(r"[(\[]?(\d{1,9})(?:, ?|:)(\d{1,9})[)\]]?", argument)
    return (int(offsets[1]), int(offsets[2])) if offsets else argument


def choose(
    files: options.Files = None,
    text: options.Text = None,
    pronoun: Annotated[str | None, Option(help="The pronoun, or its START,END.")] = None,
    candidate: Annotated[
        list[str] | None, Option(help="A candidate, or its START,END. Give two or more.")
    ] = None,
    format: Literal["text", "jsonl"] = "text",
    output: options.Output = None,
    resolver: options.Resolver = DEFAULT_CHOOSER,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    threads: options.Threads = None,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Say which of the given candidates a pronoun refers to."""
    given = text is not None or pronoun is not None or bool(candidate)
    if given and (pronoun is None or len(candidate or ()) < 2):
        raise UsageError("Give --pronoun, and --candidate two or more times.")
    reading = ReadOptions(input_format or (None if given else "jsonl"), encoding, text_field)
    rows = input_rows(files, text, reading)
    if pronoun is not None:
        question = {"pronoun": _place(pronoun), "candidates": list(map(_place, candidate or ()))}
        rows = (replace(row, meta=row.meta | question) for row in rows)
    pipeline = load(resolver, filter=filter, parser=parser, threads=threads, cast=cast)

    def write(stream: TextIO, row: Row, choice: Choice) -> None:
        if format == "jsonl":
            stream.write(json_line(output_row(row, choice.to_dict())))
            return
        if text is None:
            show(stream, [Text(printable(row.name), "bold")])
        show(stream, choice_lines(choice))

    answer_rows(
        rows,
        lambda row: choose_row(pipeline, row, explain),
        write,
        output,
        inputs=files,
        spared=[cast],
        errors_in_place=format == "jsonl",
    )
