"""What `resolve --summary` writes."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, TextIO

from rich.cells import cell_len
from rich.text import Text

from antecede.analysis import social_network
from antecede.analysis.summary import Entry, entries
from antecede.analysis.tables import TABLES, Cells
from antecede.cli.streams import show
from antecede.cli.writers import Format, Resolved, heading
from antecede.core.errors import UsageError
from antecede.formats.display import printable
from antecede.formats.rows import Row
from antecede.formats.tables.csv_rows import disarmed

Table = Literal["entities", "quotes", "mentions", "chapters", "words", "network"]
_WIDEST_COLUMN = 44  # A longer cell pushes the rest of its own line along.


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
    if format == "graphml" and table not in (None, "network"):
        raise UsageError(f"--format graphml is only for --table network. For {table}, use csv.")
    return table or ("network" if format == "graphml" else "entities")


@dataclass(slots=True)
class SummaryWriter:
    format: Format
    table: Table
    kind: str | None
    several_files: bool
    _numbers: Callable[[], int] = field(default_factory=lambda: count(1).__next__)

    def start(self, stream: TextIO) -> None:
        if self.format == "graphml":
            stream.write(social_network.graph_start())
        elif self.format == "csv":
            _write_csv(stream, [("document", *TABLES[self.table].columns)])

    def end(self, stream: TextIO) -> None:
        if self.format == "graphml":
            stream.write(social_network.GRAPH_END)

    def failure(self, stream: TextIO, row: Row, error: Exception) -> None:
        """A table has no place for it, so it is only reported."""

    def write(self, stream: TextIO, row: Row, resolved: Resolved) -> None:
        result, number, document = resolved[0], self._numbers(), printable(row.name)
        table = TABLES[self.table]
        rows = table.rows(result, self.kind)
        if self.format == "graphml":
            stream.writelines(social_network.graph_lines(result, self.kind, document, number))
        elif self.format == "csv":
            _write_csv(stream, ((document, *cells) for cells in rows))
        else:
            show(stream, heading(row, number, self.several_files))
            if self.table == "entities":
                show(stream, _entity_lines(entries(result, self.kind)))
            elif self.table == "quotes":
                show(stream, _quote_lines(list(rows)))
            else:
                show(stream, _table_lines(table.columns, list(rows)))


def _write_csv(stream: TextIO, rows: Iterable[Cells]) -> None:
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [disarmed(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _entity_lines(rows: Sequence[Entry]) -> Iterator[Text]:
    yield Text(f"mentions  pronouns  quotes  {'kind':<12}  goes by  entity", "bold")
    for row in rows:
        counts = f"{row.mentions:>8}  {row.pronouns:>8}  {row.quotes:>6}"
        yield Text.assemble(
            f"{counts}  {row.kind:<12}  {row.goes_by:<7}  ",
            (row.entity, "green"),
            (row.other_names and f"  ({row.other_names})", "dim"),
        )


def _quote_lines(rows: Sequence[Cells]) -> Iterator[Text]:
    if not rows:
        yield Text("No quotations.", "dim")
    names = _aligned([speaker or "(unknown)" for _, _, _, speaker, *_ in rows])
    for (line, _, _, speaker, probability, quote, *_), name in zip(rows, names, strict=True):
        sure = "" if isinstance(probability, str) else f"{min(probability, 0.99):.0%}"
        yield Text.assemble(
            (f"{line:>4}  ", "dim"), (name, "green" if speaker else "dim"), f" {sure:>4}  {quote}"
        )


def _table_lines(columns: Cells, rows: Sequence[Cells]) -> Iterator[Text]:
    aligned = map(_aligned, zip(columns, *rows, strict=True))
    for number, cells in enumerate(zip(*aligned, strict=True)):
        yield Text("  ".join(cells).rstrip(), "" if number else "bold")


def _aligned(column: Iterable[object]) -> list[str]:
    cells = list(map(str, column))
    width = min(_WIDEST_COLUMN, max(map(cell_len, cells), default=0))
    return [cell + " " * (width - cell_len(cell)) for cell in cells]
