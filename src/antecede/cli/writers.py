"""The output formats of `resolve` and `rewrite`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, TextIO

from rich.text import Text

from antecede.cli.streams import show
from antecede.core.document import Document
from antecede.core.edit_options import EditOptions
from antecede.core.resolution import Resolution
from antecede.formats import terminal
from antecede.formats.conll_writing import (
    conll2012_lines,
    conllu_lines,
    own_conll2012_lines,
    own_conllu_lines,
)
from antecede.formats.display import fit_for, printable
from antecede.formats.endings import TABLES
from antecede.formats.rows import Row, json_line
from antecede.jobs import chunk_rows, output_row
from antecede.report.page import Report

Format = Literal["text", "jsonl", "html", "conllu", "conll2012", "csv", "graphml"]
#: A result, with its parse where the format needs that.
Resolved = tuple[Resolution, Document | None]


def heading(row: Row, number: int, several_files: bool) -> list[Text]:
    """The document's name, if there may be others."""
    wanted = row.format in TABLES or several_files or number > 1
    return [Text("\n" * (number > 1) + printable(row.name), "bold")] * wanted


def write_chunks(
    size: int, editing: EditOptions, stream: TextIO, row: Row, resolved: Resolved
) -> None:
    stream.writelines(map(json_line, chunk_rows(row, resolved[0], size, editing)))


@dataclass(slots=True)
class Writer:
    format: Format
    editing: EditOptions  # with its threshold settled
    several_files: bool = False
    text_field: str | None = None  # a key to give the rewritten text under as well
    report: Report = field(default_factory=Report)
    _numbers: Callable[[], int] = field(default_factory=lambda: count(1).__next__)

    def start(self, stream: TextIO) -> None:
        """None of these formats has anything to write yet."""

    def end(self, stream: TextIO) -> None:
        if self.format == "html":
            self.report.write(stream)

    def failure(self, stream: TextIO, row: Row, error: Exception) -> None:
        if self.format == "html":
            self.report.add_failure(row.name, f"{row.place}: {error}")

    def write(self, stream: TextIO, row: Row, resolved: Resolved) -> None:
        (result, document), number = resolved, self._numbers()
        least = self.editing.min_probability or 0
        if self.format == "jsonl":
            fields = result.to_dict(**self.editing.keywords())
            if self.text_field and self.text_field not in ("id", "meta", "error"):
                fields.setdefault(self.text_field, fields["rewritten"])
            stream.write(json_line(output_row(row, fields)))
        elif self.format == "html":
            title = "" if row.place == "--text" else row.name
            self.report.add(title, result, least)
        elif row.annotated and row.format == self.format == "conllu":
            stream.write(fit_for(stream, "".join(own_conllu_lines(row.annotated, number, result))))
        elif row.annotated and row.format == self.format == "conll2012":
            stream.write(fit_for(stream, "".join(own_conll2012_lines(row.annotated, result))))
        elif document is not None:
            conllu = self.format == "conllu"
            lines = (
                conllu_lines(row.name, number, document, result)
                if conllu
                else conll2012_lines(row.name, document, result)
            )
            stream.writelines(fit_for(stream, f"{line}\n") for line in lines)
        else:
            show(stream, heading(row, number, self.several_files))
            show(stream, terminal.link_lines(result, least))
