"""A result's entities and quotations, as tables for the terminal or as CSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from antecede.core.cast import NARRATOR, UNNAMED
from antecede.core.pronouns import words
from antecede.core.resolution import Cluster, EntitySummary, Resolution
from antecede.english.quotations import Stretches
from antecede.formats.display import printable

_FIRST_PERSON = words("i me my mine myself")
_WIDEST_SPEAKER = 32


class Entry(NamedTuple):
    """An entity's row. All but the last are columns."""

    entity: str
    other_names: str
    mentions: int
    pronouns: int
    kind: str = ""
    goes_by: str = ""
    quotes: int = 0
    cluster: int | None = None


class Saying(NamedTuple):
    """A quotation's row. `speaker` is named as among the entities."""

    line: int
    start: int
    end: int
    speaker: str
    probability: float | str
    quote: str


QUOTE_COLUMNS = ("document", *Saying._fields)


def entries(result: Resolution, kind: str | None = None) -> list[Entry]:
    """The most mentioned first."""
    spoken = Counter(quote.cluster for quote in result.quotes)
    quoted = Stretches([(quote.quote.start, quote.quote.end) for quote in result.quotes])
    found = [
        _entry(cluster._summary, NARRATOR if _narrates(cluster, quoted) else UNNAMED)._replace(
            kind=cluster.kind or "",
            goes_by=cluster._goes_by or "",
            quotes=spoken[index],
            cluster=index,
        )
        for index, cluster in enumerate(result.clusters)
    ]
    # One "they" for "Nora phoned Felix" is a chain, though it is no cluster.
    pairs = zip(result.entities, result.chains, strict=True)
    found += [_entry(one, UNNAMED)._replace(goes_by="they") for one, c in pairs if len(c) == 1]
    return sorted((e for e in found if kind in (None, e.kind)), key=lambda e: -e.mentions)


def people(result: Resolution) -> list[Entry]:
    """From a resolver that knows no kinds, whoever goes by "he" or "she"."""
    return [
        entry
        for entry in entries(result)
        if entry.kind == "person" or (not entry.kind and entry.goes_by in ("he", "she"))
    ]


def _entry(summary: EntitySummary, otherwise: str) -> Entry:
    distinct: dict[str, str] = {}
    for name in map(printable, summary.names):
        distinct.setdefault(name.casefold(), name)
    name, *others = distinct.values() or [otherwise]
    return Entry(name, "; ".join(others), summary.mentions, summary.pronouns)


def _narrates(cluster: Cluster, quoted: Stretches) -> bool:
    own = [span for span in cluster.mentions if span.text.lower() in _FIRST_PERSON]
    return 2 * sum(quoted.holding(span.start) is None for span in own) > len(own)


def sayings(result: Resolution, kind: str | None = None) -> Iterator[Saying]:
    """With a `kind`, only those whose speaker is an entity of that kind."""
    speakers = {entry.cluster: entry for entry in entries(result) if entry.cluster is not None}
    line, counted = 1, 0
    for quote in result.quotes:
        span, entry = quote.quote, None if quote.cluster is None else speakers[quote.cluster]
        line, counted = line + result.text.count("\n", counted, span.start), span.start
        if kind is None or (entry and entry.kind == kind):
            name = entry.entity if entry else printable(quote.speaker.text if quote.speaker else "")
            sure = "" if quote.probability is None else quote.probability
            yield Saying(line, span.start, span.end, name, sure, printable(span.text))


def entity_lines(rows: Sequence[Entry]) -> Iterator[Text]:
    yield Text(f"mentions  pronouns  quotes  {'kind':<12}  goes by  entity", "bold")
    for row in rows:
        counts = f"{row.mentions:>8}  {row.pronouns:>8}  {row.quotes:>6}"
        yield Text.assemble(
            f"{counts}  {row.kind:<12}  {row.goes_by:<7}  ",
            (row.entity, "green"),
            (row.other_names and f"  ({row.other_names})", "dim"),
        )


def quote_lines(rows: Sequence[Saying]) -> Iterator[Text]:
    if not rows:
        yield Text("No quotations.", "dim")
    names = [row.speaker or "(unknown)" for row in rows]
    width = min(_WIDEST_SPEAKER, max(map(cell_len, names), default=0))
    for row, name in zip(rows, names, strict=True):
        sure = "" if isinstance(row.probability, str) else f"{min(row.probability, 0.99):.0%}"
        yield Text.assemble(
            (f"{row.line:>4}  ", "dim"),
            (set_cell_size(name, max(width, cell_len(name))), "green" if row.speaker else "dim"),
            f" {sure:>4}  {row.quote}",
        )


def write_csv(stream: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Write rows that a spreadsheet will not run: an apostrophe disarms a formula."""
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{c}" if isinstance(c, str) and c.lstrip().startswith(tuple("=+-@")) else c for c in row]
        for row in rows
    )
