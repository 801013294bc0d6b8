"""Where phrase counts come from, in place of the paper's search engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from antecede.resolvers.knowledge.tables import LONGEST_PHRASE, Tables
from antecede.syntax.stems import PASSED_OVER, stem_phrase

MARGIN = 1.2  # "greater by at least 20%"


class Query(NamedTuple):
    """The lower-case words on either side of a candidate's noun."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    #: For a language model: what follows the noun as it was written, and whether more follows that.
    written: str = ""
    unfinished: bool = False

    def words(self, noun: str) -> tuple[str, ...]:
        return (*self.before, noun, *self.after)


class PhraseCounts(Protocol):
    def count(self, query: Query, nouns: Sequence[str]) -> tuple[Query, list[float]]:
        """The query as it was asked in the end, and its count with each noun."""


@dataclass(frozen=True, slots=True)
class TableCounts:
    tables: Tables

    def count(self, query: Query, nouns: Sequence[str]) -> tuple[Query, list[float]]:
        """A long query is cut to the most words that give a count, but never to its verb alone."""
        after = [word for word in query.after if word not in PASSED_OVER][: LONGEST_PHRASE - 1]
        if len(after) == 1 < len(query.after):
            return query, [0.0] * len(nouns)
        while True:
            query = query._replace(after=tuple(after))
            phrases = [stem_phrase(query.words(noun)) or [""] for noun in nouns]
            counts = [float(self.tables.count("phrase", p[0], " ".join(p[1:]))) for p in phrases]
            if any(counts) or len(after) <= 2:
                return query, counts
            after.pop()
