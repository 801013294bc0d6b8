"""The command `phrases`."""

from typing import Annotated, Literal, TextIO

from rich.text import Text
from typer import Option

from antecede.cli import options
from antecede.cli.streams import answer_rows, input_rows, show
from antecede.core.resolution import NounPhrase
from antecede.filtering.marks import Filter
from antecede.formats.display import printable
from antecede.formats.rows import ReadOptions, Row, json_line
from antecede.formats.terminal import phrase_lines
from antecede.jobs import content_of, output_row
from antecede.pipeline import load


def phrases(
    files: options.Files = None,
    text: options.Text = None,
    filter: Annotated[Filter, Option(help="The filter whose marks are shown.")] = "extended",
    format: Literal["text", "jsonl"] = "text",
    output: options.Output = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    parser: options.Parser = None,
) -> None:
    """List the noun phrases, with their attributes and why any is non-referring."""
    rows = input_rows(files, text, ReadOptions(input_format, encoding, text_field))
    pipeline = load("lrc", filter=filter, parser=parser)

    def work(row: Row) -> list[NounPhrase]:
        return pipeline.noun_phrases(content_of(row), markup=row.markup)

    def write(stream: TextIO, row: Row, found: list[NounPhrase]) -> None:
        if format == "jsonl":
            stream.write(json_line(output_row(row, {"phrases": [p.to_dict() for p in found]})))
            return
        if text is None:
            show(stream, [Text(printable(row.name), "bold")])
        show(stream, phrase_lines(found))

    answer_rows(rows, work, write, output, inputs=files, errors_in_place=format == "jsonl")
