"""What `resolve --summary` writes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, TextIO

from antecede.analysis import social_network, summary
from antecede.cli.streams import show
from antecede.cli.writers import Format, Resolved, heading
from antecede.core.cast import ENTITY_COLUMNS
from antecede.core.errors import UsageError
from antecede.formats.display import printable
from antecede.formats.rows import Row

Table = Literal["entities", "quotes", "network"]


def chosen_table(
    wanted: bool, format: Format, table: Table | None, kind: str | None
) -> Table | None:
    """The table that these flags ask for, if they ask for a summary."""
    if not wanted:
        if table or kind or format in ("csv", "graphml"):
            flag = "--table" if table else "--kind" if kind else f"--format {format}"
            raise UsageError(f"{flag} goes only with --summary. Add that.")
        return None
    if format not in ("text", "csv", "graphml"):
        raise UsageError("--summary goes with --format text, csv or graphml.")
    table = table or ("network" if format == "graphml" else "entities")
    if (table == "network") != (format == "graphml"):
        raise UsageError("--table network and --format graphml go together. Give both, or neither.")
    return table


@dataclass(slots=True)
class SummaryWriter:
    format: Format
    table: Table
    kind: str | None
    several_files: bool
    _numbers: Callable[[], int] = field(default_factory=lambda: count(1).__next__)

    def start(self, stream: TextIO) -> None:
        if self.table == "network":
            stream.write(social_network.graph_start())
        elif self.format == "csv":
            columns = summary.QUOTE_COLUMNS if self.table == "quotes" else ENTITY_COLUMNS
            summary.write_csv(stream, [columns])

    def end(self, stream: TextIO) -> None:
        if self.table == "network":
            stream.write(social_network.GRAPH_END)

    def failure(self, stream: TextIO, row: Row, error: Exception) -> None:
        """A table has no place for it, so it is only reported."""

    def write(self, stream: TextIO, row: Row, resolved: Resolved) -> None:
        result, number, document = resolved[0], self._numbers(), printable(row.name)
        if self.format == "text":
            show(stream, heading(row, number, self.several_files))
        if self.table == "network":
            chosen = summary.entries(result, self.kind) if self.kind else summary.people(result)
            named = [entry for entry in chosen if entry.entity != summary.UNNAMED]
            stream.writelines(social_network.graph_lines(result, named, document, number))
        elif self.table == "quotes":
            sayings = list(summary.sayings(result, self.kind))
            if self.format == "csv":
                summary.write_csv(stream, ((document, *saying) for saying in sayings))
            else:
                show(stream, summary.quote_lines(sayings))
        elif self.format == "csv":
            entries = summary.entries(result, self.kind)
            summary.write_csv(stream, ((document, *entry[:-1]) for entry in entries))
        else:
            show(stream, summary.entity_lines(summary.entries(result, self.kind)))
