"""A result's entities, as a table for the terminal or as CSV."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.text import Text

from antecede.core.resolution import Resolution
from antecede.formats.display import printable

SUMMARY_COLUMNS = ("document", "entity", "other_names", "mentions", "pronouns")


def _by_size(result: Resolution) -> Iterator[tuple[str, str, int, int]]:
    for entity in sorted(result.entities, key=lambda entity: -entity.mentions):
        name, *others = map(printable, entity.names or ("(unnamed)",))
        yield name, "; ".join(others), entity.mentions, entity.pronouns


def summary_lines(result: Resolution) -> Iterator[Text]:
    yield Text("mentions  pronouns  entity", "bold")
    for name, others, mentions, pronouns in _by_size(result):
        yield Text.assemble(
            f"{mentions:>8}  {pronouns:>8}  ", (name, "green"), (others and f"  ({others})", "dim")
        )


def write_summary_csv(stream: TextIO, document: str, result: Resolution) -> None:
    write_csv(stream, ((printable(document), *entity) for entity in _by_size(result)))


def write_csv(stream: TextIO, rows: Iterable[Iterable[str | int]]) -> None:
    """Write rows that a spreadsheet will not run: an apostrophe disarms a formula."""
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{c}" if isinstance(c, str) and c.lstrip().startswith(tuple("=+-@")) else c for c in row]
        for row in rows
    )
