"""Tables of figures, written as text, Markdown or JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from antecede.core.resolution import SCHEMA
from antecede.formats.display import printable

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class Table:
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 1) if whole else None


def render(tables: Sequence[Table], format: Literal["text", "markdown", "json"]) -> str:
    if format == "json":
        named = {t.key: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for t in tables}
        return json.dumps({"schema": SCHEMA, **named}, indent=1) + "\n"
    return "\n".join(line for table in tables for line in _lines(table, format == "markdown"))


def _lines(table: Table, markdown: bool) -> Iterator[str]:
    rows = [[_shown(cell) for cell in row] for row in table.rows]
    header = [column.replace("_", " ") for column in table.columns]
    if markdown:
        escaped = [[re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", cell) for cell in row] for row in rows]
        yield from (table.title, "")
        yield from (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *escaped))
    else:
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        yield table.title
        yield from (
            "  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in (header, *rows)
        )
    yield ""


def _shown(cell: Cell) -> str:
    return "-" if cell is None else printable(str(cell))
