"""Give each entity of the summary a number and, if it matters most, a colour."""

from dataclasses import dataclass

from antecede.analysis.summary import entries, people
from antecede.core.resolution import Cluster, Resolution

_COLOURS = 10  # as in base.css


@dataclass(frozen=True, slots=True)
class Figure:
    """`number` counts from 1: people first, and the most mentioned first."""

    number: int
    cluster: Cluster
    name: str
    person: bool
    mentions: int
    quotations: int

    @property
    def coloured(self) -> bool:
        return self.number <= _COLOURS

    @property
    def attributes(self) -> str:
        colour = f' data-colour="{self.number}"' if self.coloured else ""
        return f'data-n="{self.number}"{colour}'


def figures_of(result: Resolution) -> dict[int, Figure]:
    """By their index in `result.clusters`, in the order of their numbers."""
    persons = {entry.cluster for entry in people(result)}
    rows = {entry.cluster: entry for entry in entries(result) if entry.cluster is not None}
    ranked = sorted(rows.items(), key=lambda pair: pair[0] not in persons)
    return {
        i: Figure(number, result.clusters[i], row.entity, i in persons, row.mentions, row.quotes)
        for number, (i, row) in enumerate(ranked, 1)
    }
