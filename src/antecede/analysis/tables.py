"""The tables of `--summary`. Each has the entities of one `kind`, or with None, of all."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from antecede.analysis.social_network import members, ties
from antecede.analysis.summary import clustered, entries
from antecede.core.cast import ENTITY_COLUMNS
from antecede.core.resolution import Resolution
from antecede.core.text import Span
from antecede.formats.display import printable

Cells = tuple[str | float, ...]
_ROLES = ("agent", "patient", "possessor", "modifier")


def _chapter(result: Resolution, span: Span) -> int:
    """They count from 1. What comes before the first heading is 0."""
    return bisect_right(result._chapters, span.start, key=lambda heading: heading.start)


def _entities(result: Resolution, kind: str | None) -> Iterator[Cells]:
    for e in entries(result, kind):
        yield e.entity, e.other_names, e.mentions, e.pronouns, e.kind, e.goes_by, e.quotes


def _quotes(result: Resolution, kind: str | None) -> Iterator[Cells]:
    names: dict[int | None, str] = {i: entry.entity for i, entry in clustered(result).items()}
    wanted, line, counted = clustered(result, kind), 1, 0
    for quote in result.quotes:
        span = quote.quote
        line, counted = line + result.text.count("\n", counted, span.start), span.start
        if kind is None or quote.cluster in wanted:
            speaker = names.get(quote.cluster, quote.speaker.text if quote.speaker else "")
            sure = "" if quote.probability is None else quote.probability
            said = (line, span.start, span.end, printable(speaker), sure, printable(span.text))
            yield *said, _chapter(result, span), names.get(quote.addressee, "")


def _mentions(result: Resolution, kind: str | None) -> Iterator[Cells]:
    found = [
        (span, form, entry.entity, index)
        for index, entry in clustered(result, kind).items()
        for cluster in [result.clusters[index]]
        for span, form in zip(cluster.mentions, cluster._forms, strict=True)
    ]
    for span, form, entity, index in sorted(found, key=lambda one: (one[0].start, -one[0].end)):
        chapter = _chapter(result, span)
        yield entity, chapter, span.start, span.end, printable(span.text), form, index


def _chapters(result: Resolution, kind: str | None) -> Iterator[Cells]:
    headings = ["", *(printable(heading.text) for heading in result._chapters)]
    spoken = Counter((quote.cluster, _chapter(result, quote.quote)) for quote in result.quotes)
    for index, entry in clustered(result, kind).items():
        mentions = Counter(_chapter(result, span) for span in result.clusters[index].mentions)
        for chapter, heading in enumerate(headings):
            counts = mentions[chapter], spoken[index, chapter]
            if any(counts):
                yield entry.entity, chapter, heading, *counts, index


def _words(result: Resolution, kind: str | None) -> Iterator[Cells]:
    for index, entry in clustered(result, kind).items():
        counts = Counter((role, word.lower()) for role, word in result.clusters[index]._roles)
        by_role = sorted(counts.most_common(), key=lambda pair: _ROLES.index(pair[0][0]))
        for (role, word), count in by_role:
            yield entry.entity, role, printable(word), count, index


def _network(result: Resolution, kind: str | None) -> Iterator[Cells]:
    """Each pair has a row for either direction."""
    nodes = members(result, kind)
    together = ties(result, nodes)
    spoken = Counter((quote.cluster, quote.addressee) for quote in result.quotes)
    for one, other in spoken:
        if one in nodes and other in nodes and one != other:
            together.setdefault((min(one, other), max(one, other)), 0)
    for pair, weight in together.most_common():
        for source, target in (pair, pair[::-1]):
            names = nodes[source].entity, nodes[target].entity
            yield *names, weight, spoken[source, target], source, target


class Table(NamedTuple):
    """`columns` leaves out the first, which is always `document`."""

    columns: tuple[str, ...]
    rows: Callable[[Resolution, str | None], Iterator[Cells]]


TABLES = {
    "entities": Table(ENTITY_COLUMNS[1:], _entities),
    "quotes": Table(
        ("line", "start", "end", "speaker", "probability", "quote", "chapter", "addressee"), _quotes
    ),
    "mentions": Table(("entity", "chapter", "start", "end", "text", "form", "cluster"), _mentions),
    "chapters": Table(("entity", "chapter", "heading", "mentions", "quotes", "cluster"), _chapters),
    "words": Table(("entity", "role", "word", "count", "cluster"), _words),
    "network": Table(
        ("source", "target", "weight", "quotes", "source_cluster", "target_cluster"), _network
    ),
}
