"""Where phrase counts come from: a table, or a masked language model's estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

from antecede.resolvers.knowledge.tables import LONGEST_PHRASE, Tables
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import reason, softmax
from antecede.runtime.encoder import Encoder
from antecede.syntax.stems import PASSED_OVER, stem_phrase


class Query(NamedTuple):
    """The lower-case words on either side of a candidate's noun."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()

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


class EstimatedCounts:
    """Shares out a hundred occurrences as the model expects the nouns. Only ratios matter."""

    def __init__(self, encoder: Encoder) -> None:
        self._reason = lru_cache(maxsize=1024)(partial(reason, encoder))

    def count(self, query: Query, nouns: Sequence[str]) -> tuple[Query, list[float]]:
        before, after = " ".join(("The", *query.before)), "".join(f" {w}" for w in query.after)
        return query, (100 * softmax(self._reason(Cloze(before, after, tuple(nouns))))).tolist()
